import { AppError, messageOf } from './errors'
import { endOfString } from './json-size'

export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Only where a value can stand: a large file is full of digests that look like numbers. */
const MAYBE_HUGE = /(?:^|[[:,])\s*-?(?:\d{16}[\d.eE+-]*|[\d.]+[eE]\+?\d{3,})\s*(?:[,\]}]|$)/

/** As `JSON.parse`, but an integer past 2⁵³ becomes text: as a number, a 64-bit id would name another record. */
export function parseExactJson(text: string): unknown {
  if (!MAYBE_HUGE.test(text)) return JSON.parse(text)
  // First as it is, so that an error points into the text that was given.
  JSON.parse(text)
  return JSON.parse(quoteHugeNumbers(text))
}

/** Steps over strings, whose millions of digits would each be a match to keep. */
function quoteHugeNumbers(json: string): string {
  const tokens = /"|-?\d[\d.eE+-]*/g
  let [quoted, from] = ['', 0]
  for (let found = tokens.exec(json); found; found = tokens.exec(json)) {
    const [token] = found
    if (token === '"') tokens.lastIndex = endOfString(json, tokens.lastIndex)
    else if (isHugeInteger(token) || !Number.isFinite(Number(token))) {
      quoted += `${json.slice(from, found.index)}"${token}"`
      from = tokens.lastIndex
    }
  }
  return quoted + json.slice(from)
}

/** The digits of an integer that a number cannot hold. Wherever a number is asked for, they count as one. */
export function isHugeInteger(value: unknown): value is string {
  return typeof value === 'string' && /^-?\d+$/.test(value) && !Number.isSafeInteger(Number(value))
}

/** A number that a person typed, read as JSON's are. */
export function parseExactNumber(text: string): number | string {
  const digits = text.trim().replace(/^\+/, '')
  return isHugeInteger(digits) ? digits : Number(text)
}

const STRAY_TOKEN = /^Unexpected token '.'/su
/** V8 quotes the ten characters before a stray token, and up to ten from it on. */
const AROUND_TOKEN = /^Unexpected token '.', (\.{3})?"(.*)"(?:\.{3})? is not valid JSON$/su
const LONGEST_SEARCHED = 200_000

/** Parses JSON from a user. The error names `source`, the line, the column and the cause. */
export function parseJson(text: string, source: string): unknown {
  const body = text.replace(/^\uFEFF/, '')
  try {
    return parseExactJson(body)
  } catch (error) {
    const reason = messageOf(error)
    const offset = offsetOfFault(body, reason)
    const [line, column] = placeOf(body, offset)
    const known = !Number.isNaN(offset)
    const cause = STRAY_TOKEN.exec(reason)?.[0] ?? reason.replace(/ (in JSON )?at position.*/s, '')
    throw new AppError('invalid-json', {
      en: `${source} is not valid JSON${known ? ` (line ${line}, column ${column})` : ''}: ${cause}`,
      zh: `${source} 不是有效的 JSON${known ? `（第 ${line} 行第 ${column} 列）` : ''}：${cause}`,
    })
  }
}

function placeOf(body: string, offset: number): [line: number, column: number] {
  let [line, start] = [1, 0]
  for (let at = 0; at < offset; at++) {
    if (body.charCodeAt(at) !== 10) continue
    line++
    start = at + 1
  }
  return [line, offset - start + 1]
}

function offsetOfFault(body: string, reason: string): number {
  if (!STRAY_TOKEN.test(reason)) {
    return /end of JSON/.test(reason) ? body.length : Number(/position (\d+)/.exec(reason)?.[1])
  }
  if (body.length > LONGEST_SEARCHED) {
    const [, isCut, quoted = '\0'] = AROUND_TOKEN.exec(reason) ?? []
    if (!isCut) return offsetOfFault(body.slice(0, 100), reason)
    const at = body.indexOf(quoted)
    return at >= 0 && at === body.lastIndexOf(quoted) ? at + 10 : Number.NaN
  }
  // V8 gives no position for a stray token. The shortest start of the text that fails alike ends on it.
  let [sound, broken] = [0, body.length]
  while (broken - sound > 1) {
    const middle = Math.floor((sound + broken) / 2)
    if (hasStrayToken(body.slice(0, middle))) broken = middle
    else sound = middle
  }
  return sound
}

function hasStrayToken(text: string): boolean {
  try {
    JSON.parse(text)
    return false
  } catch (error) {
    return STRAY_TOKEN.test(messageOf(error))
  }
}

/** Deep equality of JSON values; the order of keys does not matter. */
export function jsonEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => jsonEqual(item, b[index]))
  }
  if (!isObject(a) || !isObject(b)) return false
  const keys = Object.keys(a)
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && jsonEqual(a[key], b[key]))
  )
}

/** The same text for equal values, whatever the order of their keys. */
export function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_key, each: unknown) =>
    isObject(each) ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
  )
}

/** `fallback` for a blank, and for anything but text. */
export function textOr(value: unknown, fallback: string): string {
  return typeof value === 'string' && value ? value : fallback
}
