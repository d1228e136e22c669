import { setTimeout as sleep } from 'node:timers/promises'
import type pg from 'pg'
import { AppError } from '@/lib/base/errors'
import { openConnection } from '@/lib/platform/db/connect'

/** Every server and command holds this advisory lock shared, and a restore holds it alone. */
const IN_USE_LOCK = 0x70616964
const RECONNECT_MS = 1000

/** Keeps restores away until the returned function is called, or the process dies. */
export async function markInUse(url: string): Promise<() => Promise<void>> {
  let client: pg.Client | undefined
  let released = false

  async function hold(): Promise<void> {
    const session = await openConnection(url)
    try {
      await session.query('SET idle_session_timeout = 0')
      if (!(await tryLock(session, 'pg_try_advisory_lock_shared'))) {
        const message = 'A backup is being restored into this database. Try again when that has finished.'
        throw new AppError('restore-running', message)
      }
    } catch (error) {
      await session.end()
      throw error
    }
    if (released) return session.end()
    client = session.once('end', holdAgain)
  }
  function holdAgain(): void {
    setTimeout(() => released || hold().catch(holdAgain), RECONNECT_MS).unref()
  }

  await hold()
  return async () => {
    released = true
    await client?.end()
  }
}

/** Keeps everything else out until the transaction ends. */
export async function requireSoleUse(client: pg.Client): Promise<void> {
  // The session of a process that has just ended takes a moment to go.
  for (let tries = 0; tries < 5; tries++) {
    if (await tryLock(client, 'pg_try_advisory_xact_lock')) return
    await sleep(100)
  }
  const message =
    'A Paicha server, worker or command is using this database. Stop them all, then restore. Nothing was changed.'
  throw new AppError('database-in-use', message)
}

async function tryLock(client: pg.Client, lockFunction: string): Promise<boolean> {
  const { rows } = await client.query<{ got: boolean }>(`SELECT ${lockFunction}($1) AS got`, [IN_USE_LOCK])
  return rows[0]?.got === true
}
