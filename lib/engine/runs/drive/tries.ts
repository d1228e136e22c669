import type { Step } from '@/lib/platform/db/generated/client'
import { type FailedTry, storedStep } from '../columns'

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
