import type { JsonObject } from '@/lib/base/json'
import type { Step } from '@/lib/platform/db/generated/client'
import type { Scheduler } from '@/lib/workflow/scheduler/scheduler'
import type { Decision } from '@/lib/workflow/scheduler/step'
import { storedStep } from '../columns'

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
