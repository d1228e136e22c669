import { AppError } from '@/lib/base/errors'
import { findWorkflow, requireUnarchived } from '@/lib/engine/library/store'
import { definitionAt } from '@/lib/engine/library/workflows'
import { reopenQuestion } from '@/lib/engine/questions/store'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { type Author, audit } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import type { Question, Step } from '@/lib/platform/db/generated/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { buildGraph } from '@/lib/workflow/graph'
import { arcsOnFailure } from '@/lib/workflow/scheduler/routing'
import { type FailedTry, storedRun, storedStep } from './columns'
import { triesOf } from './drive/stored-steps'
import { CUT_SHORT } from './end-run'
import { callDriver, withHandOff } from './hand-off'

/** Goes on from the step that failed, in the same run: what has succeeded or been answered stands. */
export async function retryRun(actor: Actor, runId: string): Promise<void> {
  requireRole(actor, 'analyst')
  await withHandOff(async (tx) => {
    const status = await lockRun(tx, runId)
    const { parentId, purpose, workflowId } = await tx.run.findUniqueOrThrow({
      where: { id: runId },
      select: { parentId: true, purpose: true, workflowId: true },
    })
    if (status !== 'failed' || purpose === 'trial') {
      throw new AppError('not-failed', {
        en: `Only a failed run can be retried; this one is ${status}.`,
        zh: '只有失败的运行才能重试。',
      })
    }
    if (parentId) {
      throw new AppError(
        'child-run',
        {
          en: 'Another run started this one as a step. Retry that run.',
          zh: '本次运行由上级运行的步骤发起，请重试上级运行。',
        },
        { details: { parentId } },
      )
    }
    requireUnarchived(await findWorkflow(workflowId, tx))
    await reopenRun(tx, actor, runId)
    await callDriver(tx, runId)
  })
}

/** Takes back the ending of a failed or cancelled run whose lock the caller holds. */
export async function reopenRun(tx: Transaction, author: Author, runId: string): Promise<void> {
  const run = await tx.run.findUniqueOrThrow({
    where: { id: runId },
    include: { steps: { where: { status: 'failed' } }, questions: true },
  })
  const { vertices } = buildGraph(await definitionAt(run.workflowId, run.revision, tx))
  const closedByEnding = ({ state, settledAt }: Question): boolean =>
    state === 'closed' && settledAt?.getTime() === run.finishedAt?.getTime()
  for (const step of run.steps) {
    const { nodeId, pass } = step
    const vertex = vertices.get(nodeId)
    // The run has gone on along that step's error edge.
    if (step.resultOrder !== null && vertex && arcsOnFailure(vertex).length > 0) continue
    const question = run.questions.find(
      (each) => each.nodeId === nodeId && each.pass === pass && each.sequence === 0,
    )
    const blank = { resultOrder: null, errorJson: null, logJson: null, finishedAt: null }
    const data = question
      ? { ...blank, status: 'waiting' as const }
      : { ...blank, status: 'running' as const, triesJson: withTry(step) }
    await tx.step.updateMany({ where: { runId, nodeId, pass }, data })
    if (question && closedByEnding(question) && !run.questionsClosed) await reopenQuestion(tx, question)
  }
  for (const question of run.questions) {
    if (question.sequence > 0 && closedByEnding(question)) await reopenQuestion(tx, question)
  }
  await tx.run.updateMany({
    where: { id: runId },
    data: { status: 'queued', errorJson: null, finishedAt: null, takeovers: 0, version: { increment: 1 } },
  })
  await audit(tx, author, 'run.retried', runId, storedRun.error.read(run.errorJson) ?? undefined)
}

function withTry(step: Step): string {
  const failed: FailedTry = {
    error: storedStep.error.read(step.errorJson) ?? CUT_SHORT,
    log: storedStep.log.read(step.logJson),
    retryAt: new Date().toISOString(),
    requested: true,
  }
  return storedStep.tries.write([...triesOf(step), failed])
}
