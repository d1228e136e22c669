import { groupBy } from '@/lib/base/groups'
import type { SearchSummary, SearchTopic } from '@/lib/evidence/searches/model'
import type { PinnedSearch } from '../case'

/** Only a device's own mark is a success. An access log has none, whatever its status codes. */
export function countSuccesses({ topic, reads, marksSuccess, total, tally }: SearchSummary): number {
  if (reads !== 'alerts' || !marksSuccess) return 0
  return topic === 'compromise' ? total : tally.reduce((sum, { succeeded }) => sum + succeeded, 0)
}

/** How many of a search's hits speak against a "no" on a topic. */
export function countHits(search: SearchSummary, topic: SearchTopic): number {
  if (search.topic === topic) return topic === 'compromise' && search.reads !== 'alerts' ? 0 : search.total
  return topic === 'exposure' || search.topic === 'exposure' ? 0 : countSuccesses(search)
}

/**
 * Those that stand on a question: its own, and those on the neighbouring one that found a success, unless
 * the same searcher has told this one too.
 */
export function listSearchesOn(searches: PinnedSearch[] | undefined, topic: SearchTopic): PinnedSearch[] {
  const told = (searches ?? []).filter((search) => search.topic === topic && search.total > 0)
  return (searches ?? []).filter(
    (search) =>
      search.topic === topic ||
      (countHits(search, topic) > 0 && !told.some(({ searcher }) => searcher.key === search.searcher.key)),
  )
}

/**
 * Whether `later` has all that `earlier` found. A device that is down, or whose records have rolled over,
 * must not wipe out what it once showed.
 */
export function repeatsHits(earlier: SearchSummary, later: SearchSummary): boolean {
  if (earlier.total === 0) return true
  const days = groupBy(later.tally, ({ day }) => day)
  const isKept = [...groupBy(earlier.tally, ({ day }) => day)].every(([day, rows]) =>
    (['count', 'succeeded'] as const).every((key) => sumOf(rows, key) <= sumOf(days.get(day) ?? [], key)),
  )
  const sought = new Set(later.sought.map(({ text }) => text))
  const isSought = earlier.sought.every(({ kind, text }) => kind === 'query' || sought.has(text))
  return later.total >= earlier.total && isKept && isSought
}

function sumOf(rows: SearchSummary['tally'], key: 'count' | 'succeeded'): number {
  return rows.reduce((sum, row) => sum + row[key], 0)
}
