import { buffer as gather } from 'node:stream/consumers'
import { crc32 } from 'node:zlib'
import { type Entry, fromBufferPromise } from 'yauzl'
import { decodeText } from '@/lib/base/decode-text'
import { isAppError } from '@/lib/base/errors'
import { damaged, encrypted, NOTICE_LIMITS, unpacksTooLarge } from './refusals'

export interface ZipEntry {
  name: string
  size: number
  read(): Promise<Buffer>
}

/** What may still be unpacked from one notice, however its files are nested. */
export interface Room {
  bytes: number
}

/** The files of a zip, without its folders. Reading one stops as soon as it outgrows the size that it declared. */
export async function openZip(bytes: Buffer, room: Room): Promise<ZipEntry[]> {
  const zip = await orDamaged(() => fromBufferPromise(bytes, { decodeStrings: false }))
  if (zip.entryCount > NOTICE_LIMITS.parts) throw unpacksTooLarge()

  async function read(entry: Entry): Promise<Buffer> {
    if (entry.isEncrypted()) throw encrypted()
    if (entry.uncompressedSize > room.bytes) throw unpacksTooLarge()
    room.bytes -= entry.uncompressedSize
    const content = await gather(await zip.openReadStreamPromise(entry))
    if (crc32(content) !== entry.crc32) throw new Error('Wrong checksum')
    return content
  }

  const entries: ZipEntry[] = []
  await orDamaged(async () => {
    for await (const entry of zip.eachEntry()) {
      // Chinese Windows writes the names in GBK, and does not say so.
      const name = decodeText(entry.fileNameRaw).replaceAll('\\', '/')
      if (name.endsWith('/')) continue
      entries.push({ name, size: entry.uncompressedSize, read: () => orDamaged(() => read(entry)) })
    }
  })
  return entries
}

function orDamaged<Value>(work: () => Promise<Value>): Promise<Value> {
  return work().catch((cause: unknown) => {
    throw isAppError(cause)
      ? cause
      : damaged({ en: 'zip, DOCX, OFD or xlsx', zh: ' zip、DOCX、OFD 或 xlsx ' }, cause)
  })
}
