import type { Finding } from '@/lib/base/finding'
import { groupBy } from '@/lib/base/groups'
import type { Phrase } from '@/lib/base/language'
import { fold, join, present } from '@/lib/base/text'
import type { SearchRequest, SearchTopic } from '@/lib/evidence/searches/model'
import type { PinnedSearch, TriageCase } from '../case'
import { dayOf } from '../wording/dates'
import { someNames } from '../wording/host-counts'
import { describeExamined, describeStretches } from '../wording/searches'
import { couldFind, createCoverTest, findMissingDays, isWhole, listCoveredDays } from './coverage'
import { listSearchesOn } from './hits'
import { listHitsOn } from './objections'
import { buildSearchRequest } from './request'

/** What a part's searches suggest on one question. Only a person makes an answer of it. */
export interface SearchProposal {
  finding: Finding
  /** Why it is `unknown`, as clauses. */
  doubts: Phrase[]
  /** For "what was examined". `null` if no search examined anything. */
  checked: Phrase | null
  /** The names of the part's hosts that were hit. */
  hosts: string[]
}

const MOST_DOUBTS = 3

/** `null` while nothing has been searched. */
export function proposeFromSearches(
  part: TriageCase,
  topic: SearchTopic,
  { timeZone, now }: { timeZone: string; now: string },
): SearchProposal | null {
  const searches = listSearchesOn(part.searches, topic)
  const found = listHitsOn(part, topic)
  if (searches.length + found.length === 0) return null
  const request = buildSearchRequest(part, timeZone, now)
  const examined = searches.filter(
    (each) => found.includes(each) || (each.outcome !== 'failed' && couldFind(each) && each.covered),
  )
  const lines = examined.map((each) => describeExamined(each, timeZone))
  const checked = lines.length > 0 ? join(lines, { en: '\n', zh: '\n' }) : null
  if (found.length > 0) {
    const rows = found.flatMap((search) =>
      search.tally.filter((row) => search.topic === topic || row.succeeded > 0),
    )
    const hit = new Set(rows.map(({ host }) => host))
    const hosts = request.hosts.map(({ name }) => name).filter((name) => hit.has(name))
    return { finding: 'yes', doubts: [], checked, hosts }
  }
  const doubts = listDoubts(searches, request)
  return { finding: doubts.length > 0 ? 'unknown' : 'no', doubts, checked, hosts: [] }
}

/** Finding nothing supports "no" only if whole searches for the right things cover every host on every day. */
function listDoubts(searches: PinnedSearch[], request: SearchRequest): Phrase[] {
  if (searches.some(({ outcome }) => outcome === 'failed'))
    return [{ en: 'a search failed', zh: '有检索未能完成' }]
  if (searches.every(({ reads }) => reads === 'assets'))
    return [{ en: 'a device knows only the callers that it has seen', zh: '设备只记录其观测到的访问' }]
  const telling = searches.filter(couldFind)
  if (telling.length === 0)
    return [{ en: 'nothing that was searched for would show an attack', zh: '没有可用于识别攻击的检索条件' }]
  if (!telling.every(isWhole)) return [{ en: 'a search was not complete', zh: '有检索不完整' }]
  const terms = [...request.ids, ...request.names, ...request.indicators]
  const current = telling.filter((search) => terms.every((term) => search.terms.includes(term)))
  if (current.length === 0)
    return [
      { en: 'the flaw has new ids, names or indicators since', zh: '检索之后，漏洞的编号、名称或特征有新增' },
    ]
  const { period, hosts, timeZone } = request
  if (period.from === null || hosts.length === 0) {
    return present([
      hosts.length === 0 && {
        en: 'no host is listed to check it against',
        zh: '尚未登记主机，无法核对覆盖范围',
      },
      period.from === null && {
        en: 'it is not known when attacks could have begun',
        zh: '攻击可能的起始日期不明',
      },
    ])
  }
  const wanted = { from: dayOf(period.from, timeZone), to: dayOf(period.to, timeZone) }
  const reaches = current
    .filter(({ covered }) => covered)
    .map((each) => ({
      covers: createCoverTest(each),
      days: listCoveredDays(each, timeZone),
    }))
  const missed = hosts.flatMap((host) => {
    const covered = reaches.flatMap(({ covers, days }) => (covers(host) ? days : []))
    const days = findMissingDays(wanted, covered)
    const isReached = reaches.some(({ covers }) => covers(host))
    return days.length > 0 ? { host: fold(host.name), days: isReached ? days : [] } : []
  })
  const doubts = [...groupBy(missed, ({ days }) => JSON.stringify(days)).values()].map((same): Phrase => {
    const names = someNames(same)
    const days = describeStretches(same[0]?.days ?? [], timeZone, period.to)
    if (!days.zh) return { en: `nothing covers ${names.en}`, zh: `未覆盖 ${names.zh}`.trim() }
    return same.length === hosts.length
      ? { en: `nothing covers ${days.en}`, zh: `未覆盖${days.zh}` }
      : { en: `nothing covers ${days.en} for ${names.en}`, zh: `${names.zh}未覆盖${days.zh}` }
  })
  return doubts.length > MOST_DOUBTS
    ? [
        ...doubts.slice(0, MOST_DOUBTS - 1),
        { en: 'other hosts have gaps too', zh: '其他主机也有未覆盖的日期' },
      ]
    : doubts
}
