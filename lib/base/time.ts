export const DEFAULT_TIME_ZONE = 'Asia/Shanghai'
export const HOUR_MS = 3_600_000
export const DAY_MS = 24 * HOUR_MS

/** A formatter is slow to make, and a report prints many dates. */
const clocks = new Map<string, Intl.DateTimeFormat>()

/** The wall clock of a time zone at an instant, as `YYYY-MM-DDTHH:mm:ss`. */
export function wallClock(instant: Date, timeZone: string): string {
  // Swedish is the locale that writes dates the ISO way.
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' })
  clocks.set(timeZone, clock)
  return clock.format(instant).replace(' ', 'T')
}

/** As people read it: `YYYY-MM-DD HH:mm`. */
export function wallMinute(instant: Date, timeZone: string): string {
  return wallClock(instant, timeZone).slice(0, 16).replace('T', ' ')
}

/** Reads an ISO date or time. Without an offset it is in `timeZone`, and a date means the end of that day. */
export function instantOf(text: string, timeZone: string): Date {
  if (/T.*(Z|[+-]\d\d:\d\d)$/.test(text)) return new Date(text)
  const wanted = Date.parse(`${text.includes('T') ? text : `${text}T23:59:59`}Z`)
  const offsetAt = (time: number): number =>
    Date.parse(`${wallClock(new Date(time), timeZone)}Z`) - Math.floor(time / 1000) * 1000
  // Twice, in case the first guess falls on the other side of a clock change.
  return new Date(wanted - offsetAt(wanted - offsetAt(wanted)))
}

export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone: name })
    return true
  } catch {
    return false
  }
}
