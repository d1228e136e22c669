import type { JsonObject } from '@/lib/base/json'
import { closeOpenQuestions } from '@/lib/engine/questions/store'
import { type Author, audit } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { type StepError, stepError } from '@/lib/workflow/scheduler/step'
import { lockActiveChildren } from './family'

const CUT_SHORT = stepError('run-ended', {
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
      outputJson: ending.output ? JSON.stringify(ending.output) : null,
      errorJson: ending.error ? JSON.stringify(ending.error) : null,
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
      data: { status: 'failed', errorJson: JSON.stringify(CUT_SHORT), finishedAt: now },
    })
  }
  await audit(tx, author, `run.${ending.status}`, runId, ending.error)
}
