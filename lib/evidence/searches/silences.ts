import { DAY_MS, HOUR_MS } from '@/lib/base/time'
import type { Period } from './model'

// Records on both sides of a stretch do not show that it was recorded: a rotated log may have been left
// out, an index deleted, or a sensor off. But a quiet site may truly have no request for a while.

/** In milliseconds. */
export interface Span {
  from: number
  to: number
}

/** A long weekend. No site is taken to be quiet for longer. */
export const QUIET_DAYS = 4
/** Records that come in this share of all hours do not stop for a day by themselves. */
const ROUND_THE_CLOCK = 0.9
const MOST_SILENCES = 100

export function spanOf(spans: Span[]): Span {
  return spans.reduce((all, { from, to }) => ({ from: Math.min(all.from, from), to: Math.max(all.to, to) }))
}

/** In order, and as one wherever less than `apart` lies between them. */
export function joinSpans(spans: Span[], apart = DAY_MS): Span[] {
  const joined: Span[] = []
  for (const { from, to } of spans.toSorted((a, b) => a.from - b.from)) {
    const last = joined.at(-1)
    if (last && from - last.to < apart) last.to = Math.max(last.to, to)
    else joined.push({ from, to })
  }
  return joined
}

/** When one log was being written, given the span of its records in each hour, or other step, that has any. */
export function findStretches(steps: Span[], step = HOUR_MS): Span[] {
  const daily = joinSpans(steps)
  const length = daily.reduce((sum, { from, to }) => sum + to - from, 0)
  const isBusy = length >= DAY_MS && steps.length >= (ROUND_THE_CLOCK * length) / step
  return isBusy ? daily : joinSpans(daily, QUIET_DAYS * DAY_MS)
}

function listGaps(stretches: Span[]): Span[] {
  return stretches.slice(1).map(({ from }, at) => ({ from: stretches[at]?.to ?? from, to: from }))
}

/** Whether one host's hours have a silence, for over half a day of which the `whole` log went on. */
export function fellSilent(hours: Span[], whole: Span[]): boolean {
  return listGaps(findStretches(hours)).some((gap) =>
    whole.some(({ from, to }) => Math.min(to, gap.to) - Math.max(from, gap.from) > DAY_MS / 2),
  )
}

/** What lies between stretches that are in order. Past the most that a search keeps, the oldest become one. */
export function listSilences(stretches: Span[]): Period[] {
  const all = listGaps(stretches)
  const oldest = all.splice(0, Math.max(0, all.length - MOST_SILENCES))
  return (oldest.length > 0 ? [spanOf(oldest), ...all] : all).map(periodOf)
}

export function periodOf({ from, to }: Span): Period {
  return { from: new Date(from).toISOString(), to: new Date(to).toISOString() }
}
