import type { Phrase } from '@/lib/base/language'
import { wallClock } from '@/lib/base/time'

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
)

/** `YYYY-MM-DD`. A bare date names a day, not an instant, so no zone moves it. */
export function dayOf(iso: string, timeZone: string): string {
  return /^\d{4}-\d\d-\d\d$/.test(iso) ? iso : wallClock(new Date(iso), timeZone).slice(0, 10)
}

/** 2026年5月6日, unpadded as GB/T 9704 requires. A day in the year of `now` goes without it. */
export function describeDay(iso: string, timeZone: string, now?: string): Phrase {
  const [year, month = 1, day] = dayOf(iso, timeZone).split('-').map(Number)
  const short = { en: `${day} ${MONTHS[month - 1]}`, zh: `${month}月${day}日` }
  const isThisYear = now !== undefined && dayOf(now, timeZone).startsWith(`${year}-`)
  return isThisYear ? short : { en: `${short.en} ${year}`, zh: `${year}年${short.zh}` }
}

export function describeMoment(iso: string, timeZone: string): Phrase {
  const day = describeDay(iso, timeZone)
  const time = wallClock(new Date(iso), timeZone).slice(11, 16)
  const [hour, minute] = time.split(':')
  return {
    en: `${time} on ${day.en}`,
    zh: `${day.zh}${Number(hour)}时${minute === '00' ? '' : `${minute}分`}`,
  }
}
