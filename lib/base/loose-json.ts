import { isObject, type JsonObject } from './json'

// Publishers stray from their schemas, so each member is read alone and an odd one costs only itself.

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {}
}

export function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value
  return value === undefined || value === null ? [] : [value]
}

export function objectsOf(value: unknown): JsonObject[] {
  return listOf(value).filter(isObject)
}

export function textOf(value: unknown): string | null {
  return typeof value === 'string' && value.trim() !== '' ? value.trim() : null
}

/** An ISO time. One without a zone is UTC, as the CVE schema says, and not the server's local time. */
export function timeOf(value: unknown): string | null {
  const match = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/.exec(
    textOf(value) ?? '',
  )
  const time = match && new Date(`${match[1]}T${match[2] ?? '00:00'}${match[3] ?? 'Z'}`)
  return time && time.getUTCFullYear() >= 1970 ? time.toISOString() : null
}

export function distinct<T>(items: T[]): T[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()]
}

/** A number from 0 to `most`, which may be written as text. Nothing else becomes 0. */
export function numberUpTo(most: number, value: unknown): number | null {
  const number = typeof value === 'number' ? value : Number(textOf(value) ?? Number.NaN)
  return number >= 0 && number <= most ? number : null
}

export function textsOf(value: unknown): string[] {
  return listOf(value).flatMap((each) => textOf(each) ?? [])
}

export function linksOf(value: unknown): string[] {
  return textsOf(value).filter((url) => /^https?:\/\//i.test(url) && URL.canParse(url))
}
