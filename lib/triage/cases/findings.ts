import type { Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import { findCandidates, type InventoryHost, listHosts } from '@/lib/evidence/inventory/match-inventory'
import { isSbom } from '@/lib/evidence/inventory/model'
import type { Library } from '@/lib/evidence/matching/contained/table'
import { createMatcher } from '@/lib/evidence/matching/matcher'
import { HostIndex } from '@/lib/evidence/model/host-index'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { ComparedInventory, Host, TriageCase } from '@/lib/triage/rules/case'
import {
  type InventoryLabel,
  type MatchedComponent,
  type MatchedHost,
  matchedHosts,
} from '@/lib/triage/rules/hosts/matched-hosts'
import { resolveOwners, type Survey } from '@/lib/triage/rules/hosts/ownership'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { loadDirectory } from './directory'

export type Flaw = Pick<TriageCase, 'id' | 'intelligence' | 'facts'>

interface Matches {
  /** With their units as the inventories write them. */
  components: MatchedComponent[]
  matched: MatchedHost[]
  caveat: Phrase | null
  libraries: Library[]
}

export async function matchHosts(
  { id, intelligence, facts }: Flaw,
  inventories: InventorySummary[],
): Promise<Matches> {
  const matcher = createMatcher({ ids: present([id, facts.alias]), intelligence, facts })
  const candidates = await Promise.all(
    inventories.map(async (summary) => {
      const origin = { inventory: await labelOf(summary), isInSbom: isSbom(summary.format) }
      return (await findCandidates(summary.id, matcher)).map((each) => Object.assign(each, origin))
    }),
  )
  const components = matcher.matchAll(candidates.flat(), ({ isInSbom }) => isInSbom)
  const placed = resolveOwners({ components, listed: [] }, [], await loadDirectory(db()))
  return {
    components,
    matched: matchedHosts(placed.components),
    caveat: matcher.caveat,
    libraries: matcher.libraries,
  }
}

/** The matches, the hosts whose software is listed, and how much of each inventory can be matched at all. */
export async function surveyInventories(
  flaw: Flaw,
  inventories: InventorySummary[],
): Promise<Survey & { caveat: Phrase | null; compared: ComparedInventory[] }> {
  const [{ components, caveat, libraries }, surveyed] = await Promise.all([
    matchHosts(flaw, inventories),
    Promise.all(
      inventories.map(async (summary) => {
        const [hosts, inventory] = await Promise.all([listHosts(summary.id), labelOf(summary)])
        return { summary, inventory, hosts, described: hosts.filter(({ hasSoftware }) => hasSoftware) }
      }),
    ),
  ])
  // One inventory's list of libraries answers for the same host in another.
  const isSettled = ({ layers, isWindows }: InventoryHost): boolean =>
    libraries.every(({ layer, isLinuxOnly }) => layers.includes(layer) || (isLinuxOnly && isWindows))
  const accounted = new HostIndex<Pick<Host, 'host' | 'ip' | 'unit'>>([
    ...components,
    ...surveyed.flatMap(({ described }) => described.filter(isSettled)),
  ])
  const compared = surveyed.map(({ summary, hosts, described }): ComparedInventory => {
    const { id, name, revision, unread } = summary
    let withoutLibraries = 0
    for (const host of libraries.length > 0 ? described : []) {
      if (accounted.find(host).length > 0) continue
      accounted.add(host)
      withoutLibraries++
    }
    const counts = { hosts: hosts.length, withoutSoftware: hosts.length - described.length, unread }
    return {
      id,
      name,
      revision,
      date: dateOf(summary),
      ...counts,
      ...(withoutLibraries > 0 && { withoutLibraries }),
    }
  })
  const listed = surveyed.flatMap(({ described, inventory }) =>
    described.map(({ host, ip, unit, system }) => ({ host, ip, unit, system, inventory })),
  )
  return { components, caveat, listed, compared }
}

/** An inventory that was there to choose when the triage began, and was not chosen, is no news. */
export function isNewerThan(
  { comparison, startedAt }: Pick<TriageCase, 'comparison' | 'startedAt'>,
  { id, revision, uploadedAt }: InventorySummary,
): boolean {
  const compared = comparison?.inventories.find((each) => each.id === id)
  return compared ? compared.revision !== revision : uploadedAt > startedAt
}

export function dateOf({ takenAt, uploadedAt }: InventorySummary): string {
  return takenAt ?? uploadedAt
}

async function labelOf(summary: InventorySummary): Promise<InventoryLabel> {
  const timeZone = await getTimeZone()
  return {
    name: summary.name,
    stamp: `${summary.id}:${summary.revision}`,
    day: dayOf(dateOf(summary), timeZone),
  }
}
