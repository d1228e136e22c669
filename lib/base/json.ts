import { AppError, messageOf } from './errors'

export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Parses JSON from a user. The error names `source`, the line, the column and the cause. */
export function parseJson(text: string, source: string): unknown {
  const body = text.replace(/^\uFEFF/, '')
  try {
    return JSON.parse(body)
  } catch (error) {
    const reason = messageOf(error)
    const offset = /end of JSON/.test(reason) ? body.length : Number(/position (\d+)/.exec(reason)?.[1])
    const lines = body.slice(0, offset).split('\n')
    const [line, column] = [lines.length, (lines.at(-1)?.length ?? 0) + 1]
    const known = !Number.isNaN(offset)
    const cause = reason.replace(/ (in JSON )?at position.*/s, '')
    throw new AppError('malformed', 'invalid-json', {
      en: `${source} is not valid JSON${known ? ` (line ${line}, column ${column})` : ''}: ${cause}`,
      zh: `${source} 不是有效的 JSON${known ? `（第 ${line} 行第 ${column} 列）` : ''}：${cause}`,
    })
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
