import { randomBytes } from 'node:crypto'
import { mkdir, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const HEARTBEAT_MS = 2_000
const ABANDONED_AFTER_MS = 60_000

/**
 * Runs `work` while no other process holds the folder `lock`. Node has no flock, so the lock is a
 * folder with one file, named after its holder. A rename onto it succeeds only while it is empty,
 * and removing a dead holder's file by name cannot evict the next holder.
 */
export async function withFolderLock<T>(lock: string, work: () => Promise<T>): Promise<T> {
  const holder = `${process.pid}-${randomBytes(6).toString('hex')}`
  while (!(await tryToTake(lock, holder))) {
    await evictDeadHolder(lock)
    await sleep(25)
  }
  const file = path.join(lock, holder)
  const heartbeat = setInterval(() => utimes(file, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS)
  try {
    return await work()
  } finally {
    clearInterval(heartbeat)
    await rm(file, { force: true })
  }
}

async function tryToTake(lock: string, holder: string): Promise<boolean> {
  const claim = `${lock}.${holder}`
  await mkdir(claim)
  await writeFile(path.join(claim, holder), '')
  try {
    await rename(claim, lock)
    return true
  } catch (error) {
    await rm(claim, { recursive: true })
    if (['ENOTEMPTY', 'EEXIST'].includes((error as NodeJS.ErrnoException).code ?? '')) return false
    throw error
  }
}

async function evictDeadHolder(lock: string): Promise<void> {
  for (const holder of await readdir(lock)) {
    const file = path.join(lock, holder)
    const touched = (await stat(file).catch(() => null))?.mtimeMs ?? Date.now()
    // The age covers a process id that was given out again, as after a reboot.
    if (!isAlive(Number.parseInt(holder, 10)) || Date.now() - touched > ABANDONED_AFTER_MS) {
      await rm(file, { force: true })
    }
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
