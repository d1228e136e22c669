import type { Step } from '@/lib/platform/db/generated/client'
import { fromJson } from '@/lib/platform/db/json'
import type { StepError } from '@/lib/workflow/scheduler/step'

/** A try of a step that failed, and was followed by another. */
export interface FailedTry {
  error: StepError
  log: string | null
  /** When the next try may start. */
  retryAt: string
  /** Set if a person, or a retried parent, asked for the next try. The node's own retries then start afresh. */
  requested?: true
}

export function triesOf(step: Pick<Step, 'triesJson'> | undefined): FailedTry[] {
  return fromJson<FailedTry[]>(step?.triesJson ?? null) ?? []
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
