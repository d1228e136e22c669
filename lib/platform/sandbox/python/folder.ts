import { createHash } from 'node:crypto'
import { chown, lstat, mkdir, opendir } from 'node:fs/promises'
import { environment, prepareHome } from '@/lib/platform/config/environment'
import { CODE_LIMITS } from '../limits'

/** Code can write inside `home` and `temporary`, but not to `root`, so it cannot replace them. */
export interface Folder {
  root: string
  home: string
  temporary: string
}

/** Who code runs as when the server is root. Not `nobody`, who owns the embedded database. */
export const SANDBOX_USER = 65533

export function workflowFolder(workflowId: string): string {
  const plain = /^[\w-]{1,100}$/.test(workflowId)
  const name = plain ? workflowId : `@${createHash('sha256').update(workflowId).digest('hex').slice(0, 32)}`
  return `${environment().home}/workflows/${name}`
}

export async function openWorkflowFolder(workflowId: string): Promise<Folder> {
  prepareHome(environment().home)
  return openFolder(workflowFolder(workflowId))
}

export async function openFolder(root: string): Promise<Folder> {
  const folder = { root, home: `${root}/home`, temporary: `${root}/tmp` }
  for (const part of [folder.home, folder.temporary]) {
    await mkdir(part, { recursive: true, mode: 0o700 })
    // In a container that lacks this user it fails, and so does the sandbox, which says why.
    if (process.getuid?.() === 0) await chown(part, SANDBOX_USER, SANDBOX_USER).catch(() => {})
  }
  return folder
}

/** The space that the folder takes. Infinite with too many files, or with a part that cannot be read. */
export async function folderBytes({ home, temporary }: Folder): Promise<number> {
  // Bytes, since a name need not be UTF-8.
  const pending = [home, temporary].map((part) => Buffer.from(part))
  let [bytes, entries] = [0, 0]
  try {
    for (let parent = pending.pop(); parent; parent = pending.pop()) {
      const files: Buffer<ArrayBuffer>[] = []
      const listing = await opendir(parent, { encoding: 'latin1', bufferSize: 512 }).catch(unlessGone)
      for await (const { name } of listing ?? []) {
        if (++entries > CODE_LIMITS.folderEntries) return Number.POSITIVE_INFINITY
        files.push(Buffer.concat([parent, Buffer.from(`/${name}`, 'latin1')]))
      }
      const measure = async (file: Buffer<ArrayBuffer>): Promise<void> => {
        const found = await lstat(file).catch(unlessGone)
        bytes += (found?.blocks ?? 0) * 512
        if (found?.isDirectory()) pending.push(file)
      }
      while (files.length > 0) await Promise.all(files.splice(-64).map(measure))
    }
    return bytes
  } catch {
    return Number.POSITIVE_INFINITY
  }
}

function unlessGone(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null
  throw error
}
