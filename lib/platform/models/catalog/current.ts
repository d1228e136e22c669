import { z } from 'zod'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { type Catalog, catalogSchema } from '../types'
import { BUNDLED_CATALOG } from './bundled'

const refreshedCatalogSchema = z.object({
  /** The host or file that it came from. */
  origin: z.string(),
  at: z.string(),
  catalog: catalogSchema,
})

export const catalogSetting = jsonSetting('model-catalog', refreshedCatalogSchema, null)

/** The bundled catalog under `newer`, model by model. */
export function overBundled(newer: Catalog = {}): Catalog {
  const merged = Object.entries(newer).map(([id, provider]) => {
    const bundled = Object.hasOwn(BUNDLED_CATALOG, id) ? BUNDLED_CATALOG[id] : undefined
    const models = { ...bundled?.models, ...provider.models }
    return [id, { name: provider.name, api: bundled?.api ?? provider.api, models }]
  })
  return { ...BUNDLED_CATALOG, ...Object.fromEntries(merged) }
}

export async function currentCatalog(): Promise<Catalog> {
  return overBundled((await catalogSetting.get())?.catalog)
}
