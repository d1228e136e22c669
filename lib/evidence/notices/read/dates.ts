import { DAY_MS } from '@/lib/base/time'

const DIGITS = '〇一二三四五六七八九'
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec']
const MONTH = `(?:${MONTHS.join('|')})[a-z]{0,6}\\.?`
const WORDS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten']

export const COUNT = `(?:\\d{1,3}|[〇零一二两三四五六七八九十]{1,4}|\\b(?:${WORDS.join('|')})\\b)`

const FORMS = [
  `(?:(?<year>\\d{4}|[二][〇○零OＯ0一二三四五六七八九]{3})年)?(?<month>${COUNT})月(?<day>${COUNT})[日号]`,
  '(?<![\\w.-])(?<year>20\\d\\d)[-/.](?<month>\\d{1,2})[-/.](?<day>\\d{1,2})(?!\\d)',
  `\\b(?<day>\\d{1,2})(?:st|nd|rd|th)? (?:of )?(?<month>${MONTH})(?:,? (?<year>\\d{4}))?`,
  `\\b(?<month>${MONTH}) (?<day>\\d{1,2})(?:st|nd|rd|th)?(?![\\d:])(?:,? (?<year>\\d{4}))?`,
]
const PATTERNS = FORMS.map((form) => new RegExp(form, 'i'))

/** Any written date, for use inside a larger pattern. */
export const DATE = `(?:${FORMS.map((form) => form.replace(/\(\?<[a-z]+>/g, '(?:')).join('|')})`

export function numberOf(written: string): number {
  if (WORDS.includes(written.toLowerCase())) return WORDS.indexOf(written.toLowerCase()) + 1
  const digits = written
    .replace(/[○零OＯ]/gi, '0')
    .replace('两', '2')
    .replace(/[〇一二三四五六七八九]/g, (sign) => String(DIGITS.indexOf(sign)))
  const [tens, ones] = digits.split('十')
  return ones === undefined ? Number(digits) : Number(tens || 1) * 10 + Number(ones)
}

export function readDate(text: string): { year: number | null; month: number; day: number } | null {
  const { year, month, day } = PATTERNS.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {}
  if (!month || !day) return null
  return {
    year: year ? numberOf(year) : null,
    month: MONTHS.indexOf(month.slice(0, 3).toLowerCase()) + 1 || numberOf(month),
    day: numberOf(day),
  }
}

/** `null` for a day that does not exist. */
export function isoDay(year: number, month: number, day: number): string | null {
  const date = new Date(Date.UTC(year, month - 1, day))
  const exists = year >= 1990 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day
  return exists ? date.toISOString().slice(0, 10) : null
}

export function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10)
}

/** 1 for Monday, 7 for Sunday. */
export function weekdayOf(day: string): number {
  return new Date(day).getUTCDay() || 7
}

/** `HH:mm`, with `Z` if it is in UTC. Midnight at the end of a day gives `null`, as no time does. */
export function readTime(text: string): string | null {
  const found = new RegExp(`(${COUNT}) ?(?:[:：](\\d\\d)|[时点](半|${COUNT})?|(?=[ap]\\.?m\\b))`, 'i').exec(
    text,
  )
  if (!found?.[1]) return /中午|noon/i.test(text) ? '12:00' : null
  const written = numberOf(found[1])
  const late = /下午|晚|\d ?p\.?m\b/i.test(text) || (/中午/.test(text) && written < 3)
  const hour = late && written < 12 ? written + 12 : written
  const minute = found[3] === '半' ? 30 : numberOf(found[2] ?? found[3] ?? '0')
  if (hour > 23 || minute > 59 || (hour === 12 && /晚/.test(text))) return null
  const zone = /\b(UTC|GMT)\b(?! ?[+-])/.test(text) ? ':00Z' : ''
  return `${String(hour).padStart(2, '0')}:${String(minute).padStart(2, '0')}${zone}`
}
