import { createHash, randomBytes } from 'node:crypto'
import { rmSync } from 'node:fs'
import { link, lstat, open, rename } from 'node:fs/promises'
import path from 'node:path'
import { Writable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { pack } from 'tar-stream'
import { AppError, messageOf } from '@/lib/base/errors'
import { withCleanUp } from './clean-up'

/** A tar entry states its size first, so a stream of unknown length goes in as numbered pieces. */
const PIECE_BYTES = 1024 * 1024

export interface ArchiveWriter {
  addEntry(name: string, content: string | Buffer): Promise<void>
  /** Returns the content's SHA-256. */
  addPart(name: string, content: AsyncIterable<Buffer>): Promise<string>
}

/** Writes a .tar.gz that only its owner can read. It takes the name `file` once it is whole and on disk. */
export async function writeArchive<T>(
  file: string,
  overwrite: boolean,
  fill: (archive: ArchiveWriter) => Promise<T>,
): Promise<T> {
  await requireFree(file, overwrite)
  const draft = path.join(path.dirname(file), `.paicha-${randomBytes(6).toString('hex')}.partial`)
  const handle = await open(draft, 'wx', 0o600).catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'ENOENT' ? 'its folder does not exist' : messageOf(cause)
    throw new AppError('cannot-write', `${file} cannot be written: ${reason}.`, { cause })
  })
  return withCleanUp(
    () => rmSync(draft, { force: true }),
    async () => {
      const tar = pack()
      // Not a loop: leaving one on a full disk would be reported as "The operation was aborted".
      const disk = new Writable({
        write: (chunk: Buffer, _encoding, done) => handle.appendFile(chunk).then(() => done(), done),
      })
      const written = pipeline(tar, createGzip({ level: 1, chunkSize: PIECE_BYTES / 4 }), disk)
      let failure: unknown
      written.catch((error: unknown) => {
        failure = error
      })
      try {
        const result = await fill(writerOn(tar))
        tar.finalize()
        await written
        await handle.sync()
        await publish(draft, file, overwrite)
        return result
      } catch (error) {
        throw failure ?? error
      } finally {
        tar.destroy()
        await handle.close()
      }
    },
  )
}

function writerOn(tar: ReturnType<typeof pack>): ArchiveWriter {
  const addEntry: ArchiveWriter['addEntry'] = (name, content) =>
    new Promise((resolve, reject) => {
      tar
        .entry({ name, mode: 0o600 }, content, (error) => (error ? reject(error) : resolve()))
        .on('error', reject)
    })
  return {
    addEntry,
    async addPart(name, content) {
      const hash = createHash('sha256')
      let count = 0
      for await (const piece of piecesOf(content)) {
        hash.update(piece)
        await addEntry(`${name}/${String(count++).padStart(8, '0')}`, piece)
      }
      return hash.digest('hex')
    },
  }
}

async function* piecesOf(content: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const held: Buffer[] = []
  let size = 0
  for await (const chunk of content) {
    held.push(chunk)
    size += chunk.length
    if (size < PIECE_BYTES) continue
    yield Buffer.concat(held.splice(0))
    size = 0
  }
  if (size > 0) yield Buffer.concat(held)
}

async function requireFree(file: string, overwrite: boolean): Promise<void> {
  const found = await lstat(file).catch(() => null)
  if (found && !found.isFile()) {
    throw new AppError('cannot-write', `${file} is not an ordinary file. Name a file to write.`)
  }
  if (found && !overwrite) {
    throw new AppError('file-exists', `${file} exists. Choose another name, or add --overwrite.`)
  }
}

async function publish(draft: string, file: string, overwrite: boolean): Promise<void> {
  // A link never replaces a file that has appeared meanwhile, but not every file system has links.
  await link(draft, file).catch(async () => {
    await requireFree(file, overwrite)
    await rename(draft, file)
  })
}
