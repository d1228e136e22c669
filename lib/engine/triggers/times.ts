import { cronOf, type Schedule } from '@/lib/engine/library/trigger-settings'

type Timing = Pick<Schedule, 'cron' | 'timeZone' | 'intervalSeconds'>

/** The first time after `now`. An interval keeps in step with `due`, however late that was acted on. */
export function nextTime({ cron, timeZone, intervalSeconds }: Timing, now: Date, due = now): Date | null {
  if (cron !== null) return cronOf(cron, timeZone ?? 'UTC').nextRun(now)
  if (intervalSeconds === null) return null
  const step = intervalSeconds * 1000
  return new Date(due.getTime() + (Math.floor((now.getTime() - due.getTime()) / step) + 1) * step)
}

export function timesFrom(timing: Timing, first: Date | null, count: number): Date[] {
  if (first === null || count === 0) return []
  return [first, ...timesFrom(timing, nextTime(timing, first), count - 1)]
}
