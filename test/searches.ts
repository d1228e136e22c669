import { HitCollector } from '@/lib/evidence/searches/collect-hits'
import type { Hit, Search } from '@/lib/evidence/searches/model'
import type { PinnedSearch } from '@/lib/triage/rules/case'
import { AS_OF } from './triage-cases'

// Invented searches, about the flaw and the affected host of triage-cases.ts.

export const ZONE = 'Asia/Shanghai'
/** From the first instant of 21 April in Shanghai, when that flaw was disclosed. */
export const PERIOD = { from: '2026-04-20T16:00:00.000Z', to: AS_OF }

export function hit(changes: Partial<Hit> = {}): Hit {
  return {
    at: '2026-04-22T03:00:00.000Z',
    source: '203.0.113.5',
    target: '192.0.2.10',
    request: 'GET /shop-api?languageCode=en%27--',
    rule: 'SQL injection in languageCode',
    author: null,
    status: 200,
    host: 'shop-affected',
    succeeded: false,
    ...changes,
  }
}

/** Fourteen attempts from three addresses, on two days. */
export const ATTEMPTS = Array.from({ length: 14 }, (_, at) =>
  hit({ source: `203.0.113.${1 + (at % 3)}`, at: `2026-04-2${at < 10 ? 2 : 3}T03:00:00.000Z` }),
)

/** A device's whole search of the period. */
export function search(hits: Hit[] = [], changes: Partial<Search> = {}): Search {
  const collector = new HitCollector(ZONE)
  for (const each of hits) collector.add(each)
  return {
    topic: 'traces',
    searcher: { kind: 'connector', key: 'tdp', name: 'TDP' },
    reads: 'alerts',
    marksSuccess: true,
    sought: [{ kind: 'id', text: 'CVE-2099-0001' }],
    notRun: [],
    asked: PERIOD,
    covered: PERIOD,
    hosts: [{ name: 'shop-affected', addresses: ['192.0.2.10'] }],
    outcome: 'whole',
    reason: null,
    file: null,
    ...collector.result(),
    ...changes,
  }
}

export const LOG: Partial<Search> = {
  searcher: { kind: 'file', key: 'ab12', name: 'access.log' },
  reads: 'requests',
  marksSuccess: false,
  sought: [{ kind: 'indicator', text: 'languageCode' }],
  file: { sha256: 'ab12', lines: 1200, unread: 0 },
}

export const FAILED: Partial<Search> = {
  outcome: 'failed',
  reason: { en: 'https://tdp.test did not answer', zh: 'https://tdp.test 无响应' },
  covered: null,
  hosts: [],
}

/** On record an hour before the answers of triage-cases.ts. */
export function pinned(hits: Hit[] = [], changes: Partial<PinnedSearch> = {}): PinnedSearch {
  const { hits: _, ...summary } = search(hits)
  const at = '2026-04-23T01:00:00.000Z'
  return { ...summary, id: 'search', by: '张分析', at, foundAt: at, terms: ['CVE-2099-0001'], ...changes }
}
