import { statfs } from 'node:fs/promises'
import { messageOf } from '@/lib/base/errors'
import { db } from './client'

/** Two of Postgres' log segments. Without room for the next one, it stops. */
export const LEAST_FREE_BYTES = 32 * 1024 * 1024

/** What an ordinary user can still write there. Null if the folder is missing, or its disk does not say. */
export async function freeBytes(folder: string): Promise<number | null> {
  const disk = await statfs(folder).catch(() => null)
  if (!disk || disk.blocks === 0) return null
  return disk.files > 0 && disk.ffree === 0 ? 0 : disk.bavail * disk.bsize
}

/** Postgres has no way to ask for its free space, so this has it write a temporary file of about 300 KB. */
export async function databaseHasRoom(): Promise<boolean> {
  try {
    await db().$queryRaw`
      SELECT count(*)::int FROM generate_series(1,
        (SELECT 20000 WHERE set_config('work_mem', '64kB', true) IS NOT NULL))`
    return true
  } catch (error) {
    if (/\b53100\b/.test(messageOf(error))) return false
    // The server's admin has limited temporary files, which says nothing of the disk.
    if (/\b53400\b/.test(messageOf(error))) return true
    throw error
  }
}
