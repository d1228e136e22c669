import { statfs } from 'node:fs/promises'

/** Two of Postgres' log segments. Without room for the next one, it stops. */
export const LEAST_FREE_BYTES = 32 * 1024 * 1024

/** What an ordinary user can still write there. Null if the folder is missing, or its disk does not say. */
export async function freeBytes(folder: string): Promise<number | null> {
  const disk = await statfs(folder).catch(() => null)
  if (!disk || disk.blocks === 0) return null
  return disk.files > 0 && disk.ffree === 0 ? 0 : disk.bavail * disk.bsize
}
