import { verbatim } from '@/lib/base/language'
import { DAY_MS } from '@/lib/base/time'
import { lookUp } from '@/lib/evidence/intel/look-up'
import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import type { KevEntry } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { matchHosts } from '@/lib/triage/cases/findings'
import type { FoundFlag } from './flags'
import { hostNews, NO_CHANGES } from './news'

export interface Listing {
  id: string
  entry: KevEntry
}

const NEW_FOR_MS = 30 * DAY_MS

/**
 * Entries that the stored catalog did not have at the last look are new, however long the server was
 * without one. Of the very first catalog, those of its last 30 days are. `since` says from when each is new.
 */
export function newEntries(
  listings: Listing[],
  since: Record<string, number>,
  now: number,
): { fresh: Listing[]; since: Record<string, number> } {
  const isFirst = Object.keys(since).length === 0
  const newest = listings.reduce((time, { entry }) => Math.max(time, Date.parse(entry.addedOn) || 0), 0)
  const isOld = ({ addedOn }: KevEntry): boolean => isFirst && Date.parse(addedOn) < newest - NEW_FOR_MS
  const next = Object.fromEntries(
    listings.map(({ id, entry }) => [id, since[id] ?? (isOld(entry) ? 0 : now)]),
  )
  return { fresh: listings.filter(({ id }) => (next[id] ?? 0) > now - NEW_FOR_MS), since: next }
}

export async function checkListing(
  { id, entry }: Listing,
  inventories: InventorySummary[],
): Promise<FoundFlag | null> {
  const triaged = await db().triage.count({
    where: {
      OR: [{ vulnerabilityId: id }, { factsJson: { contains: `"alias":"${id}"` } }],
      run: { purpose: 'real', status: { notIn: ['cancelled', 'failed'] } },
    },
  })
  if (triaged > 0) return null
  const intelligence = await lookUp(id, { storedOnly: true })
  // With no ranges to go by, the catalog's own product name still finds hosts to ask about.
  const facts = intelligence.claims?.length
    ? NO_FACTS
    : { ...NO_FACTS, name: entry.name, product: `${entry.vendor} ${entry.product}` }
  const { matched } = await matchHosts({ id, intelligence, facts }, inventories)
  const atRisk = matched.filter(({ status }) => status !== 'not_affected')
  if (atRisk.length === 0) return null
  const listed = { en: `Listed in KEV on ${entry.addedOn}.`, zh: `于 ${entry.addedOn} 列入 KEV 目录。` }
  return {
    vulnerabilityId: id,
    runId: null,
    news: {
      title: verbatim(entry.name),
      lines: [listed, ...hostNews({ ...NO_CHANGES, raised: atRisk })],
      facts,
    },
    about: atRisk.map(({ host }) => host).sort(),
    inventoryIds: inventories.map((inventory) => inventory.id),
  }
}
