import type { Library } from '@/lib/evidence/matching/contained/table'
import { isLibrary, isSystemPackage, packageNamed } from '@/lib/evidence/matching/identity/package'
import { KEYS_VERSION } from '@/lib/evidence/matching/keys'
import type { Matcher } from '@/lib/evidence/matching/matcher'
import type { Component, Match } from '@/lib/evidence/model/component'
import { db } from '@/lib/platform/db/client'
import { componentsOf, renewKeys } from './component-rows'
import { getInventory } from './inventories'
import { FORMATS, type InventorySummary, isSbom } from './model'
import { storable, storedKeys } from './packed-rows'

const WINDOWS = /^(microsoft |微软)?win(dows)? ?(server|\d|xp|$)/i

/** A sheet may give a product's own purl, which is no list of what is inside it. */
const FEWEST_IN_SHEET = 10
/** A shorter list of packages has been through grep. */
const FEWEST_PACKAGES = 80

export interface InventoryHost {
  host: string
  ip: string | null
  unit?: string
  system?: string
  hasSoftware: boolean
  /** The layers for which it has packages, and so is listed in more depth than by its products. */
  layers: Library['layer'][]
  isWindows: boolean
}

/** The components that the vulnerability may concern, in the file's order. */
export async function matchInventory(
  { id, format }: InventorySummary,
  matcher: Matcher,
): Promise<(Component & Match)[]> {
  return matcher.matchAll(await findCandidates(id, matcher), () => isSbom(format))
}

/** Those that share a key with the matcher. */
export async function findCandidates(id: string, matcher: Pick<Matcher, 'keys'>): Promise<Component[]> {
  await ensureKeys(id)
  const rows = await db().$queryRaw<{ bodyJson: string }[]>`
    SELECT "bodyJson" FROM "InventoryComponent"
    WHERE "inventoryId" = ${id} AND keys && ${storedKeys(matcher.keys)}::text[]
    ORDER BY position`
  // Deleted since the first look, it must not pass for an inventory with no match.
  if (rows.length === 0) await getInventory(id)
  return componentsOf(rows)
}

async function ensureKeys(id: string): Promise<void> {
  const isCurrent = await db().inventory.count({ where: { id: storable(id), keysVersion: KEYS_VERSION } })
  if (!isCurrent) await renewKeys((await getInventory(id)).id)
}

/** For each stored key, a number that changes with the components that have it, but not with their rows' places. */
export async function digestKeys(id: string): Promise<Map<string, number>> {
  await ensureKeys(id)
  const rows = await db().$queryRaw<{ key: string; digest: number }[]>`
    SELECT key, (sum(hash) % 1099511627776 + 1)::float8 AS digest FROM (
      SELECT keys, hashtextextended("inventoryId" || split_part("bodyJson", '"place":"', 1)
        || substr(split_part("bodyJson", '"place":"', 2), strpos(split_part("bodyJson", '"place":"', 2), '"')), 0)
        & 1099511627775 AS hash
      FROM "InventoryComponent" WHERE "inventoryId" = ${id} OFFSET 0) components, unnest(keys) key
    GROUP BY key`
  return new Map(rows.map(({ key, digest }) => [key, digest]))
}

/** One for each unit, name and address, in the file's order. */
export async function listHosts(id: string): Promise<InventoryHost[]> {
  const { format } = await getInventory(id)
  const rows = await db().$queryRaw<{ bodyJson: string }[]>`
    SELECT "bodyJson" FROM "InventoryComponent" WHERE "inventoryId" = ${id} ORDER BY position`
  const hosts = new Map<string, InventoryHost>()
  const counts = new Map<string, number>()
  const { lists } = FORMATS[format]
  const fewest = lists === 'sheet' ? FEWEST_IN_SHEET : lists === 'packages' ? FEWEST_PACKAGES : 1
  for (const component of componentsOf(rows)) {
    const { host, ip, unit, system, product } = component
    const key = `${unit}\n${host}\n${ip}`
    const known = hosts.get(key) ?? {
      host,
      ip,
      unit,
      system,
      hasSoftware: false,
      layers: [],
      isWindows: false,
    }
    // A scanner's report may list only the packages in which it found something.
    const isListed = lists === 'sbom' || (lists !== 'findings' && component.findings.length === 0)
    const layer = isListed ? findLayer(component) : null
    // What pip lists says nothing of a host's jars.
    if (layer && (lists !== 'packages' || layer === 'system')) {
      const count = (counts.get(`${key}\n${layer}`) ?? 0) + 1
      counts.set(`${key}\n${layer}`, count)
      if (count === fewest) known.layers.push(layer)
    }
    known.hasSoftware ||= product !== null
    known.isWindows ||= WINDOWS.test(product ?? '')
    hosts.set(key, known)
  }
  return [...hosts.values()]
}

function findLayer({ purl, product }: Component): Library['layer'] | null {
  const ecosystem = purl
    ? purl.slice('pkg:'.length, purl.indexOf('/'))
    : packageNamed(product ?? '')?.ecosystem
  if (isSystemPackage(ecosystem)) return 'system'
  return isLibrary(ecosystem) ? 'application' : null
}
