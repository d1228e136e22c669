import { readdir, readFile, stat } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { AppError } from '@/lib/base/errors'
import { folderLimit, memoryLimit, processLimit } from '../errors'
import { CODE_LIMITS } from '../limits'
import { type Folder, folderBytes } from './folder'

export interface Watched {
  /** The sandbox's first process, as the server sees it. Null without a sandbox. */
  pid: number | null
  folder: Folder
  memoryBytes: number
  folderBytes: number
  /** It may be past the limit already, and then the code gets the chance to delete. */
  folderWasFull: boolean
  startedAt: number
}

const PAUSE_MS = 100
const CLEAN_UP_MS = 5000

/** The kernel limits one process and one file. This limits their sums, until `signal` aborts. */
export function watch(watched: Watched, signal: AbortSignal, stop: (error: AppError) => void): void {
  for (const check of [checkProcesses, checkFolder]) {
    const repeat = async (): Promise<void> => {
      for (;;) {
        await sleep(PAUSE_MS, undefined, { signal })
        const error = await check(watched)
        if (error) return stop(error)
      }
    }
    // Only the pause rejects.
    repeat().catch(() => {})
  }
}

async function checkProcesses({ pid, memoryBytes }: Watched): Promise<AppError | null> {
  const processes = await processesOf(pid)
  const statuses = await readEach(processes, 'status')
  // One of them is bubblewrap's.
  if (sum(statuses, 'Threads') - 1 >= CODE_LIMITS.pythonTasks) return processLimit()
  if ((sum(statuses, 'RssAnon') + sum(statuses, 'RssShmem')) * 1024 <= memoryBytes) return null
  // Dearer to read, but counts once what forked processes share.
  const shares = await readEach(processes, 'smaps_rollup')
  const kilobytes = shares.map((text, at) => sum([text], 'Pss') || sum([statuses[at] ?? ''], 'VmRSS'))
  return kilobytes.reduce((a, b) => a + b, 0) * 1024 > memoryBytes ? memoryLimit(memoryBytes) : null
}

async function checkFolder(watched: Watched): Promise<AppError | null> {
  if (watched.folderWasFull && performance.now() < watched.startedAt + CLEAN_UP_MS) return null
  const bytes = (await folderBytes(watched.folder)) + (await deletedBytes(watched.pid))
  return bytes > watched.folderBytes ? folderLimit(watched.folderBytes) : null
}

/** A deleted file takes space for as long as it is open. */
async function deletedBytes(pid: number | null): Promise<number> {
  const sizes = new Map<number, number>()
  for (const each of await processesOf(pid)) {
    const descriptors = await readdir(`${each}/fd`).catch(() => [])
    const files = await Promise.all(descriptors.map((name) => stat(`${each}/fd/${name}`).catch(() => null)))
    for (const file of files) if (file?.isFile() && file.nlink === 0) sizes.set(file.ino, file.blocks * 512)
  }
  return [...sizes.values()].reduce((a, b) => a + b, 0)
}

/** The sandbox's own /proc lists exactly its processes. */
async function processesOf(pid: number | null): Promise<string[]> {
  if (!pid) return []
  const proc = `/proc/${pid}/root/proc`
  const names = await readdir(proc).catch(() => [])
  return names.filter((name) => /^\d+$/.test(name)).map((name) => `${proc}/${name}`)
}

function readEach(processes: string[], file: string): Promise<string[]> {
  return Promise.all(processes.map((each) => readFile(`${each}/${file}`, 'utf8').catch(() => '')))
}

function sum(texts: string[], field: string): number {
  const pattern = new RegExp(`^${field}:\\s*(\\d+)`, 'm')
  return texts.reduce((total, text) => total + Number(pattern.exec(text)?.[1] ?? 0), 0)
}
