import { constants } from 'node:fs'
import { type FileHandle, lstat, open, readdir, readlink, realpath } from 'node:fs/promises'
import { messageOf } from '@/lib/base/errors'
import { environment } from '@/lib/platform/config/environment'
import type { ArchiveWriter } from './archive-writer'
import { filePart, type SavedFile } from './manifest'

/** What Python nodes have written. It is all that the data folder holds besides the key and Postgres. */
export function workflowsFolder(): string {
  return `${environment().home}/workflows`
}

/** `path` has one character for each byte, as in the manifest. */
export function within(root: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')])
}

/** The server's own levels, `ID` and `ID/home`, which code cannot replace. */
export function isFixedLevel(path: string): boolean {
  return path.split('/').length <= 2
}

export function isWorkflowName(name: string): boolean {
  return !name.startsWith('.')
}

/** What cannot be read is named in `skipped`: one workflow's code must not be able to stop all backups. */
export async function saveFiles(archive: ArchiveWriter): Promise<{ files: SavedFile[]; skipped: string[] }> {
  const [files, skipped]: [SavedFile[], string[]] = [[], []]
  const root = await realpath(workflowsFolder()).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return null
    throw error
  })
  if (root === null) return { files, skipped }

  const pending = (await readdir(root, 'latin1')).filter(isWorkflowName)
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const place = within(root, path)
    const found = await look(place, path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') skipped.push(`${place}: ${messageOf(error)}`)
      return null
    })
    if (found?.type === 'folder') {
      files.push({ type: 'folder', path })
      for (const name of found.names) pending.push(`${path}/${name}`)
    } else if (found?.type === 'link') {
      files.push({ type: 'link', path, target: found.target })
    } else if (found?.type === 'file') {
      const { handle, ...facts } = found
      const sha256 = await archive.addPart(filePart(files.length), handle.createReadStream())
      files.push({ ...facts, path, sha256 })
    }
  }
  return { files, skipped }
}

type Found =
  | { type: 'folder'; names: string[] }
  | { type: 'link'; target: string }
  | { type: 'file'; handle: FileHandle; executable: boolean; modifiedMs: number }

async function look(place: Buffer, path: string): Promise<Found> {
  const stats = await lstat(place)
  if (stats.isDirectory()) return { type: 'folder', names: await readdir(place, 'latin1') }
  if (isFixedLevel(path)) throw new Error('not a folder')
  if (stats.isSymbolicLink()) return { type: 'link', target: await readlink(place, 'latin1') }
  if (!stats.isFile()) throw new Error('not a file, folder or link')
  const handle = await open(place, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  // Running code may have swapped a folder on the way for a link that leads out of its sandbox.
  const opened = await readlink(`/proc/self/fd/${handle.fd}`, 'buffer').catch(() => place)
  if (!opened.equals(place)) {
    await handle.close()
    throw new Error('moved while it was read')
  }
  return { type: 'file', handle, executable: (stats.mode & 0o100) !== 0, modifiedMs: stats.mtimeMs }
}
