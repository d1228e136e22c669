import { crc32 } from 'node:zlib'
import { type Entry, fromBufferPromise } from 'yauzl'
import { AppError, isAppError, messageOf } from '../errors'
import { formatBytes } from '../limits'
import { type Consumers, damaged, type XmlElement, xmlReader } from '../xml'

const MAX_UNPACKED_BYTES = 400 * 1024 ** 2
const MAX_PARTS = 10_000
/** Real sheets shrink about twentyfold. Small parts are let through whatever their ratio. */
const BOMB = { ratio: 200, bytes: 8 * 1024 ** 2 }

export interface Parts {
  has(name: string): boolean
  read(name: string, consumers?: Consumers): Promise<XmlElement>
}

/** The XML files inside a workbook. The zip reader holds each to the size that it declares. */
export async function openParts(buffer: Buffer): Promise<Parts> {
  const entries = new Map<string, Entry>()
  const zip = await orDamaged(async () => {
    const opened = await fromBufferPromise(buffer)
    if (opened.entryCount > MAX_PARTS) throw unpacksTooLarge()
    for await (const entry of opened.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry)
    return opened
  })
  let unpacked = 0

  async function read(name: string, consumers?: Consumers): Promise<XmlElement> {
    const entry = entries.get(name.toLowerCase())
    if (!entry) throw damaged(`${name} is missing`)
    const size = entry.uncompressedSize
    unpacked += size
    const isBomb = size > BOMB.bytes && size > entry.compressedSize * BOMB.ratio
    if (isBomb || unpacked > MAX_UNPACKED_BYTES) throw unpacksTooLarge()
    const [reader, decoder] = [xmlReader(consumers), new TextDecoder()]
    let checksum = 0
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum)
      reader.write(decoder.decode(chunk, { stream: true }))
    }
    if (checksum !== entry.crc32) throw damaged(`wrong checksum of ${name}`)
    return reader.end()
  }

  return {
    has: (name) => entries.has(name.toLowerCase()),
    read: (name, consumers) => orDamaged(() => read(name, consumers)),
  }
}

function orDamaged<Value>(work: () => Promise<Value>): Promise<Value> {
  return work().catch((error: unknown) => {
    throw isAppError(error) ? error : damaged(messageOf(error).replace(/\. .*/s, ''))
  })
}

function unpacksTooLarge(): AppError {
  const limit = formatBytes(MAX_UNPACKED_BYTES)
  return new AppError('archive-too-large', {
    en: `A workbook may unpack to ${limit}, ${BOMB.ratio} times its size and ${MAX_PARTS} parts, and this one exceeds that. Save the sheet as CSV.`,
    zh: `工作簿解压后不得超过 ${limit}、原大小的 ${BOMB.ratio} 倍或 ${MAX_PARTS} 个部件，该文件已超出。请将工作表另存为 CSV。`,
  })
}
