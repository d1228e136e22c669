import { randomUUID } from 'node:crypto'
import { db } from '@/lib/platform/db/client'
import { repeat } from './repeat'

const BEAT_MS = 5000

/** Says that this worker is alive until `signal` aborts. */
export async function keepBeating(signal: AbortSignal): Promise<void> {
  const id = randomUUID()
  await repeat(
    'heartbeat',
    BEAT_MS,
    signal,
    () => db().$executeRaw`
    INSERT INTO "WorkerBeat" (id, "seenAt") VALUES (${id}, now()) ON CONFLICT (id) DO UPDATE SET "seenAt" = now()`,
  )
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
