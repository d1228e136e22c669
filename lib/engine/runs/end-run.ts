import type { JsonObject } from '@/lib/base/json'
import { closeOpenQuestions } from '@/lib/engine/questions/store'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { log } from '@/lib/platform/config/log'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { requireActive } from '@/lib/platform/db/lock-run'
import { queue } from '@/lib/platform/db/queue'
import { type StepError, stepError } from '@/lib/workflow/scheduler/step'
import { storedRun } from './columns'
import { lockActiveChildren, lockLineage, wake } from './lineage'

export const CUT_SHORT = stepError('run-ended', {
  en: 'The run ended before this step did.',
  zh: '运行在此步骤完成前已结束。',
})

interface RunEnding {
  status: 'succeeded' | 'failed' | 'cancelled'
  output?: JsonObject
  error?: StepError
}

/** Ends a run whose lock the caller holds. Clearing the lease stops any driver at its next commit. */
export async function endRun(
  tx: Transaction,
  author: Author,
  runId: string,
  ending: RunEnding,
): Promise<void> {
  await endOne(tx, author, runId, ending)
  if (ending.status !== 'succeeded') await cancelChildren(tx, author, { parentId: runId })
}

/** The caller holds their parent's lock. */
export async function cancelChildren(
  tx: Transaction,
  author: Author,
  where: Prisma.RunWhereInput,
): Promise<void> {
  for (const id of await lockActiveChildren(tx, where)) await endOne(tx, author, id, { status: 'cancelled' })
}

async function endOne(tx: Transaction, author: Author, runId: string, ending: RunEnding): Promise<void> {
  const now = new Date()
  await tx.run.updateMany({
    where: { id: runId },
    data: {
      status: ending.status,
      outputJson: storedRun.output.write(ending.output),
      errorJson: storedRun.error.write(ending.error),
      finishedAt: now,
      leaseId: null,
      leaseUntil: null,
      wakeAt: null,
    },
  })
  if (ending.status !== 'succeeded') {
    await closeOpenQuestions(tx, { runId }, now)
    // Not `skipped`, which would say that the step did not apply.
    await tx.step.updateMany({
      where: { runId, status: { in: ['running', 'waiting'] } },
      data: { status: 'failed', errorJson: storedRun.error.write(CUT_SHORT), finishedAt: now },
    })
  }
  await audit(tx, author, `run.${ending.status}`, runId, ending.error)
}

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

/** Called once the ending has committed. An error's message is left out, since it may quote a run's data. */
export function logEnding(runId: string, { status, error }: { status: string; error?: StepError }): void {
  log.info('Run ended', { runId, status, code: error?.code, nodeId: error?.nodeId })
}
