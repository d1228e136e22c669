import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { extract } from 'tar-stream'
import { damaged } from './manifest'

/** Only the manifest can come near this, with about a million files. */
const LARGEST_ENTRY = 256 * 1024 * 1024
const CHUNK_BYTES = 256 * 1024

export interface Entry {
  name: string
  bytes: Buffer
}

export async function* entriesOf(file: string): AsyncGenerator<Entry, void> {
  const tar = extract()
  // A failure of any of the three comes out of the loop below.
  pipeline(
    createReadStream(file, { highWaterMark: CHUNK_BYTES }),
    createGunzip({ chunkSize: CHUNK_BYTES }),
    tar,
    () => {},
  )
  for await (const entry of tar) {
    const { name, size = 0 } = entry.header
    if (size > LARGEST_ENTRY) throw new Error(`its entry ${name} is too large`)
    const chunks: Buffer[] = []
    for await (const chunk of entry) chunks.push(chunk)
    yield { name, bytes: Buffer.concat(chunks) }
  }
}

/** The table or file that an entry is a piece of, or null for an entry that stands alone. */
export function partOf({ name }: Entry): string | null {
  return /^(.+)\/\d+$/.exec(name)?.[1] ?? null
}

export type ReadPart = (name: string, sha256: string) => AsyncGenerator<Buffer>

/** Lends `use` a way to read the parts, in the order in which they were written. */
export async function withParts<T>(file: string, use: (read: ReadPart) => Promise<T>): Promise<T> {
  const entries = entriesOf(file)
  try {
    let next = await entries.next()
    while (!next.done && partOf(next.value) === null) next = await entries.next()
    return await use(async function* (name, sha256) {
      const hash = createHash('sha256')
      for (; !next.done && partOf(next.value) === name; next = await entries.next()) {
        hash.update(next.value.bytes)
        yield next.value.bytes
      }
      if (hash.digest('hex') !== sha256)
        throw damaged(`${name} is out of place, or changed while it was read`)
    })
  } finally {
    await entries.return()
  }
}
