import { useTimeZone } from 'next-intl'
import { wallClock } from '@/lib/base/time'

export interface Clock {
  /** `2026-04-23 17:00`, in the organisation's time zone. */
  moment(time: Date | string): string
  day(time: Date | string): string
}

/** One form for both languages, which also reads the same on the server and in any browser. */
export function useClock(): Clock {
  const zone = useTimeZone() ?? 'UTC'
  const moment = (time: Date | string): string =>
    wallClock(new Date(time), zone).slice(0, 16).replace('T', ' ')
  return {
    moment,
    day: (time) => (typeof time === 'string' && time.length === 10 ? time : moment(time).slice(0, 10)),
  }
}
