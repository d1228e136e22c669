import { present } from '@/lib/base/text'
import { DAY_MS } from '@/lib/base/time'
import type { Tally } from '@/lib/evidence/searches/model'
import { addDays, type Days, findMissingDays } from './coverage'

export interface Bar extends Days {
  count: number
  succeeded: number
  /** Some day of it is outside what the search covered, so its count may be too low. */
  isOpen: boolean
}
export type Timeline = Bar[]

const MOST_BARS = 62
/** A period of years before the records begin would squeeze them into one bar. */
const MOST_DAYS_UNCOVERED = 31

/** Hits by day, or by several days where there are too many. `null` if no hit has a time. */
export function buildTimeline(
  tally: Tally[],
  asked: { from: string | null; to: string },
  covered: Days[],
): Timeline | null {
  const hitDays = present(tally.map(({ day }) => day))
  if (hitDays.length === 0) return null
  const seen = [...hitDays, ...covered.flatMap(({ from, to }) => [from, to])].sort()
  const [first = '', last = ''] = [seen[0], seen.at(-1)]
  const within = (day: string, low: string, high: string): string => [low, day, high].sort()[1] ?? day
  const from = within(asked.from ?? first, addDays(first, -MOST_DAYS_UNCOVERED), first)
  const to = within(asked.to, last, addDays(last, MOST_DAYS_UNCOVERED))
  const placeOf = (day: string): number => (Date.parse(day) - Date.parse(from)) / DAY_MS
  const width = Math.ceil((placeOf(to) + 1) / MOST_BARS)
  const bars = Array.from({ length: Math.floor(placeOf(to) / width) + 1 }, (_, at): Bar => {
    const days = {
      from: addDays(from, at * width),
      to: within(addDays(from, (at + 1) * width - 1), from, to),
    }
    return {
      ...days,
      count: 0,
      succeeded: 0,
      isOpen: findMissingDays(days, covered).length > 0,
    }
  })
  for (const { day, count, succeeded } of tally) {
    const bar = day && bars[Math.floor(placeOf(day) / width)]
    if (!bar) continue
    bar.count += count
    bar.succeeded += succeeded
  }
  return bars
}
