import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { requireActive } from '@/lib/platform/db/lock-run'
import { queue } from '@/lib/platform/db/queue'
import { endRun } from './end-run'
import { lockLineage, wake } from './family'
import { logEnding } from './log-ending'

/** Takes effect at once, with or without a worker. Cancelling twice is harmless. */
export async function cancelRun(actor: Actor, runId: string): Promise<void> {
  requireRole(actor, 'analyst')
  await queue()
  const ended = await db().$transaction(async (tx) => {
    const { status, ids } = await lockLineage(tx, runId)
    if (status === 'cancelled') return false
    requireActive(status)
    await endRun(tx, actor, runId, { status: 'cancelled' })
    if (ids.length > 1) await wake(tx, { ids })
    return true
  })
  if (ended) logEnding(runId, { status: 'cancelled' })
}
