import { messageOf } from '@/lib/base/errors'
import { db } from './client'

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
