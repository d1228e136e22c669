import { createReadStream, createWriteStream } from 'node:fs'
import { mkdtemp, readdir, realpath, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline as connect, type Duplex, Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { crc32, createGunzip } from 'node:zlib'
import { extract } from 'tar-stream'
import { type Entry, openPromise, type ZipFile } from 'yauzl'
import { decodeText } from '@/lib/base/decode-text'
import { AppError } from '@/lib/base/errors'
import { formatBytes } from '@/lib/base/limits'

export interface Place {
  name: string
  /** Found in a folder or an archive, where files of other kinds are to be expected. */
  isInside: boolean
}

export interface Content {
  /** The first bytes, to tell the format by. `bytes` starts with them again. */
  head: Buffer
  bytes: AsyncIterable<Buffer>
}

/** Must be read before the next is asked for. `content` is `null` for what was not opened. */
export type Unpacked = Place & ({ content: Content | null } | { error: unknown })

const HEAD_BYTES = 64 * 1024
const MAX_DEPTH = 5
const MAX_INNER_ZIP_BYTES = 4 * 1024 ** 3
const OFFICE_FILE = /\.(xlsx|docx|pptx|ods|odt)$/i

/** Every file at or below `path`, with archives opened. One that cannot be read does not stop the rest. */
export async function* unpack(
  path: string,
  place: Place,
  seen = new Set<string>(),
): AsyncGenerator<Unpacked> {
  try {
    const stats = await stat(path)
    if (stats.isDirectory()) yield* unpackFolder(path, place, seen)
    else if (!stats.isFile() && place.isInside) yield { ...place, content: null }
    else yield* unpackStream(createReadStream(path), place, 0, stats.isFile() ? path : null)
  } catch (error) {
    yield { ...place, error }
  }
}

async function* unpackFolder(path: string, place: Place, seen: Set<string>): AsyncGenerator<Unpacked> {
  // A link may lead back to a folder above it.
  const real = await realpath(path)
  if (seen.has(real)) return
  seen.add(real)
  for (const name of (await readdir(path)).sort()) {
    const child = { name: join(place.name, name), isInside: true }
    if (name === '.git') yield { ...child, content: null }
    else yield* unpack(join(path, name), child, seen)
  }
}

async function* unpackStream(
  stream: AsyncIterable<Buffer>,
  place: Place,
  depth: number,
  path: string | null = null,
): AsyncGenerator<Unpacked> {
  const iterator = stream[Symbol.asyncIterator]()
  try {
    if (depth > MAX_DEPTH) {
      throw new AppError('too-large', 'archive-too-deep', {
        en: `Archives are nested more than ${MAX_DEPTH} deep. Unpack this one first.`,
        zh: `压缩包嵌套超过 ${MAX_DEPTH} 层，请先解压。`,
      })
    }
    const content = await peek(iterator)
    const holds = (text: string, at = 0): boolean =>
      content.head.toString('latin1', at, at + text.length) === text
    if (holds('\x1f\x8b')) yield* unpackStream(through(content, createGunzip()), place, depth + 1)
    else if (holds('ustar', 257)) yield* unpackTar(content, place, depth + 1)
    else if (!holds('PK\x03\x04') || OFFICE_FILE.test(place.name)) yield { ...place, content }
    else yield* path ? unpackZip(path, place, depth + 1) : unpackInnerZip(content, place, depth + 1)
  } catch (error) {
    yield { ...place, error }
  } finally {
    await iterator.return?.()
  }
}

async function peek(iterator: AsyncIterator<Buffer>): Promise<Content> {
  const chunks: Buffer[] = []
  for (let size = 0; size < HEAD_BYTES; ) {
    const next = await iterator.next()
    if (next.done) break
    chunks.push(next.value)
    size += next.value.length
  }
  const head = Buffer.concat(chunks)
  async function* bytes(): AsyncGenerator<Buffer> {
    yield head
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value
  }
  return { head, bytes: bytes() }
}

/** An error on either side surfaces where the result is read. */
function through<T extends Pick<Duplex, 'write'>>({ bytes }: Content, transform: T): T {
  connect(Readable.from(bytes, { objectMode: false }), transform as unknown as Duplex, () => {})
  return transform
}

async function* unpackTar(content: Content, place: Place, depth: number): AsyncGenerator<Unpacked> {
  for await (const entry of through(content, extract())) {
    const chunks: AsyncIterator<Buffer> = entry[Symbol.asyncIterator]()
    // Without `return`, since closing an entry early would end the whole archive.
    const body = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) }
    if (entry.header.type === 'file') yield* unpackStream(body, inside(place, entry.header.name), depth)
    while (!(await chunks.next()).done);
  }
}

async function* unpackZip(path: string, place: Place, depth: number): AsyncGenerator<Unpacked> {
  // Names are only shown, never written to, so none is refused; Chinese Windows writes them in GBK.
  const zip = await openPromise(path, { autoClose: false, decodeStrings: false })
  try {
    for await (const entry of zip.eachEntry()) {
      const name = decodeText(entry.fileNameRaw)
      if (!/[/\\]$/.test(name)) yield* unpackStream(checkedBytes(zip, entry), inside(place, name), depth)
    }
  } finally {
    zip.close()
  }
}

async function* checkedBytes(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) {
    throw new AppError('invalid', 'encrypted-archive', {
      en: 'The archive has a password. Unpack it first.',
      zh: '压缩包设有密码，请先解压。',
    })
  }
  let checksum = 0
  for await (const chunk of await zip.openReadStreamPromise(entry)) {
    checksum = crc32(chunk, checksum)
    yield chunk
  }
  if (checksum !== entry.crc32) throw new Error('wrong checksum')
}

/** A zip is read from its end, so one inside another archive goes to disk first. */
async function* unpackInnerZip({ bytes }: Content, place: Place, depth: number): AsyncGenerator<Unpacked> {
  async function* limited(): AsyncGenerator<Buffer> {
    let size = 0
    for await (const chunk of bytes) {
      size += chunk.length
      if (size > MAX_INNER_ZIP_BYTES) {
        const limit = formatBytes(MAX_INNER_ZIP_BYTES)
        throw new AppError('too-large', 'archive-too-large', {
          en: `A zip inside an archive may be up to ${limit}. Unpack the outer one first.`,
          zh: `内层 zip 不得超过 ${limit}，请先解开外层压缩包。`,
        })
      }
      yield chunk
    }
  }
  const folder = await mkdtemp(join(tmpdir(), 'paicha-import-'))
  try {
    const path = join(folder, 'inner.zip')
    await pipeline(limited(), createWriteStream(path))
    yield* unpackZip(path, place, depth)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

function inside(archive: Place, name: string): Place {
  return { name: `${archive.name}/${name.replace(/^\.\//, '')}`, isInside: true }
}
