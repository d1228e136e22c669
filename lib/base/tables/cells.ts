import type { CodeOf } from '../error-codes'
import { AppError } from '../errors'
import type { Finding } from '../finding'
import type { Phrase } from '../language'

// Every word list is written as `wordOf` leaves it.

const BLANK = /^(|na|n\/a|#n\/a|null|nil|none|\/|无|暂无|不适用)$/
export const UNKNOWN =
  /^(\?+|unknown|unsure|notsure|tbd|unchecked|notchecked|unconfirmed|underinvestigation|未知|不详|不确定|不清楚|待(确认|核实|排查|定|查)|尚?未(确认|核实|排查)|排查中)$/
const YES = /^(yes|y|true|是|是的|有|√|✓|✔|✅)$/
const NO = /^(no|n|false|否|不是|没有)$/

const MONTH =
  /\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b/i
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const TIME = /(T|,? )(上午|下午)? ?\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?( ?(Z|UTC|[+-]\d\d:?\d\d))?$/i
const IPV4 = /^((25[0-5]|2[0-4]\d|[01]?\d?\d)\.){3}(25[0-5]|2[0-4]\d|[01]?\d?\d)(:\d{1,5}|\/\d\d?)?$/

/** Full-width letters and digits as plain ones, and the guards that Excel puts round text removed. */
export function cleanCell(text: string): string {
  return text
    .replace(/[０-９Ａ-Ｚａ-ｚ．－＿／]/g, (wide) => wide.normalize('NFKC'))
    .replace(/\p{Cf}/gu, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/^(?:=?"([^"]*)"|“([^“”]*)”|'([^']*)'|`([^`]*)`|\*\*(.+)\*\*|'(\d.*))$/, '$1$2$3$4$5$6')
    .trim()
}

export function wordOf(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.。\p{Pd}]|\uFE0F/gu, '')
}

export function isBlank(cell: string): boolean {
  return BLANK.test(wordOf(cell))
}

export function isUnknown(cell: string): boolean {
  return UNKNOWN.test(wordOf(cell))
}

/** `1` and `0` are answers only under a heading that asks a question. */
export function yesOrNo(cell: string, digits = true): Finding | undefined {
  const word = wordOf(cell)
  if (YES.test(word) || (digits && cell === '1')) return 'yes'
  if (NO.test(word) || (digits && cell === '0')) return 'no'
  return undefined
}

export function isIp(cell: string): boolean {
  return (
    IPV4.test(cell) || (/^[\da-f:.]+$/i.test(cell) && cell.includes(':') && URL.canParse(`http://[${cell}]`))
  )
}

export function looksLikeVersion(cell: string): boolean {
  return /^(v?\d+(\.\d+)+[\w.+~-]*|v\d+)$/i.test(cell) && !/\.(com|cn|net|org|local)$/i.test(cell)
}

/** With dots only a year of this century counts, and `2024.1.3` is left to be a version. */
export function looksLikeDate(cell: string): boolean {
  const day = cell.replace(TIME, '')
  const numeric =
    /^(\d{4}[-/年]\d\d?[-/月]\d\d?日?|\d\d?[-/]\d\d?[-/](\d\d){1,2}|20\d\d\.[01]\d\.\d\d|\d\d\.\d\d\.20\d\d)$/
  return (
    numeric.test(day) ||
    (MONTH.test(day) && /^[\s\d,./-]+$/.test(day.replace(MONTH, '')) && /\d{4}/.test(day))
  )
}

/** As `YYYY-MM-DD`. A date that could be read two ways is refused. */
export function readDate(cell: string, place: Phrase): string {
  const [first, second] = new Set(listDateReadings(cell.replace(TIME, '')).flatMap(calendarDay))
  if (first && !second) return first
  if (first) {
    throw badCell('ambiguous-date', place, {
      en: `the date "${cell}" could be ${first} or ${second}. Write it as YYYY-MM-DD.`,
      zh: `日期“${cell}”可能是 ${first}，也可能是 ${second}。请按 YYYY-MM-DD 填写。`,
    })
  }
  throw badCell('invalid-date', place, {
    en: `"${cell}" is not a date with a four-digit year. Write it as YYYY-MM-DD.`,
    zh: `“${cell}”不是带四位年份的有效日期。请按 YYYY-MM-DD 填写。`,
  })
}

/** Each way to take the text as year, month and day. */
function listDateReadings(text: string): string[][] {
  const compact = /^(\d{4})(\d\d)(\d\d)$/.exec(text)
  if (compact) return [compact.slice(1)]
  const numbers = text.match(/\d+/g) ?? []
  const name = MONTH.exec(text)?.[1]?.toLowerCase()
  if (name) {
    const [day = '', year = ''] = numbers.toSorted((a, b) => a.length - b.length)
    return numbers.length === 2 ? [[year, String(MONTHS.indexOf(name) + 1), day]] : []
  }
  const [a = '', b = '', c = ''] = numbers
  if (numbers.length !== 3 || !/^[\d\s./年月日号\p{Pd}]+$/u.test(text)) return []
  if (a.length === 4) return [[a, b, c]]
  return [
    [c, a, b],
    [c, b, a],
  ]
}

function calendarDay([year = '', month = '', day = '']: string[]): string[] {
  const iso = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`
  const time = new Date(`${iso}T00:00Z`)
  return /^(19|20)\d\d$/.test(year) && time.toJSON()?.startsWith(iso) ? [iso] : []
}

export function badCell(code: CodeOf<'invalid'>, place: Phrase, problem: Phrase): AppError {
  return new AppError(code, { en: `${place.en}: ${problem.en}`, zh: `${place.zh}：${problem.zh}` })
}

export function linePlace(line: number): Phrase {
  return { en: `Line ${line}`, zh: `第 ${line} 行` }
}
