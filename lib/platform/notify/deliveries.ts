import { lookupKey } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { notFound } from '@/lib/base/not-found'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Channel, Delivery, DeliveryState, Prisma } from '@/lib/platform/db/generated/client'
import { fromJson } from '@/lib/platform/db/json'
import { listed, MAIL_ID } from './channels'
import { mayHaveArrived, type SendFailure } from './message'
import { QUOTAS } from './robot-limits'

export type NoticeEvent = 'asked' | 'assigned' | 'due-soon' | 'due' | 'reminded' | 'escalated' | 'approval'

export interface ListedDelivery
  extends Pick<Delivery, 'id' | 'runId' | 'state' | 'tries' | 'questionIds' | 'unitIds'> {
  event: NoticeEvent
  /** An email address, or a shared channel's name. */
  to: string
  at: string
  error: Phrase | null
}

/** Longer than any one try may take. */
const LEASE_MS = 3 * 60_000
const FIRST_PAUSE_MS = 5000
const LONGEST_PAUSE_MS = 30 * 60_000
/** About a day of them. */
export const MOST_TRIES = 55

const SENT: DeliveryState[] = ['sending', 'delivered', 'failed']
const IN_TROUBLE: Prisma.DeliveryWhereInput = {
  state: { in: ['pending', 'sending', 'failed'] },
  errorJson: { not: null },
}

/** Takes a channel's next delivery that is due, so that no other worker does, unless its quota is used up. */
export function claimDelivery({
  id: channelId,
  kind,
}: Pick<Channel, 'id' | 'kind'>): Promise<Delivery | null> {
  return db().$transaction(async (tx) => {
    // Workers count one at a time.
    await tx.$queryRaw`SELECT 1 FROM "Channel" WHERE id = ${channelId} FOR NO KEY UPDATE`
    const now = new Date()
    for (const { messages, windowMs } of QUOTAS[kind] ?? []) {
      const at = { gt: new Date(now.getTime() - windowMs) }
      const where = { channelId, at, state: { in: SENT } }
      if ((await tx.delivery.count({ where })) >= messages) return null
    }
    const [claimed] = await tx.$queryRaw<Delivery[]>`
      UPDATE "Delivery" SET state = 'sending', tries = tries + 1, at = ${new Date(now.getTime() + LEASE_MS)}
      WHERE id = (
        SELECT id FROM "Delivery" WHERE "channelId" = ${channelId} AND state = 'pending' AND at <= ${now}
        ORDER BY at, id LIMIT 1 FOR UPDATE SKIP LOCKED
      ) RETURNING *`
    return claimed ?? null
  })
}

export async function settleDelivery(
  { id, runId, channelId, tries }: Delivery,
  outcome: 'delivered' | 'dropped' | SendFailure,
): Promise<void> {
  const failure = typeof outcome === 'string' ? null : outcome
  const again = failure?.kind === 'passing' && tries < MOST_TRIES
  const pause = again ? Math.min(FIRST_PAUSE_MS * 2 ** (tries - 1), LONGEST_PAUSE_MS) : 0
  const blockedMs = (again && failure.blockedMs) || 0
  const state: DeliveryState = typeof outcome === 'string' ? outcome : again ? 'pending' : 'failed'
  const [now, errorJson] = [Date.now(), failure && JSON.stringify(failure.reason)]
  await db().delivery.updateMany({
    // Word of a delivery is welcome however late it comes.
    where: { id, ...(state !== 'delivered' && { state: 'sending', tries }) },
    data: { state, at: new Date(now + Math.max(pause, blockedMs)), errorJson },
  })
  if (blockedMs > 0) {
    await db().delivery.updateMany({
      where: { channelId, state: 'pending', at: { lte: new Date(now) } },
      data: { at: new Date(now + blockedMs), errorJson },
    })
  }
  // So that the run's page shows it.
  await db().run.updateMany({ where: { id: runId }, data: { version: { increment: 1 } } })
}

export async function failAbandoned(): Promise<void> {
  const { reason } = mayHaveArrived({
    en: 'The worker stopped while sending it.',
    zh: '工作进程在发送途中停止。',
  })
  await db().delivery.updateMany({
    where: { state: 'sending', at: { lte: new Date() } },
    data: { state: 'failed', errorJson: JSON.stringify(reason) },
  })
}

/** Puts the same row back in the queue. One that is on its way, or has arrived, is left alone. */
export async function retryDelivery(actor: Actor, id: string): Promise<number> {
  requireRole(actor, 'analyst')
  const delivery = await db().delivery.findUnique({ where: { id: lookupKey(id) } })
  if (!delivery) {
    throw notFound('delivery-not-found', { en: 'delivery', zh: '发送记录' }, id)
  }
  return requeue(actor, delivery.runId, { id })
}

export async function retryAllDeliveries(actor: Actor): Promise<void> {
  requireRole(actor, 'admin')
  await requeue(actor, 'deliveries', {})
}

function requeue(actor: Actor, subjectId: string, which: { id?: string }): Promise<number> {
  return db().$transaction(async (tx) => {
    const { count } = await tx.delivery.updateMany({
      where: { ...which, state: { in: ['pending', 'failed'] }, errorJson: { not: null } },
      data: { state: 'pending', at: new Date(), tries: 0, errorJson: null },
    })
    if (count > 0) await audit(tx, actor, 'delivery.retried', subjectId, { deliveryId: which.id, count })
    return count
  })
}

/** The units of a run that a mail has not reached. */
export async function unitsInTrouble(runId: string): Promise<string[]> {
  const rows = await db().delivery.findMany({
    where: { runId, channelId: MAIL_ID, ...IN_TROUBLE },
    select: { unitIds: true },
  })
  return [...new Set(rows.flatMap(({ unitIds }) => unitIds))]
}

/** Newest first. */
export async function listDeliveries(
  query: Pick<Prisma.DeliveryFindManyArgs, 'where' | 'skip' | 'take'>,
): Promise<ListedDelivery[]> {
  const rows = await db().delivery.findMany({ ...query, orderBy: { id: 'desc' }, include: { channel: true } })
  return rows.map(({ id, runId, state, tries, questionIds, unitIds, ...row }) => {
    const channel = listed(row.channel)
    return {
      id,
      runId,
      state,
      tries,
      questionIds,
      unitIds,
      event: row.event as NoticeEvent,
      to: channel.kind === 'email' ? (row.recipient ?? '') : channel.name,
      at: row.at.toISOString(),
      error: fromJson<Phrase>(row.errorJson),
    }
  })
}

export async function pageOfDeliveries(
  actor: Actor,
  { troubled, page, size }: { troubled: boolean; page: number; size: number },
): Promise<{ items: ListedDelivery[]; total: number; inTrouble: number }> {
  requireRole(actor, 'admin')
  const where = troubled ? IN_TROUBLE : {}
  const [items, total, inTrouble] = await Promise.all([
    listDeliveries({ where, skip: (page - 1) * size, take: size }),
    db().delivery.count({ where }),
    db().delivery.count({ where: IN_TROUBLE }),
  ])
  return { items, total, inTrouble }
}
