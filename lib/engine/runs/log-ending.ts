import { log } from '@/lib/platform/config/log'
import type { StepError } from '@/lib/workflow/scheduler/step'

/** Called once the ending has committed. An error's message is left out, since it may quote a run's data. */
export function logEnding(runId: string, { status, error }: { status: string; error?: StepError }): void {
  log.info('Run ended', { runId, status, code: error?.code, nodeId: error?.nodeId })
}
