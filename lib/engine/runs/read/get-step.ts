import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import { definitionAt } from '@/lib/engine/library/workflows'
import { db } from '@/lib/platform/db/client'
import type { RunStatus, StepStatus } from '@/lib/platform/db/generated/client'
import { runNotFound } from '@/lib/platform/db/lock-run'
import { buildGraph } from '@/lib/workflow/graph'
import { Scheduler } from '@/lib/workflow/scheduler/scheduler'
import type { StepError } from '@/lib/workflow/scheduler/step'
import { type FailedTry, storedRun, storedStep } from '../columns'
import { replay, type StepId, stepKey, triesOf } from '../drive/stored-steps'

export interface StepDetail extends StepId {
  status: StepStatus
  input: JsonObject | null
  output: JsonObject | null
  error: StepError | null
  /** What it printed. */
  log: string | null
  failedTries: FailedTry[]
  /** The runs that it started, in the order of their items. */
  children: { id: string; status: RunStatus }[]
  startedAt: string
  /** When an unfinished step goes on by itself. */
  wakeAt: string | null
  milliseconds: number | null
}

export async function getStep(runId: string, id: StepId): Promise<StepDetail> {
  const [step] = await stepDetails(runId, id)
  if (step) return step
  throw new AppError('step-not-found', { en: 'The run has no such step.', zh: '本次运行没有此步骤。' })
}

/** A step stores only its outputs, so its input is found by replaying the run up to it. */
export async function stepDetails(runId: string, only?: StepId): Promise<Iterable<StepDetail>> {
  const run = await db().run.findUnique({
    where: { id: lookupKey(runId) },
    include: {
      steps: true,
      children: { select: { id: true, status: true, startKey: true, parentNodeId: true, parentPass: true } },
    },
  })
  if (!run) throw runNotFound(runId)
  const steps = new Map(run.steps.map((step) => [stepKey(step), step]))
  const children = run.children.sort((a, b) =>
    (a.startKey ?? '').localeCompare(b.startKey ?? '', 'en', { numeric: true }),
  )
  const scheduler = new Scheduler(buildGraph(await definitionAt(run.workflowId, run.revision)))
  const decisions = replay(scheduler, storedRun.input.read(run.inputJson), run.steps)
  return (function* () {
    for (const decision of decisions) {
      if (decision.kind === 'end' || (only && stepKey(decision) !== stepKey(only))) continue
      const step = steps.get(stepKey(decision))
      if (!step) continue
      const { nodeId, pass, status, startedAt, finishedAt } = step
      yield {
        nodeId,
        pass,
        status,
        input: decision.kind === 'run' ? { ...decision.inputs } : null,
        output: storedStep.output.read(step.outputJson),
        error: storedStep.error.read(step.errorJson),
        log: storedStep.log.read(step.logJson),
        failedTries: triesOf(step),
        children: children.flatMap((child) =>
          child.parentNodeId === nodeId && child.parentPass === pass
            ? { id: child.id, status: child.status }
            : [],
        ),
        startedAt: startedAt.toISOString(),
        wakeAt: finishedAt ? null : (step.wakeAt?.toISOString() ?? null),
        milliseconds: finishedAt && finishedAt.getTime() - startedAt.getTime(),
      }
    }
  })()
}
