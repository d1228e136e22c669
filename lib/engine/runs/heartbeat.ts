import { randomUUID } from 'node:crypto'
import { logFailure, repeat } from '@/lib/platform/db/chores'
import { db } from '@/lib/platform/db/client'

const BEAT_MS = 5000

/** Says that this worker is alive until `signal` aborts. It is no chore, since any worker could take that job. */
export async function keepBeating(signal: AbortSignal): Promise<void> {
  const id = randomUUID()
  const beat = (): Promise<number> => db().$executeRaw`
    INSERT INTO "WorkerBeat" (id, "seenAt") VALUES (${id}, now()) ON CONFLICT (id) DO UPDATE SET "seenAt" = now()`
  await repeat(BEAT_MS, signal, logFailure('heartbeat', beat))
  // With the database away the row stays, and soon no longer counts.
  await db()
    .$executeRaw`DELETE FROM "WorkerBeat" WHERE id = ${id} OR "seenAt" < now() - interval '1 day'`.catch(
    () => {},
  )
}

/** Those that have missed fewer than three beats. */
export async function countWorkers(): Promise<number> {
  const rows = await db().$queryRaw<unknown[]>`
    SELECT id FROM "WorkerBeat" WHERE "seenAt" > now() - interval '15 seconds'`
  return rows.length
}
