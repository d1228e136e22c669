import type { JsonObject } from '@/lib/base/json'
import type { Step } from '@/lib/platform/db/generated/client'
import type { Scheduler } from '@/lib/workflow/scheduler/scheduler'
import type { Decision } from '@/lib/workflow/scheduler/step'
import { type FailedTry, storedStep } from '../columns'

export interface StepId {
  nodeId: string
  pass: number
}

export function stepKey({ nodeId, pass }: StepId): string {
  return `${pass}:${nodeId}`
}

/** Feeds stored results to a new scheduler, and yields every decision that it made the first time. */
export function* replay(scheduler: Scheduler, input: JsonObject, steps: Step[]): Generator<Decision> {
  yield* scheduler.start(input)
  const finished = steps.filter(({ resultOrder }) => resultOrder !== null)
  for (const step of finished.sort((a, b) => (a.resultOrder ?? 0) - (b.resultOrder ?? 0))) {
    yield* scheduler.finish(
      step.nodeId,
      step.errorJson
        ? { error: storedStep.error.read(step.errorJson) }
        : { outputs: storedStep.output.read(step.outputJson ?? '{}') },
    )
  }
}

export function triesOf(step: Pick<Step, 'triesJson'> | undefined): FailedTry[] {
  return storedStep.tries.read(step?.triesJson) ?? []
}

/** When the step's current try began. */
export function tryStartOf(step: Step): number {
  return new Date(triesOf(step).at(-1)?.retryAt ?? step.startedAt).getTime()
}

/** Until when the step pauses before its next try. One that was asked for has no pause, whoever's clock dated it. */
export function retryPauseOf(step: Step | undefined): Date | null {
  const last = triesOf(step).at(-1)
  const until = last && !last.requested ? new Date(last.retryAt) : null
  return until && until.getTime() > Date.now() ? until : null
}

export function retriesUsed(tries: FailedTry[]): number {
  return tries.length - 1 - tries.findLastIndex(({ requested }) => requested)
}
