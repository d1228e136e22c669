import type { Actor } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import { MAIL_ID } from '@/lib/platform/notify/channels'
import { queueDeliveries } from '@/lib/platform/notify/sender'

/** Whoever had a unit's old address can no longer answer for it, and the new one is sent what is open. */
export async function changeContact(
  tx: Transaction,
  actor: Actor,
  before: { id: string; email: string | null },
  email: string | null,
): Promise<void> {
  if (before.email === email) return
  if (before.email !== null) await revokeMailedLinks(tx, actor, before.id, before.email)
  if (email !== null) await mailOpenQuestions(tx, before.id, email)
}

async function revokeMailedLinks(tx: Transaction, actor: Actor, unitId: string, to: string): Promise<void> {
  const now = new Date()
  const links = await tx.answerLink.updateManyAndReturn({
    where: { unitId, label: to, revokedAt: null, expiresAt: { gt: now } },
    data: { revokedAt: now },
  })
  for (const { id, runId } of links) await audit(tx, actor, 'link.revoked', runId, { linkId: id })
}

async function mailOpenQuestions(tx: Transaction, unitId: string, recipient: string): Promise<void> {
  if ((await tx.channel.count({ where: { id: MAIL_ID } })) === 0) return
  // A first mail that is still queued goes to the new address by itself. One that failed waits for a person.
  const unsent = await tx.delivery.findMany({
    where: { contactOf: unitId, event: 'asked', state: 'pending' },
    select: { runId: true },
  })
  const open = await tx.question.findMany({
    where: {
      unitId,
      state: 'open',
      run: { purpose: 'real', id: { notIn: unsent.map(({ runId }) => runId) } },
    },
    select: { id: true, runId: true },
  })
  await queueDeliveries(
    tx,
    [...new Set(open.map(({ runId }) => runId))].map((runId) => ({
      channelId: MAIL_ID,
      event: 'asked',
      runId,
      recipient,
      contactOf: unitId,
      questionIds: open.filter((question) => question.runId === runId).map(({ id }) => id),
      unitIds: [unitId],
    })),
  )
}
