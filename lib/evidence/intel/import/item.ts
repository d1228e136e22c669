import { isAppError, messageOf } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import type { KevCatalog } from '../kev/read-catalog'
import type { Row } from '../store'

export type Item =
  | { kind: 'row'; row: Row }
  | { kind: 'kev'; catalog: KevCatalog }
  /** A list in a known format. It may hold nothing and still be valid. */
  | { kind: 'list' }
  | { kind: 'problem' | 'skipped'; phrase: Phrase }

/** The file turned out to be in none of the formats. */
export type Foreign = { kind: 'foreign'; damage?: Item }

export function problemAt(record: number, line: number | null, { en, zh }: Phrase): Item {
  const phrase = {
    en: `Record ${record}${line ? `, from line ${line}` : ''}: ${en}`,
    zh: `第 ${record} 条记录${line ? `（自第 ${line} 行起）` : ''}：${zh}`,
  }
  return { kind: 'problem', phrase }
}

export function rowAt(record: number, line: number | null, read: () => Row): Item {
  try {
    return { kind: 'row', row: read() }
  } catch (error) {
    return problemAt(record, line, causeOf(error))
  }
}

export function causeOf(error: unknown): Phrase {
  if (isAppError(error)) return error.phrase
  const cause = messageOf(error)
  return error instanceof Error && 'syscall' in error
    ? { en: `The file could not be read: ${cause}`, zh: `无法读取文件：${cause}` }
    : { en: `The file is damaged or cut off: ${cause}`, zh: `文件已损坏或不完整：${cause}` }
}
