import { promisify } from 'node:util'
import { brotliDecompress, gunzip, inflate, inflateRaw } from 'node:zlib'
import { decodeText } from '@/lib/base/decode-text'
import { AppError, messageOf } from '@/lib/base/errors'
import { parseExactJson } from '@/lib/base/json'
import { formatBytes } from '@/lib/base/limits'
import { readUpTo } from '@/lib/base/read-up-to'

type Decompress = (bytes: Buffer, options: { maxOutputLength: number }) => Promise<Buffer>

const DECOMPRESSORS = new Map<string, Decompress>([
  ['gzip', promisify(gunzip)],
  ['x-gzip', promisify(gunzip)],
  ['br', promisify(brotliDecompress)],
  // Some servers leave out the zlib header.
  [
    'deflate',
    (bytes, options) => promisify(bytes.readUInt8() % 16 === 8 ? inflate : inflateRaw)(bytes, options),
  ],
])
const MOST_ENCODINGS = 3

/** Stops at `limit` bytes, both as they arrive and as they are decompressed. */
export async function readResponseBody(
  stream: AsyncIterable<Buffer>,
  encoding: string,
  limit: number,
): Promise<Buffer> {
  const received = await readUpTo(stream, limit)
  if (!received) throw tooLarge(limit)
  let bytes = received
  const codings = (encoding.toLowerCase().match(/[^\s,]+/g) ?? []).filter((name) => name !== 'identity')
  for (const coding of received.length > 0 ? codings.reverse() : []) {
    const decompress = DECOMPRESSORS.get(coding)
    if (!decompress || codings.length > MOST_ENCODINGS) throw unreadable(`Content-Encoding: ${encoding}`)
    bytes = await decompress(bytes, { maxOutputLength: limit }).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ERR_BUFFER_TOO_LARGE'
        ? tooLarge(limit)
        : unreadable(`${coding}: ${messageOf(error)}`)
    })
  }
  return bytes
}

export function bodyText(bytes: Buffer, contentType: string): string {
  return decodeText(bytes, /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1])
}

function tooLarge(limit: number): AppError {
  return new AppError('response-too-large', {
    en: `The response is over the limit of ${formatBytes(limit)}.`,
    zh: `响应超过 ${formatBytes(limit)} 的上限。`,
  })
}

function unreadable(cause: string): AppError {
  return new AppError('response-unreadable', {
    en: `The response cannot be decompressed (${cause}).`,
    zh: `无法解压响应（${cause}）。`,
  })
}

const MOST_LEVELS = 200

/** The parsed JSON, or else the text. */
export function responseValue(text: string): unknown {
  let value: unknown
  try {
    value = parseExactJson(text)
  } catch {
    return text
  }
  if (nestsDeeperThan(MOST_LEVELS, value)) {
    throw new AppError('too-deep', {
      en: `The response is nested deeper than the limit of ${MOST_LEVELS} levels.`,
      zh: `响应的嵌套超过 ${MOST_LEVELS} 层的上限。`,
    })
  }
  return value
}

function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  return levels === 0 || Object.values(value).some((each) => nestsDeeperThan(levels - 1, each))
}
