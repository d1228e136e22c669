import { fromPrisma, PgBoss } from 'pg-boss'
import { databaseUrl, type Transaction } from './client'

/** Jobs carry ids only; the state is in our own tables. */
export interface Jobs {
  'drive-run': { runId: string }
  'expire-question': { questionId: string }
}

const DAY = 24 * 3600

const QUEUE_OPTIONS = {
  notify: true,
  // The least that pg-boss allows. Without it a dead worker's job waits for its expiry.
  heartbeatSeconds: 10,
  expireInSeconds: DAY - 1,
  retentionSeconds: 3650 * DAY,
  deleteAfterSeconds: 3600,
  // A crash uses up a retry. The driver, not the queue, decides when to give up on a run.
  retryLimit: 1000,
  retryDelay: 1,
}

const shared = globalThis as { paichaQueue?: Promise<PgBoss> }

/** The process's queue. Await it before opening a transaction that enqueues. */
export function queue(): Promise<PgBoss> {
  shared.paichaQueue ??= connect().catch((error: unknown) => {
    shared.paichaQueue = undefined
    throw error
  })
  return shared.paichaQueue
}

async function connect(): Promise<PgBoss> {
  const boss = new PgBoss({
    connectionString: databaseUrl(),
    max: 4,
    schedule: false,
    useListenNotify: true,
    superviseIntervalSeconds: 2,
    monitorIntervalSeconds: 2,
  })
  boss.on('error', (error) => console.error(`queue: ${error.message}`))
  await boss.start()
  // Time-outs have their own queue, since every fetch has to skip past jobs that lie in the future.
  for (const name of ['drive-run', 'expire-question'] satisfies (keyof Jobs)[]) {
    await boss.createQueue(name, QUEUE_OPTIONS)
  }
  return boss
}

/** The job exists only if `tx` commits. */
export async function enqueue<Name extends keyof Jobs>(
  tx: Transaction,
  name: Name,
  job: Jobs[Name],
  startAfter?: Date,
): Promise<void> {
  await (await queue()).send(name, job, { db: fromPrisma(tx), ...(startAfter && { startAfter }) })
}

export async function closeQueue(): Promise<void> {
  const boss = await shared.paichaQueue?.catch(() => null)
  await boss?.stop({ graceful: true, timeout: 10_000 })
  shared.paichaQueue = undefined
}
