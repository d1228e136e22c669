import { readSetting } from '@/lib/platform/settings/settings'
import { BUNDLED_CATALOG } from './bundled'
import type { Catalog } from './catalog'

export const REFRESHED_CATALOG = 'model-catalog'

export interface RefreshedCatalog {
  /** The host or file that it came from. */
  origin: string
  at: string
  catalog: Catalog
}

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
  return overBundled((await readSetting<RefreshedCatalog>(REFRESHED_CATALOG))?.catalog)
}
