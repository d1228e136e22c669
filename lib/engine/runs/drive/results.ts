import { isAppError, messageOf } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { verbatim } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import type { Mask } from '@/lib/platform/secrets/mask'
import { type Definition, runtimeOption, type WorkflowNode } from '@/lib/workflow/definition'
import { reworded, type StepError, stepError } from '@/lib/workflow/scheduler/step'
import { storedStep } from '../columns'
import type { StoredResult } from './journal'

export const DEFAULT_TIMEOUT_SECONDS = 300
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** Flocks' way for a workflow to say that it failed. */
export const REPORTED_FAILURE = stepError('reported-failure', {
  en: 'The workflow ended with workflow_success: false. Its last step’s output may say why.',
  zh: '工作流以 workflow_success: false 结束，原因可查看最后一步的输出。',
})

export function succeeded(outputs: JsonObject): StoredResult {
  const outputJson = storedStep.output.write(outputs)
  const bytes = Buffer.byteLength(outputJson)
  if (bytes <= LIMITS.stepOutputBytes) return { outputJson }
  const [size, limit] = [formatBytes(bytes), formatBytes(LIMITS.stepOutputBytes)]
  return {
    error: stepError('output-too-large', {
      en: `The step's output takes ${size}; the limit is ${limit}.`,
      zh: `步骤输出大小为 ${size}，上限为 ${limit}。`,
    }),
  }
}

export function failed(error: unknown): { error: StepError } {
  return {
    error: isAppError(error)
      ? stepError(error.code, error.phrase)
      : stepError('step-failed', verbatim(messageOf(error))),
  }
}

export function timeoutSecondsOf(node: WorkflowNode, definition: Definition): number {
  const seconds = node.timeout_s ?? runtimeOption(definition, 'node_timeout_s', 'nodeTimeoutS')
  return typeof seconds === 'number' && seconds > 0 ? seconds : DEFAULT_TIMEOUT_SECONDS
}

export function timedOutAfter(seconds: number): { error: StepError } {
  return {
    error: stepError('timeout', {
      en: `The step took longer than ${seconds} s.`,
      zh: `步骤运行超过 ${seconds} 秒。`,
    }),
  }
}

/** Never rejects. A time-out is a failure, not an empty output. `left` is for a step that has used some of its time. */
export async function resultWithin<Outcome>(
  seconds: number,
  runEnded: AbortSignal,
  perform: (signal: AbortSignal) => Promise<Outcome>,
  left = seconds * 1000,
): Promise<Outcome | { error: StepError }> {
  const { error } = timedOutAfter(seconds)
  if (left <= 0) return { error }
  const step = new AbortController()
  const abort = (): void => step.abort()
  const timer = setTimeout(abort, Math.min(left, LONGEST_TIMER_MS))
  const timedOut = new Promise<{ error: StepError }>((resolve) =>
    step.signal.addEventListener('abort', () => resolve({ error })),
  )
  runEnded.addEventListener('abort', abort)
  try {
    return await Promise.race([timedOut, perform(step.signal)])
  } catch (thrown) {
    return failed(thrown)
  } finally {
    clearTimeout(timer)
    runEnded.removeEventListener('abort', abort)
  }
}

/** Adds what the work printed to its result, and hides the secrets in both. Never rejects. */
export async function recordOf(
  loadingMask: Promise<Mask>,
  work: (log: (text: string) => void) => Promise<StoredResult>,
): Promise<StoredResult> {
  const printed: string[] = []
  try {
    const mask = await loadingMask
    const result = masked(await work((text) => printed.push(text)), mask)
    return printed.length > 0 ? { ...result, log: mask.text(printed.join('')) } : result
  } catch (error) {
    return failed(error)
  }
}

function masked(result: StoredResult, mask: Mask): StoredResult {
  if (mask.isEmpty) return result
  if ('error' in result) return { error: reworded(result.error, (message) => mask.phrase(message)) }
  return succeeded(mask.json(storedStep.output.read(result.outputJson)) as JsonObject)
}
