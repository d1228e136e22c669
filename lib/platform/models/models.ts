import { z } from 'zod'
import { findModelName } from '@/lib/base/model-name'
import { db } from '@/lib/platform/db/client'
import type { LanguageModel } from '@/lib/platform/db/generated/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { unseal } from '@/lib/platform/secrets/seal'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { BUNDLED_CATALOG } from './catalog/bundled'
import { findEntry, successorOf } from './catalog/catalog'
import { catalogSetting } from './catalog/current'
import { noModel, noSuchModel } from './errors'
import { compactAt, isFarFrom } from './tokens'
import { catalogEntrySchema, type ModelInfo, type Provider, type Purpose, SIZE_FOR } from './types'

const modelChoicesSchema = z.object({
  large: z.string().nullable(),
  small: z.string().nullable(),
  /** Whether `vuln-triage` has a model write a summary. */
  summary: z.boolean(),
  /** Whether the large model reads notices too. It does unless this is false. */
  notices: z.boolean().optional(),
})
export type ModelChoices = z.infer<typeof modelChoicesSchema>

/** A model with its key, for the code that calls it. */
export interface OpenModel extends ModelInfo {
  apiKey: string | null
}

export const storedCatalogEntry = jsonColumn('LanguageModel.catalogJson', catalogEntrySchema)

export const choicesSetting = jsonSetting('model-choices', modelChoicesSchema, {
  large: null,
  small: null,
  summary: false,
  notices: true,
})

/** Oldest first. Until the admin chooses, the oldest is the large model, and the large one is the small one too. */
export async function allModels(): Promise<ModelInfo[]> {
  const [rows, choices, refreshes] = await Promise.all([
    db().languageModel.findMany({ orderBy: [{ createdAt: 'asc' }, { id: 'asc' }] }),
    choicesSetting.get(),
    db().setting.count({ where: { key: catalogSetting.key } }),
  ])
  const large = rows.find(({ id }) => id === choices.large) ?? rows[0]
  const used = { large, small: rows.find(({ id }) => id === choices.small) ?? large }
  return rows.map((row) => ({
    ...describe(row, refreshes > 0),
    usedAs: (['large', 'small'] as const).filter((size) => used[size] === row),
  }))
}

export async function modelFor(purpose: Purpose): Promise<ModelInfo | null> {
  return (await allModels()).find(({ usedAs }) => usedAs.includes(SIZE_FOR[purpose])) ?? null
}

export async function modelNames(): Promise<string[]> {
  return [...new Set((await allModels()).map(({ model }) => model))]
}

/** A model that is named but not set up is an error: another is never asked in its place. */
export async function pickModel(purpose: Purpose, wanted?: string): Promise<ModelInfo> {
  const models = await allModels()
  const usual = models.find(({ usedAs }) => usedAs.includes(SIZE_FOR[purpose]))
  if (!usual) throw noModel()
  if (!wanted?.trim()) return usual
  const names = [usual, ...models].map(({ model }) => model)
  const name = findModelName(names, wanted)
  const found =
    models.find(({ id }) => id === wanted) ?? [usual, ...models].find(({ model }) => model === name)
  if (found) return found
  throw noSuchModel(wanted, [...new Set(names)])
}

export async function withKey(model: ModelInfo): Promise<OpenModel> {
  const row = await db().languageModel.findUnique({ where: { id: model.id }, select: { sealedKey: true } })
  return { ...model, apiKey: row?.sealedKey ? unseal(row.sealedKey, keyOwner(model)) : null }
}

/** With the address in it, a key does not open for any other. */
export function keyOwner({ id, baseUrl }: { id: string; baseUrl: string }): string {
  return `the key of model ${id} at ${baseUrl}`
}

function describe(row: LanguageModel, refreshed: boolean): Omit<ModelInfo, 'usedAs'> {
  const { id, model, baseUrl, inputPrice, outputPrice } = row
  // An upgrade renews the bundled catalog, as a refresh renews the stored entry.
  const bundled = refreshed ? null : findEntry(BUNDLED_CATALOG, model, baseUrl)
  const catalog = bundled ?? storedCatalogEntry.read(row.catalogJson)
  const contextWindow = row.contextWindow ?? catalog?.contextWindow
  if (!contextWindow) throw new Error(`The model ${id} was stored without a context window.`)
  const outputLimit = row.outputLimit ?? catalog?.outputLimit ?? null
  const ownPrice = inputPrice !== null && outputPrice !== null && { input: inputPrice, output: outputPrice }
  const warnings: ModelInfo['warnings'] = []
  if (catalog && isFarFrom(contextWindow, catalog.contextWindow))
    warnings.push({
      code: 'window-far-from-catalog',
      message: `The catalog’s window is ${catalog.contextWindow}.`,
    })
  const successor = successorOf(row)
  if (successor)
    warnings.push({ code: 'model-retired', message: `The provider has retired this name. Use ${successor}.` })
  return {
    id,
    provider: row.provider as Provider,
    model,
    baseUrl,
    hasKey: row.sealedKey !== null,
    contextWindow,
    contextWindowSource: row.contextWindow === null ? 'catalog' : row.windowAsked ? 'provider' : 'admin',
    outputLimit,
    compactAt: compactAt(contextWindow, outputLimit),
    price: ownPrice || (catalog?.price ?? null),
    catalog,
    overrides: { outputLimit: row.outputLimit, inputPrice, outputPrice },
    warnings,
  }
}
