import { createReadStream, createWriteStream, readFileSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline as connect, type Duplex, Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { setImmediate as letOthersRun } from 'node:timers/promises'
import { createGunzip } from 'node:zlib'
import { extract } from 'tar-stream'
import { AppError } from '@/lib/base/errors'
import { formatBytes } from '@/lib/base/limits'
import { locate, type PlannedFile } from './plan'
import { zipEntries } from './read-zip'

export interface Place {
  name: string
  /** Found in a folder or an archive, where files of other kinds are to be expected. */
  isInside: boolean
  /** The number of the file, then of the entry in each archive within it. */
  position: number[]
}

export interface Content {
  /** The first bytes, to tell the format by. `bytes` starts with them again. */
  head: Buffer
  bytes: AsyncIterable<Buffer>
}

/** Must be read before the next is asked for. `content` is `null` for what was not opened. */
export type Unpacked = Place & ({ content: Content | null } | { error: unknown })

export interface Walk {
  /** What lies before this position is passed over, unopened. */
  from: number[]
  /** How much of the input has been read, from 0 to 1. */
  share: number
}

interface Layer {
  walk: Walk
  depth: number
  /** The part of the whole input that this is. */
  span: [number, number]
  /** How much more the outermost archive may unpack to. */
  allowance: { bytes: number }
}

const HEAD_BYTES = 64 * 1024
const MAX_DEPTH = 5
const MAX_INNER_ZIP_BYTES = 4 * 1024 ** 3
/** Real feeds shrink about 20 times. */
export const MAX_GROWTH = 200
const FREE_GROWTH_BYTES = 100 * 1024 ** 2
const OFFICE_FILE = /\.(xlsx|docx|pptx|ods|odt)$/i

/** Every file, with archives opened. One that cannot be read does not stop the rest. */
export async function* unpackFiles(files: PlannedFile[], walk: Walk): AsyncGenerator<Unpacked> {
  const total = files.reduce((sum, { size }) => sum + (size ?? 0), 0) || 1
  let done = 0
  for (const [index, file] of files.entries()) {
    const { path, name } = locate(file)
    const { entry, size, isIgnored, error } = file
    const place = { name, isInside: entry !== null, position: [index] }
    const span: Layer['span'] = [done / total, (done + (size ?? 0)) / total]
    done += size ?? 0
    if (await isDone(place, walk)) continue
    if (error || isIgnored) {
      yield error ? { ...place, error } : { ...place, content: null }
      continue
    }
    const allowance = { bytes: FREE_GROWTH_BYTES + MAX_GROWTH * (size ?? Number.POSITIVE_INFINITY) }
    const layer = { walk, depth: 0, span, allowance }
    yield* unpackStream(
      tracked(fileBytes(path, size), size, layer),
      place,
      layer,
      size === null ? null : path,
    )
  }
}

/** Small files are read without waiting, so this also gives the rest of the process a turn now and then. */
async function isDone({ position }: Place, { from }: Walk): Promise<boolean> {
  if ((position.at(-1) ?? 0) % 32 === 31) await letOthersRun()
  const at = position.findIndex((step, depth) => step !== from[depth])
  return (position[at] ?? 0) < (from[at] ?? 0)
}

async function* fileBytes(path: string, size: number | null): AsyncGenerator<Buffer> {
  if (size !== null && size <= HEAD_BYTES) yield readFileSync(path)
  else yield* createReadStream(path)
}

async function* tracked(
  chunks: AsyncIterable<Buffer>,
  size: number | null,
  layer: Layer,
): AsyncGenerator<Buffer> {
  let read = 0
  for await (const chunk of chunks) {
    read += chunk.length
    layer.walk.share = within(layer, size ? read / size : 0)
    yield chunk
  }
}

function within({ span: [from, to] }: Layer, share: number): number {
  return from + (to - from) * Math.min(share, 1)
}

function spend({ allowance }: Layer, bytes: number): void {
  allowance.bytes -= bytes
  if (allowance.bytes >= 0) return
  throw new AppError('archive-too-large', {
    en: `The archive unpacks to more than ${MAX_GROWTH} times its size, which no feed does. The rest was not read.`,
    zh: `压缩包解压后超过自身大小的 ${MAX_GROWTH} 倍，不像是正常的情报数据，其余内容未读取。`,
  })
}

async function* unpackStream(
  stream: AsyncIterable<Buffer>,
  place: Place,
  layer: Layer,
  path: string | null = null,
): AsyncGenerator<Unpacked> {
  const iterator = stream[Symbol.asyncIterator]()
  const inner = { ...layer, depth: layer.depth + 1 }
  try {
    if (layer.depth > MAX_DEPTH) {
      throw new AppError('archive-too-deep', {
        en: `Archives are nested more than ${MAX_DEPTH} deep. Unpack this one first.`,
        zh: `压缩包嵌套超过 ${MAX_DEPTH} 层，请先解压。`,
      })
    }
    const content = await peek(iterator)
    const holds = (text: string, at = 0): boolean =>
      content.head.toString('latin1', at, at + text.length) === text
    if (holds('\x1f\x8b')) yield* unpackStream(gunzipped(content, layer), place, inner)
    else if (holds('ustar', 257)) yield* unpackTar(content, place, inner)
    else if (!holds('PK\x03\x04') || isOfficeFile(place, content)) yield { ...place, content }
    else yield* path ? unpackZip(path, place, inner) : unpackInnerZip(content, place, inner)
  } catch (error) {
    yield { ...place, error }
  } finally {
    await iterator.return?.()
  }
}

/** Also by its first part, since web applications export workbooks under any name. */
function isOfficeFile({ name }: Place, { head }: Content): boolean {
  return (
    OFFICE_FILE.test(name) ||
    /^(\[Content_Types]|_rels\/|docProps\/|xl\/)/.test(head.toString('latin1', 30, 50))
  )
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

async function* gunzipped(content: Content, layer: Layer): AsyncGenerator<Buffer> {
  for await (const chunk of through(content, createGunzip({ chunkSize: HEAD_BYTES }))) {
    spend(layer, chunk.length)
    yield chunk
  }
}

async function* unpackTar(content: Content, place: Place, layer: Layer): AsyncGenerator<Unpacked> {
  let index = 0
  for await (const entry of through(content, extract())) {
    const chunks: AsyncIterator<Buffer> = entry[Symbol.asyncIterator]()
    // Without `return`, since closing an entry early would end the whole archive.
    const body = { [Symbol.asyncIterator]: () => ({ next: () => chunks.next() }) }
    const child = inside(place, entry.header.name, index++)
    if (entry.header.type === 'file' && !(await isDone(child, layer.walk)))
      yield* unpackStream(body, child, layer)
    while (!(await chunks.next()).done);
  }
}

async function* unpackZip(path: string, place: Place, layer: Layer): AsyncGenerator<Unpacked> {
  let index = 0
  for await (const { name, size, span, bytes } of zipEntries(path)) {
    // By the size that it declares, which it is not allowed to exceed.
    spend(layer, size)
    const child = inside(place, name, index++)
    if (await isDone(child, layer.walk)) continue
    const part: Layer = { ...layer, span: [within(layer, span[0]), within(layer, span[1])] }
    yield* unpackStream(tracked(bytes(), size, part), child, part)
    if (layer.allowance.bytes < 0) return
  }
}

/** A zip is read from its end, so one inside another archive goes to disk first. */
async function* unpackInnerZip({ bytes }: Content, place: Place, layer: Layer): AsyncGenerator<Unpacked> {
  async function* limited(): AsyncGenerator<Buffer> {
    let size = 0
    for await (const chunk of bytes) {
      size += chunk.length
      if (size > MAX_INNER_ZIP_BYTES) {
        const limit = formatBytes(MAX_INNER_ZIP_BYTES)
        throw new AppError('archive-too-large', {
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
    yield* unpackZip(path, place, layer)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

function inside(archive: Place, name: string, index: number): Place {
  return {
    name: `${archive.name}/${name.replace(/^\.\//, '')}`,
    isInside: true,
    position: [...archive.position, index],
  }
}
