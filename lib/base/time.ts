/** The wall clock of a time zone at an instant, as `YYYY-MM-DDTHH:mm:ss`. */
export function wallClock(instant: Date, timeZone: string): string {
  // Swedish is the locale that writes dates the ISO way.
  return instant.toLocaleString('sv-SE', { timeZone }).replace(' ', 'T')
}

/** Reads an ISO date or time. Without an offset it is in `timeZone`, and a date means the end of that day. */
export function instantOf(text: string, timeZone: string): Date {
  if (/T.*(Z|[+-]\d\d:\d\d)$/.test(text)) return new Date(text)
  const wanted = Date.parse(`${text.includes('T') ? text : `${text}T23:59:59`}Z`)
  const correct = (guess: number): number =>
    guess + wanted - Date.parse(`${wallClock(new Date(guess), timeZone)}Z`)
  // Twice, in case the first guess falls on the other side of a clock change.
  return new Date(correct(correct(wanted)))
}

export function isTimeZone(name: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone: name })
    return true
  } catch {
    return false
  }
}
