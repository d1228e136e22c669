import { z } from 'zod'
import { decodeText } from '@/lib/base/decode-text'
import { AppError } from '@/lib/base/errors'
import { isObject, parseJson } from '@/lib/base/json'
import type { Catalog, Listing, Price } from '../types'

const tokens = z.int().min(1).max(100_000_000)
const rate = z.object({ input: z.number().min(0), output: z.number().min(0) })
const costSchema = rate.extend({
  tiers: z.array(rate.extend({ tier: z.object({ size: tokens }) })).optional(),
  context_over_200k: rate.optional(),
})
// models.dev writes 0 for a limit that is not known.
const orUnknown = z.union([tokens, z.literal(0)]).nullish()
const modelSchema = z.object({
  limit: z.object({ context: tokens, input: orUnknown, output: orUnknown }),
  temperature: z.unknown().optional(),
  cost: z.unknown().optional(),
})

export interface CatalogReading {
  catalog: Catalog
  models: number
  /** Entries with no usable context window, such as image models. */
  skipped: number
}

/** Reads models.dev's `api.json`. */
export function readCatalog(content: string | Uint8Array, source: string): CatalogReading {
  const file = parseJson(typeof content === 'string' ? content : decodeText(content), source)
  const counts = { models: 0, skipped: 0 }
  const providers = Object.entries(isObject(file) ? file : {}).flatMap(([id, provider]) => {
    if (!isObject(provider) || !isObject(provider.models)) return []
    const models = Object.entries(provider.models).flatMap(([name, given]) => {
      const listing = listingOf(given)
      counts[listing ? 'models' : 'skipped']++
      return listing ? [[name.toLowerCase(), listing]] : []
    })
    const name = typeof provider.name === 'string' ? provider.name : id
    const api = typeof provider.api === 'string' ? provider.api : undefined
    return [[id, { name, api, models: Object.fromEntries(models) }]]
  })
  if (counts.models > 0) return { catalog: Object.fromEntries(providers), ...counts }
  throw new AppError('invalid-catalog', {
    en: `${source} is not in the format of models.dev’s api.json: no provider in it lists a model with limit.context.`,
    zh: `${source} 不是 models.dev 的 api.json 格式：其中没有任何带 limit.context 的模型。`,
  })
}

function listingOf(given: unknown): Listing | null {
  const { data } = modelSchema.safeParse(given)
  if (!data) return null
  const { context, input, output } = data.limit
  return {
    window: Math.min(context, input || context),
    output: output || undefined,
    price: priceOf(data.cost),
    fixedTemperature: data.temperature === false || undefined,
  }
}

function priceOf(cost: unknown): Price | undefined {
  const { data } = costSchema.safeParse(cost)
  // Subscriptions and unpriced models are listed at 0, which does not mean free.
  if (!data || data.input + data.output === 0) return undefined
  const { input, output, context_over_200k: long } = data
  const tiers =
    data.tiers?.map(({ tier, ...rates }) => ({ above: tier.size, ...rates })) ??
    (long && [{ above: 200_000, ...long }])
  return { input, output, tiers: tiers?.sort((a, b) => a.above - b.above) }
}
