import { HOUR_MS, instantOf } from '@/lib/base/time'

const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec'
const CLOCK = String.raw`(上午|下午)? ?(\d\d?)[:时](\d\d)(?:[:分](\d\d)秒?(?:[.,](\d{1,9}))?)? ?([ap]m)?`
// CST is China's and Chicago's, so it says no more than no zone does.
const ZONE = String.raw`(?: ?(?:CST|(Z|UTC|GMT)?(?:([+-])(\d\d?):?(\d\d)?(?: [A-Z]{3})?)?))`
const YEAR_FIRST = new RegExp(
  String.raw`^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[T\s]*${CLOCK})?${ZONE}$`,
  'i',
)
const DAY_FIRST = new RegExp(String.raw`^(\d\d?)[-/ ]([a-z]{3})[-/ ](\d{4})[: ]${CLOCK}${ZONE}$`, 'i')
const COMPACT = /^(20\d\d)(\d\d)(\d\d)[T ]?(\d\d):?(\d\d):?(\d\d)(Z?)$/
/** An earlier time comes of a clock that was never set, and would stretch the period that a log covers. */
const FIRST_YEAR = 2000
/** A search keeps counts by the hour and by the day, so a file must not be able to make up any number of them. */
const LAST_YEAR = 2099

/** Milliseconds since 1970, or `null`. */
export type TimeReader = (text: string) => number | null

/** Reads times in any usual form that cannot be taken two ways. One that names no zone is in `timeZone`. */
export function createTimeReader(timeZone: string): TimeReader {
  const offsets = new Map<number, number>()
  let last: [string, number | null] = ['', null]

  function inZone(wall: number): number {
    const hour = wall - (wall % HOUR_MS)
    const offset =
      offsets.get(hour) ?? hour - instantOf(new Date(hour).toISOString().slice(0, 19), timeZone).getTime()
    offsets.set(hour, offset)
    return wall - offset
  }

  function read(text: string): number | null {
    const dayFirst = DAY_FIRST.exec(text)
    if (dayFirst) {
      const at = MONTHS.indexOf(dayFirst[2]?.toLowerCase() ?? '')
      return at % 3 === 0 ? place(Number(dayFirst[3]), at / 3 + 1, Number(dayFirst[1]), dayFirst) : null
    }
    if (/^[12]\d{9}(\.\d+)?$/.test(text)) return Math.floor(Number(text) * 1000)
    if (/^[12]\d{12}$/.test(text)) return Number(text)
    const found = YEAR_FIRST.exec(text.replace(COMPACT, '$1-$2-$3 $4:$5:$6$7'))
    return found && place(Number(found[1]), Number(found[2]), Number(found[3]), found)
  }

  function place(year: number, month: number, day: number, found: RegExpExecArray): number | null {
    const [
      ,
      ,
      ,
      ,
      noon,
      hours = 0,
      minutes = 0,
      seconds = 0,
      part = 0,
      meridiem,
      utc,
      sign,
      ahead,
      more = 0,
    ] = found
    const half = noon ?? meridiem
    const hour = half ? (Number(hours) % 12) + (/下午|pm/i.test(half) ? 12 : 0) : Number(hours)
    const date = Date.UTC(year, month - 1, day)
    const isYear = year >= FIRST_YEAR && year <= LAST_YEAR
    const isDay = isYear && month >= 1 && month <= 12 && day >= 1 && date < Date.UTC(year, month)
    if (!isDay || hour > 23 || Number(minutes) > 59 || Number(seconds) > 60 || Number(ahead) > 14) return null
    const wall = date + Math.round(((hour * 60 + Number(minutes)) * 60 + Number(`${seconds}.${part}`)) * 1000)
    if (sign) return wall - Number(`${sign}1`) * (Number(ahead) * 60 + Number(more)) * 60_000
    return utc ? wall : inZone(wall)
  }

  // A server writes many lines a minute, as 15/Dec/2026:10:00:07 +0800.
  return (text) => {
    const seconds = text[11] === ':' && text[17] === ':' ? text.slice(18, 20) : ''
    const isSplit = /^[0-5]\d$/.test(seconds)
    const minute = isSplit ? `${text.slice(0, 18)}00${text.slice(20)}` : text
    if (minute !== last[0]) last = [minute, read(minute)]
    return last[1] === null || !isSplit ? last[1] : last[1] + Number(seconds) * 1000
  }
}
