import { decodeText } from '@/lib/base/decode-text'
import { LIMITS } from '@/lib/base/limits'
import { isOldOfficeFile } from '@/lib/base/tables/read-file'
import { decodeChunks, findEncoding } from '@/lib/evidence/intel/import/decode'
import type { Content } from '@/lib/evidence/intel/import/unpack'
import { combinedReader } from './formats/combined'
import { jsonLinesReader } from './formats/json-lines'
import { readTable, startsAsTable } from './formats/table'
import { w3cReader } from './formats/w3c'
import { type LogRecord, unreadLine } from './record'
import { explainUnread, findOtherKind, notALog } from './refusals'
import { createTimeReader } from './times'

/** After this many lines with no record among them, the file is something else. */
const MAX_STRAYS = 1_000

/** Hands over each record of one unpacked file. Throws, having handed over none, if it is no log. */
export async function readLog(
  content: Content,
  timeZone: string,
  take: (record: LogRecord) => void,
): Promise<void> {
  const otherKind = findOtherKind(content.head)
  if (otherKind) throw notALog(otherKind)
  const [encoding, readTime] = [findEncoding(content.head), createTimeReader(timeZone)]
  const head = decodeText(content.head, encoding)
  // Held back until a record shows that this is a log.
  let strays: LogRecord[] | null = []
  const refuse = ([first]: LogRecord[], line = first?.text ?? ''): Error => notALog(explainUnread(line))
  let firstLine: string | undefined

  function admit(record: LogRecord): void {
    if (strays && record.time === null) {
      if (strays.push(record) > MAX_STRAYS) throw refuse(strays, firstLine)
      return
    }
    strays?.forEach(take)
    strays = null
    take(record)
  }

  const isWorkbook =
    head.startsWith('PK\x03\x04') || isOldOfficeFile(content.head) || /^\s*<[?!a-z]/i.test(head)
  if (isWorkbook || startsAsTable(head)) await readTable(content, readTime, admit)
  else {
    // Each line is read by itself, so that logs which were joined end to end are read too.
    const readers = [jsonLinesReader(readTime), combinedReader(readTime), w3cReader()]
    // So is its encoding: a server logs the bytes that each client sent.
    const isWide = encoding.startsWith('utf-16')
    await eachLine(decodeChunks(content, isWide ? encoding : 'latin1'), (raw, isWhole) => {
      const line =
        isWide || Buffer.byteLength(raw) === raw.length ? raw : decodeText(Buffer.from(raw, 'latin1'))
      if (!line.trim()) return
      let read: LogRecord | 'note' | null = null
      for (const reader of readers) read ??= isWhole ? reader(line) : null
      if (read === 'note') return
      firstLine ??= line
      admit(read ?? unreadLine(line))
    })
  }
  if (strays?.length) throw refuse(strays, firstLine)
}

/** Without empty lines. Of one that is too long only the start is kept, so that memory stays bounded. */
export async function eachLine(
  chunks: AsyncIterable<string> | string[],
  take: (line: string, isWhole: boolean) => void,
): Promise<void> {
  const most = LIMITS.logLineCharacters
  const give = (line: string): void => {
    if (line) take(line.slice(0, most), line.length <= most)
  }
  let rest = ''
  try {
    for await (const chunk of chunks) {
      // A log that was truncated while its server wrote on starts with zeros.
      const text = chunk.includes('\0\0') ? chunk.replace(/\0+/g, '') : chunk
      const lines = text.includes('\r') ? text.split(/[\r\n]/) : text.split('\n')
      lines[0] = rest.length > most ? rest : rest + lines[0]
      rest = lines.pop() ?? ''
      lines.forEach(give)
    }
  } finally {
    give(rest)
  }
}
