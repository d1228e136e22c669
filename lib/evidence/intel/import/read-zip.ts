import { closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { crc32, inflateRawSync } from 'node:zlib'
import { type Entry, fromRandomAccessReaderPromise, RandomAccessReader, type ZipFile } from 'yauzl'
import { decodeText } from '@/lib/base/decode-text'
import { AppError } from '@/lib/base/errors'

export interface ZipEntry {
  name: string
  /** Unpacked. */
  size: number
  /** Where it lies in the archive, from 0 to 1. */
  span: [number, number]
  bytes(): AsyncGenerator<Buffer>
}

/** Up to this size a file is read in one go. Setting up streams takes many times longer than reading a record. */
const SMALL_FILE_BYTES = 1024 * 1024
const [STORED, DEFLATED] = [0, 8]

/** Reads at once, where yauzl's own reader would make three trips to the thread pool for each entry. */
class DirectReader extends RandomAccessReader {
  constructor(
    private readonly path: string,
    private readonly fd: number,
  ) {
    super()
  }

  override _readStreamForRange(start: number, end: number): Readable {
    return createReadStream(this.path, { start, end: end - 1 })
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    at: number,
    done: (error: Error | null, read?: number) => void,
  ): void {
    Promise.resolve()
      .then(() => readSync(this.fd, buffer, offset, length, at))
      .then((read) => done(null, read), done)
  }
}

export async function* zipEntries(path: string): AsyncGenerator<ZipEntry> {
  const fd = openSync(path, 'r')
  try {
    const { size } = fstatSync(fd)
    // Names are only shown, never written to, so none is refused; Chinese Windows writes them in GBK.
    const options = { autoClose: false, decodeStrings: false }
    const zip = await fromRandomAccessReaderPromise(new DirectReader(path, fd), size, options)
    for await (const entry of zip.eachEntry()) {
      const [name, start] = [decodeText(entry.fileNameRaw), entry.relativeOffsetOfLocalHeader]
      if (/[/\\]$/.test(name)) continue
      const span: ZipEntry['span'] = [start / size, (start + entry.compressedSize) / size]
      yield { name, size: entry.uncompressedSize, span, bytes: () => checkedBytes(zip, fd, entry) }
    }
  } finally {
    closeSync(fd)
  }
}

async function* checkedBytes(zip: ZipFile, fd: number, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) {
    throw new AppError('encrypted-archive', {
      en: 'The archive has a password. Unpack it first.',
      zh: '压缩包设有密码，请先解压。',
    })
  }
  const isSmall =
    Math.max(entry.compressedSize, entry.uncompressedSize) <= SMALL_FILE_BYTES &&
    [STORED, DEFLATED].includes(entry.compressionMethod)
  const chunks = isSmall ? [await wholeEntry(zip, fd, entry)] : await zip.openReadStreamPromise(entry)
  let checksum = 0
  // One chunk behind, so that a small file is checked before any of it is used.
  let held: Buffer | undefined
  for await (const chunk of chunks) {
    if (held) yield held
    checksum = crc32(chunk, checksum)
    held = chunk
  }
  if (checksum !== entry.crc32) throw new Error('wrong checksum')
  if (held) yield held
}

async function wholeEntry(zip: ZipFile, fd: number, entry: Entry): Promise<Buffer> {
  const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true })
  const packed = Buffer.alloc(entry.compressedSize)
  readSync(fd, packed, 0, packed.length, fileDataStart)
  if (entry.compressionMethod === STORED || packed.length === 0) return packed
  return inflateRawSync(packed, { maxOutputLength: entry.uncompressedSize + 1 })
}
