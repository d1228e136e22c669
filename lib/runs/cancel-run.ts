import { type Actor, requireRole } from '@/lib/accounts/roles'
import { db } from '@/lib/db/client'
import { lockRun, requireActive } from '@/lib/db/lock-run'
import { endRun } from './end-run'

/** Takes effect at once, with or without a worker. Cancelling twice is harmless. */
export async function cancelRun(actor: Actor, runId: string): Promise<void> {
  requireRole(actor, 'analyst')
  await db().$transaction(async (tx) => {
    const status = await lockRun(tx, runId)
    if (status === 'cancelled') return
    requireActive(status)
    await endRun(tx, actor, runId, { status: 'cancelled' })
  })
}
