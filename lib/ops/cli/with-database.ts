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

type Close = () => Promise<void>

/** `open` names how to close each thing that it opens. They are closed last first, also if it fails halfway. */
async function openInOrder(open: (onClose: (close: Close) => void) => Promise<void>): Promise<Close> {
  let closeAll: Close = async () => {}
  try {
    await open((close) => {
      const closeEarlier = closeAll
      closeAll = () => close().finally(closeEarlier)
    })
  } catch (error) {
    await closeAll()
    throw error
  }
  return closeAll
}

/** Opens and migrates the database, points `db()` at it, and returns the function that closes it. */
export function openDatabase(): Promise<Close> {
  installPlugins()
  return openInOrder(async (onClose) => {
    onClose(await attachDatabase())
    onClose(await markInUse(databaseUrl()))
    onClose(() => closeQueue().finally(closeDb))
    await migrate(databaseUrl())
    await installBuiltIns()
  })
}

/** Makes `DATABASE_URL` name a running server, and returns the function that lets go of it. */
async function attachDatabase(): Promise<Close> {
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
  const real = process.env.DATABASE_URL
  const opening = openInOrder(async (onClose) => {
    onClose(async () => {
      if (real) process.env.DATABASE_URL = real
      else delete process.env.DATABASE_URL
    })
    const server = await scratchServer()
    onClose(server.close)
    const scratch = await scratchDatabase(server.url)
    onClose(scratch.close)
    process.env.DATABASE_URL = scratch.url
    onClose(await openDatabase())
  })
  return whileOpen(opening, work)
}

async function whileOpen<T>(opening: Promise<Close>, work: () => Promise<T>): Promise<T> {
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
