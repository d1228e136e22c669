import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { lchown, mkdir, symlink, utimes, writeFile } from 'node:fs/promises'
import { posix } from 'node:path'
import { log } from '@/lib/platform/config/log'
import { SANDBOX_USER } from '@/lib/platform/sandbox/python/folder'
import type { ReadPart } from './archive-reader'
import { withCleanUp } from './clean-up'
import { damaged, filePart, type SavedFile } from './manifest'
import { isFixedLevel, isWorkflowName, within, workflowsFolder } from './save-files'

/** Each entry must lie in a folder that was listed before it, so none is written through a link or outside. */
export function requireContained(files: SavedFile[]): void {
  const [folders, seen] = [new Set(['.']), new Set<string>()]
  for (const { type, path } of files) {
    const isPlain = isWorkflowName(path) && path.split('/').every((name) => !/^\.{0,2}$/.test(name))
    const fits = folders.has(posix.dirname(path)) && (type === 'folder' || !isFixedLevel(path))
    if (!isPlain || !fits || seen.has(path))
      throw damaged(`the path ${path} is not inside a workflow's folder`)
    seen.add(path)
    if (type === 'folder') folders.add(path)
  }
}

export function hasWorkflowFiles(): boolean {
  const root = workflowsFolder()
  const inside = (folder: string): string[] => namesIn(folder).map((name) => `${folder}/${name}`)
  return inside(root)
    .flatMap(inside)
    .some((folder) => readdirSync(folder).length > 0)
}

const STAGE_PREFIX = '.restore-'

export interface StagedFiles {
  unpack(files: SavedFile[], read: ReadPart): Promise<void>
  /** Puts them in place of the present folders. Each step adds its reverse to `undo`. */
  swapIn(undo: (() => void)[]): void
}

/** Staged inside the workflows' folder, which may be a file system of its own. */
export function withStagedFiles<T>(use: (staged: StagedFiles) => Promise<T>): Promise<T> {
  const root = workflowsFolder()
  mkdirSync(root, { recursive: true, mode: 0o700 })
  const stage = mkdtempSync(`${root}/${STAGE_PREFIX}`)
  const [incoming, outgoing] = [`${stage}/new`, `${stage}/old`]
  for (const folder of [incoming, outgoing]) mkdirSync(folder)

  function swapIn(undo: (() => void)[]): void {
    const moveAll = (from: string, to: string): void => {
      for (const name of namesIn(from)) {
        renameSync(`${from}/${name}`, `${to}/${name}`)
        undo.push(() => renameSync(`${to}/${name}`, `${from}/${name}`))
      }
    }
    moveAll(root, outgoing)
    moveAll(incoming, root)
  }
  return withCleanUp(
    () => remove(stage),
    async () => {
      const result = await use({ unpack: (files, read) => unpack(incoming, files, read), swapIn })
      // Left by restores that were killed. Until now, one might have held the only copy of the old files.
      for (const name of readdirSync(root)) if (name.startsWith(STAGE_PREFIX)) remove(`${root}/${name}`)
      return result
    },
  )
}

function remove(stage: string): void {
  try {
    rmSync(stage, { recursive: true, force: true })
  } catch (error) {
    log.warn('A folder is no longer needed, but could not be removed', { folder: stage, error })
  }
}

async function unpack(root: string, files: SavedFile[], read: ReadPart): Promise<void> {
  for (const [index, file] of files.entries()) {
    const place = within(root, file.path)
    if (file.type === 'folder') await mkdir(place, { mode: 0o700 })
    else if (file.type === 'link') await symlink(Buffer.from(file.target, 'latin1'), place)
    else {
      const mode = file.executable ? 0o700 : 0o600
      await writeFile(place, read(filePart(index), file.sha256), { flag: 'wx', mode, flush: true })
      await utimes(place, new Date(), new Date(file.modifiedMs))
    }
    // As in openFolder(): where this user is missing, so is the sandbox.
    if (process.getuid?.() === 0 && file.path.includes('/')) {
      await lchown(place, SANDBOX_USER, SANDBOX_USER).catch(() => {})
    }
  }
}

function namesIn(folder: string): string[] {
  if (!existsSync(folder)) return []
  const entries = readdirSync(folder, { withFileTypes: true })
  return entries.filter((each) => each.isDirectory() && isWorkflowName(each.name)).map(({ name }) => name)
}
