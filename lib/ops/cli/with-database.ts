import { constants } from 'node:os'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { markInUse } from '@/lib/ops/backup/in-use'
import { installPlugins } from '@/lib/ops/plugins'
import { environment } from '@/lib/platform/config/environment'
import { closeDb, databaseUrl } from '@/lib/platform/db/client'
import { attachEmbedded } from '@/lib/platform/db/embedded/attach'
import { migrate } from '@/lib/platform/db/migrations/migrate'
import { closeQueue } from '@/lib/platform/db/queue'
import { scratchDatabase, scratchServer } from '@/lib/platform/db/scratch'
import { onStopRequest } from './stop-request'

/** Opens and migrates the database, points `db()` at it, and returns the function that closes it. */
export async function openDatabase(): Promise<() => Promise<void>> {
  installPlugins()
  const detach = await attachDatabase()
  let release: (() => Promise<void>) | undefined

  async function close(): Promise<void> {
    try {
      await closeQueue()
      await closeDb()
    } finally {
      await release?.()
      await detach()
    }
  }

  try {
    release = await markInUse(databaseUrl())
    await migrate(databaseUrl())
    await installBuiltIns()
  } catch (error) {
    await close()
    throw error
  }
  return close
}

/** Makes `DATABASE_URL` name a running server, and returns the function that lets go of it. */
async function attachDatabase(): Promise<() => Promise<void>> {
  const settings = environment()
  if (settings.databaseUrl) return async () => {}
  const embedded = await attachEmbedded(settings.home)
  process.env.DATABASE_URL = embedded.url
  return async () => {
    delete process.env.DATABASE_URL
    await embedded.close()
  }
}

/** Runs a command's `work` with the database open. An interrupted command closes it too. */
export function withDatabase<T>(work: () => Promise<T>): Promise<T> {
  return whileOpen(openDatabase(), work)
}

/** The same with the database left as it is, for backing it up or restoring over it. */
export function withUnmigratedDatabase<T>(work: () => Promise<T>): Promise<T> {
  return whileOpen(attachDatabase(), work)
}

/** The same with a new, empty database, which is dropped afterwards. */
export function withScratchDatabase<T>(work: () => Promise<T>): Promise<T> {
  return whileOpen(openScratchDatabase(), work)
}

async function openScratchDatabase(): Promise<() => Promise<void>> {
  const real = process.env.DATABASE_URL
  const server = await scratchServer()
  const opened = [server.close]
  async function close(): Promise<void> {
    for (const each of opened.toReversed()) await each()
    if (real) process.env.DATABASE_URL = real
    else delete process.env.DATABASE_URL
  }
  try {
    const scratch = await scratchDatabase(server.url)
    opened.push(scratch.close)
    process.env.DATABASE_URL = scratch.url
    opened.push(await openDatabase())
  } catch (error) {
    await close()
    throw error
  }
  return close
}

async function whileOpen<T>(opening: Promise<() => Promise<void>>, work: () => Promise<T>): Promise<T> {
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
