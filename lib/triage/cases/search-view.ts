import { groupBy } from '@/lib/base/groups'
import type { Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { type Hit, SEARCH_TOPICS, type SearchTopic } from '@/lib/evidence/searches/model'
import { db } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { PinnedSearch, Topic, TriageCase } from '@/lib/triage/rules/case'
import { couldFind, isWhole, listCoveredDays } from '@/lib/triage/rules/searches/coverage'
import { countSuccesses, listSearchesOn } from '@/lib/triage/rules/searches/hits'
import { findHitsAgainst, listContestedTopics, listHitsOn } from '@/lib/triage/rules/searches/objections'
import { proposeFromSearches, type SearchProposal } from '@/lib/triage/rules/searches/proposal'
import { buildTimeline, type Timeline } from '@/lib/triage/rules/searches/timeline'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { describeFound, describeReach, listGaps } from '@/lib/triage/rules/wording/searches'
import { storedSearch } from './columns'
import { listPartDevices, type PartDevice } from './part-devices'
import type { PartKey } from './parts'

export interface ShownSearch
  extends Pick<PinnedSearch, 'id' | 'topic' | 'searcher' | 'at' | 'total' | 'sought' | 'notRun' | 'file'> {
  state: 'succeeded' | 'hits' | 'clean' | 'unknown'
  /** `null` for one that failed. */
  reach: Phrase | null
  found: Phrase
  gaps: Phrase[]
  /** The first few. */
  hosts: string[]
  timeline: Timeline | null
  /** The first few, with those marked successful before the others. */
  rows: Hit[]
  /** How many rows are kept. */
  kept: number
  /** It is the organisation's, and tells only how often this unit's hosts were hit. */
  isCentral: boolean
}

/** What the questions of one part show. A link's holder reads it, so it names no person and no other part. */
export interface SearchView extends PartKey {
  searches: ShownSearch[]
  /** By topic, the ids of those that stand on it. On assets, they are those that a "no" would deny. */
  on: Partial<Record<Topic, string[]>>
  proposals: Partial<Record<SearchTopic, SearchProposal>>
  /** Where a "no" needs a justification. */
  contested: Topic[]
  devices: PartDevice[]
}

const ROWS_SHOWN = 20
const HOSTS_SHOWN = 30

/** With `topics`, only what those questions show. */
export async function viewSearches(
  { runId, unitId }: PartKey,
  part: TriageCase,
  topics: unknown[] = ['asset', ...SEARCH_TOPICS],
): Promise<SearchView> {
  const devices = await listPartDevices({ runId, unitId })
  if (!part.searches && !part.centralHits)
    return { runId, unitId, devices, searches: [], on: {}, proposals: {}, contested: [] }
  const clock = { timeZone: await getTimeZone(), now: new Date().toISOString() }
  const asked = SEARCH_TOPICS.filter((topic) => topics.includes(topic))
  const isAffected = part.questions.some(
    ({ topic, answer }) => topic === 'asset' && answer?.finding === 'yes',
  )
  const on = present<[Topic, PinnedSearch[]]>([
    topics.includes('asset') && !isAffected && ['asset', findHitsAgainst(part, 'asset')],
    ...asked.map((topic): [Topic, PinnedSearch[]] => [
      topic,
      [...new Set([...listSearchesOn(part.searches, topic), ...listHitsOn(part, topic)])],
    ]),
  ])
  const searches: ShownSearch[] = []
  for (const search of new Set(on.flatMap(([, own]) => own)))
    searches.push(await show(search, clock, part.centralHits?.includes(search)))
  const proposals = asked.map((topic) => [topic, proposeFromSearches(part, topic, clock)])
  return {
    runId,
    unitId,
    devices,
    searches,
    on: Object.fromEntries(on.map(([topic, own]) => [topic, own.map(({ id }) => id)])),
    proposals: Object.fromEntries(proposals.filter(([, proposal]) => proposal)),
    contested: listContestedTopics(part).filter((topic) => topics.includes(topic)),
  }
}

async function show(
  search: PinnedSearch,
  { timeZone, now }: Record<'timeZone' | 'now', string>,
  isCentral = false,
): Promise<ShownSearch> {
  const { id, topic, searcher, at, total, sought, notRun, file, outcome, reason, asked } = search
  const row =
    total > 0 && !isCentral
      ? await db().search.findUnique({ where: { id }, select: { hitsJson: true } })
      : null
  const hits = storedSearch.hits.read(row?.hitsJson) ?? []
  const byResult = groupBy(hits, ({ succeeded }) => succeeded)
  const isClean = isWhole(search) && couldFind(search) && search.covered !== null
  const from = asked.from && dayOf(asked.from, timeZone)
  return {
    ...{ id, topic, searcher, at, total, sought, notRun, file, isCentral },
    state: countSuccesses(search) > 0 ? 'succeeded' : total > 0 ? 'hits' : isClean ? 'clean' : 'unknown',
    reach: outcome === 'failed' && total === 0 ? null : describeReach(search, timeZone, now),
    found: describeFound(search),
    gaps: present([...listGaps(search, timeZone, now), !file?.unread && reason]),
    hosts: search.hosts.slice(0, HOSTS_SHOWN).map(({ name }) => name),
    timeline: isCentral
      ? null
      : buildTimeline(
          search.tally,
          { from, to: dayOf(asked.to, timeZone) },
          listCoveredDays(search, timeZone),
        ),
    rows: [...(byResult.get(true) ?? []), ...(byResult.get(false) ?? [])].slice(0, ROWS_SHOWN),
    kept: hits.length,
  }
}
