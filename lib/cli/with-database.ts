import { constants } from 'node:os'
import { environment } from '@/lib/config/environment'
import { closeDb } from '@/lib/db/client'
import { attachEmbedded } from '@/lib/db/embedded/attach'
import { migrate } from '@/lib/db/migrations/migrate'
import { closeQueue } from '@/lib/db/queue'
import { installBuiltIns } from '@/lib/library/built-ins'
import { onStopRequest } from './stop-request'

/** Opens and migrates the database, points `db()` at it, and returns the function that closes it. */
export async function openDatabase(): Promise<() => Promise<void>> {
  const { home, databaseUrl } = environment()
  const embedded = databaseUrl ? null : await attachEmbedded(home)
  const url = embedded?.url ?? databaseUrl ?? ''
  process.env.DATABASE_URL = url

  async function close(): Promise<void> {
    try {
      await closeQueue()
      await closeDb()
    } finally {
      if (embedded) delete process.env.DATABASE_URL
      await embedded?.close()
    }
  }

  try {
    await migrate(url)
    await installBuiltIns()
  } catch (error) {
    await close()
    throw error
  }
  return close
}

/** Runs a command's `work` with the database open. An interrupted command closes it too. */
export async function withDatabase<T>(work: () => Promise<T>): Promise<T> {
  const opening = openDatabase()
  let closing: Promise<void> | undefined
  const close = (): Promise<void> => {
    closing ??= opening.then((closeDatabase) => closeDatabase())
    return closing
  }
  const stopListening = onStopRequest((signal) => {
    const exit = (): never => process.exit(128 + constants.signals[signal])
    close().then(exit, exit)
  })
  try {
    await opening
    return await work().finally(close)
  } finally {
    stopListening()
  }
}
