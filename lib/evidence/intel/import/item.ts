import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { formatBytes } from '@/lib/base/limits'
import type { KevCatalog } from '../sources/kev-catalog'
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

export function rowAt(record: number, line: number | null, read: () => Row | Item): Item {
  try {
    const row = read()
    return 'kind' in row ? row : { kind: 'row', row }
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

/** Cuts a stream before each match of `start`. */
export async function* splitBefore(
  chunks: AsyncIterable<string> | string[],
  start: RegExp,
  maxLength: number,
): AsyncGenerator<string> {
  const boundary = new RegExp(`(?=${start.source})`)
  let rest = ''
  for await (const chunk of chunks) {
    const parts = (rest + chunk).split(boundary)
    rest = parts.pop() ?? ''
    yield* parts
    if (rest.length > maxLength) throw recordTooLarge(maxLength)
  }
  yield rest
}

function recordTooLarge(maxLength: number): AppError {
  const limit = formatBytes(maxLength)
  return new AppError('value-too-large', {
    en: `A record is larger than ${limit}, the limit for this format. The rest was not read.`,
    zh: `单条记录超过该格式 ${limit} 的上限，其余内容未读取。`,
  })
}
