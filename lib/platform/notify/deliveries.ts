import { lookupKey } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { notFound } from '@/lib/base/not-found'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Delivery, Prisma } from '@/lib/platform/db/generated/client'
import { queue } from '@/lib/platform/db/queue'
import { listed, MAIL_ID } from './channels'
import { restartDeliveries, storedDeliveryError } from './sender'

export type NoticeEvent =
  'asked' | 'assigned' | 'due-soon' | 'due' | 'due-moved' | 'reminded' | 'escalated' | 'approval'

export interface ListedDelivery
  extends Pick<Delivery, 'id' | 'runId' | 'state' | 'tries' | 'questionIds' | 'unitIds'> {
  event: NoticeEvent
  /** An email address, or a shared channel's name. */
  to: string
  at: string
  error: Phrase | null
}

const IN_TROUBLE: Prisma.DeliveryWhereInput = {
  state: { in: ['pending', 'sending', 'failed'] },
  errorJson: { not: null },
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

async function requeue(actor: Actor, subjectId: string, which: { id?: string }): Promise<number> {
  await queue()
  return db().$transaction(async (tx) => {
    const count = await restartDeliveries(tx, {
      ...which,
      ...IN_TROUBLE,
      state: { in: ['pending', 'failed'] },
    })
    if (count > 0) await audit(tx, actor, 'delivery.retried', subjectId, { deliveryId: which.id, count })
    return count
  })
}

/** The units of these runs that a mail has not reached. */
export async function unitsInTrouble(runIds: string[]): Promise<string[]> {
  const rows = await db().delivery.findMany({
    where: { runId: { in: runIds }, channelId: MAIL_ID, ...IN_TROUBLE },
    select: { unitIds: true },
  })
  return [...new Set(rows.flatMap(({ unitIds }) => unitIds))]
}

/** For earlier messages that one which has arrived makes needless. The log keeps that they were not delivered. */
export async function settleTrouble(where: Prisma.DeliveryWhereInput): Promise<void> {
  const troubled = { ...where, ...IN_TROUBLE }
  await db().delivery.updateMany({ where: { ...troubled, state: 'failed' }, data: { errorJson: null } })
  await db().delivery.updateMany({
    where: { ...troubled, state: 'pending' },
    data: { state: 'dropped', errorJson: null },
  })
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
      error: storedDeliveryError.readOrSkip(row.errorJson),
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
