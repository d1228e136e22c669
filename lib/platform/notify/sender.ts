import { setTimeout as sleep } from 'node:timers/promises'
import { fromPrisma, type Job } from 'pg-boss'
import { messageOf } from '@/lib/base/errors'
import { verbatim } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import { log } from '@/lib/platform/config/log'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Channel, Delivery, Prisma } from '@/lib/platform/db/generated/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { queue } from '@/lib/platform/db/queue'
import { mayHaveArrived, type SendFailure } from './message'
import { QUOTAS } from './robot-limits'

// Each unfinished delivery has a pg-boss job with the same id, which decides when it is tried and by which
// worker. Its row is the log that users see, and changes in one transaction with the job.

export type Outcome = 'delivered' | 'dropped' | SendFailure

/** Words a message and sends it. It may throw only before anything has gone out. */
export type Send = (delivery: Delivery, channel: Channel) => Promise<Outcome>

export const storedDeliveryError = jsonColumn('Delivery.errorJson', phraseSchema)

/** About a day of them. */
export const MOST_TRIES = 55
const CHANNELS_AT_ONCE = 4
/** A quota that frees up this soon is waited for in the job. */
const SHORT_WAIT_MS = 1000
const POLLING = { pollingIntervalSeconds: 2, notifyPollingIntervalSeconds: 5 }

const WORKER_DIED = mayHaveArrived({
  en: 'The worker stopped while sending it.',
  zh: '工作进程在发送途中停止。',
})

/** Await `queue()` before opening `tx`. */
export async function queueDeliveries(
  tx: Transaction,
  data: Prisma.DeliveryCreateManyInput[],
): Promise<void> {
  if (data.length > 0) await addJobs(tx, await tx.delivery.createManyAndReturn({ data }))
}

/** Starts deliveries over, with the shortest pause between tries. Returns how many. */
export async function restartDeliveries(tx: Transaction, where: Prisma.DeliveryWhereInput): Promise<number> {
  const data = { state: 'pending', at: new Date(), tries: 0, errorJson: null } as const
  const rows = await tx.delivery.updateManyAndReturn({ where, data })
  const ids = rows.map(({ id }) => id)
  if (ids.length > 0) await (await queue()).deleteJob('deliver', ids, { db: fromPrisma(tx) })
  await addJobs(tx, rows)
  return rows.length
}

/** Moves the next try of pending deliveries to `data.at`. */
export async function moveDeliveries(
  tx: Transaction,
  where: Prisma.DeliveryWhereInput,
  data: { at: Date; errorJson?: string | null },
): Promise<void> {
  for (const { id } of await tx.delivery.updateManyAndReturn({ where: { ...where, state: 'pending' }, data }))
    await (await queue()).update('deliver', undefined, { id, startAfter: data.at, db: fromPrisma(tx) })
}

/** Leaves a job that exists as it is. The key keeps each channel to one message at a time. */
async function addJobs(tx: Transaction, rows: Delivery[]): Promise<void> {
  const jobs = rows.map(({ id, channelId, at }) => ({
    id,
    singletonKey: channelId,
    startAfter: at,
    retryLimit: MOST_TRIES,
  }))
  if (jobs.length > 0) await (await queue()).insert('deliver', jobs, { db: fromPrisma(tx) })
}

export async function hasOverdueDeliveries(): Promise<boolean> {
  const rows = await db().$queryRaw<unknown[]>`
    SELECT 1 FROM "Delivery" WHERE state IN ('pending', 'sending') AND at < now() - interval '10 seconds' LIMIT 1`
  return rows.length > 0
}

/** Frees a dead worker's jobs, and adds those that are missing: a backup holds none, nor did release 0.1.0. */
export async function recoverDeliveries(): Promise<void> {
  await (await queue()).supervise('deliver')
  await addJobs(db(), await db().delivery.findMany({ where: { state: { in: ['pending', 'sending'] } } }))
}

/** Returns the function that stops it, once the messages that are on their way have gone. */
export async function startSender(send: Send): Promise<() => Promise<void>> {
  const boss = await queue()
  for (let slot = 0; slot < CHANNELS_AT_ONCE; slot++) {
    const id: string = await boss.work('deliver', POLLING, async (jobs) => {
      for (const job of jobs)
        await attempt(job, send).catch((error: unknown) => {
          log.warn('A delivery could not be recorded', { deliveryId: job.id, error })
          throw error
        })
      // Without this it sleeps after each job, even with a backlog.
      boss.notifyWorker(id)
    })
  }
  return () => boss.offWork('deliver', { wait: true })
}

async function attempt(job: Job<unknown>, send: Send): Promise<void> {
  const found = await db().delivery.findUnique({ where: { id: job.id }, include: { channel: true } })
  if (found?.state === 'sending') return settle(job, found, WORKER_DIED)
  if (found?.state !== 'pending') return
  const at = await quotaFreesAt(found.channel)
  if (+at > Date.now() + SHORT_WAIT_MS) {
    return db().$transaction(async (tx) => {
      await (await queue()).fail('deliver', job, undefined, { db: fromPrisma(tx) })
      await moveDeliveries(
        tx,
        { channelId: found.channelId, OR: [{ id: job.id }, { at: { lt: at } }] },
        { at },
      )
    })
  }
  if (+at > Date.now()) await sleep(+at - Date.now())
  // Committed first, so that a try which is cut short is known to have begun, and is not repeated.
  const [delivery] = await db().delivery.updateManyAndReturn({
    where: { id: job.id, state: 'pending' },
    data: { state: 'sending', tries: { increment: 1 }, at: new Date() },
  })
  if (!delivery) return
  const unsent = (error: unknown): Outcome => ({ kind: 'passing', reason: verbatim(messageOf(error)) })
  await settle(job, delivery, await send(delivery, found.channel).catch(unsent))
}

/** When the channel may be sent its next message. */
async function quotaFreesAt({ id: channelId, kind }: Channel): Promise<Date> {
  let time = 0
  for (const { messages, windowMs } of QUOTAS[kind] ?? []) {
    const oldest = await db().delivery.findFirst({
      where: {
        channelId,
        state: { in: ['delivered', 'failed'] },
        at: { gt: new Date(Date.now() - windowMs) },
      },
      orderBy: { at: 'desc' },
      skip: messages - 1,
    })
    if (oldest) time = Math.max(time, +oldest.at + windowMs)
  }
  return new Date(time)
}

async function settle(job: Job<unknown>, delivery: Delivery, outcome: Outcome): Promise<void> {
  const { id, runId, channelId, tries } = delivery
  const failure = typeof outcome === 'string' ? null : outcome
  const again = failure?.kind === 'passing' && tries < MOST_TRIES
  const state = typeof outcome === 'string' ? outcome : again ? 'pending' : 'failed'
  const errorJson = failure && storedDeliveryError.write(failure.reason)
  const boss = await queue()
  await db().$transaction(async (tx) => {
    const within = { db: fromPrisma(tx) }
    // The worker that made the try knows best, also if it was taken for dead meanwhile.
    const stillHolds = outcome === WORKER_DIED ? ({ state: 'sending' } as const) : failure && { tries }
    await tx.delivery.updateMany({ where: { id, ...stillHolds }, data: { state, errorJson, at: new Date() } })
    if (!again) return boss.deleteJob('deliver', job, within)
    await boss.fail('deliver', job, undefined, within)
    const [retry] = await boss.findJobs('deliver', { id, ...within })
    await tx.delivery.updateMany({ where: { id, state: 'pending' }, data: { at: retry?.startAfter } })
    const at = new Date(Date.now() + (failure.blockedMs ?? 0))
    if (failure.blockedMs) await moveDeliveries(tx, { channelId, at: { lt: at } }, { at, errorJson })
  })
  // So that the run's page shows it.
  await db().run.updateMany({ where: { id: runId }, data: { version: { increment: 1 } } })
}
