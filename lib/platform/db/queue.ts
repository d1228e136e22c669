import { fromPrisma, PgBoss } from 'pg-boss'
import { log } from '@/lib/platform/config/log'
import { databaseUrl, type Transaction } from './client'

/** Jobs carry ids only; the state is in our own tables. */
export interface Jobs {
  'drive-run': { runId: string }
}

const QUEUES = {
  // A job only brings a worker sooner. If it is lost, the workers' sweep finds the run.
  'drive-run': { notify: true, expireInSeconds: 3600, deleteAfterSeconds: 3600, retryLimit: 0 },
  deliver: {
    notify: true,
    policy: 'singleton',
    heartbeatSeconds: 10,
    retryBackoff: true,
    // pg-boss makes each pause up to twice as long, so the first is about 5 seconds.
    retryDelay: 3,
    retryDelayMax: 30 * 60,
    deleteAfterSeconds: 60,
  },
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
    useListenNotify: true,
    // How often a call of `supervise` may look for dead workers, and how often it deletes finished jobs.
    monitorIntervalSeconds: 2,
    maintenanceIntervalSeconds: 600,
  })
  boss.on('error', (error) => log.warn('The job queue failed', { error: error.message }))
  await boss.start()
  for (const [name, options] of Object.entries(QUEUES)) await boss.createQueue(name, options)
  return boss
}

/** The job exists only if `tx` commits. */
export async function enqueue<Name extends keyof Jobs>(
  tx: Transaction,
  name: Name,
  job: Jobs[Name],
): Promise<void> {
  await (await queue()).send(name, job, { db: fromPrisma(tx) })
}

export async function closeQueue(): Promise<void> {
  const boss = await shared.paichaQueue?.catch(() => null)
  await boss?.stop({ graceful: true, timeout: 10_000 })
  shared.paichaQueue = undefined
}
