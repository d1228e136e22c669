import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { isAppError } from '@/lib/base/errors'
import { askForText } from '@/lib/platform/models/gateway'

/** The arguments of `llm.ask`, named as in Flocks. */
export const modelQuestionSchema = z.strictObject({
  prompt: z.string().min(1),
  temperature: z.number().min(0).nullish().default(0.2),
  model: z.string().nullish(),
  provider_id: z.string().nullish(),
  timeout_s: z.number().positive().nullish(),
  max_retries: z.int().min(0).default(0),
  retry_delay_s: z.number().min(0).default(1),
})

/** The same request would fail the same way. */
const LASTING: ErrorCode[] = ['no-model', 'model-key-refused', 'model-redirected', 'prompt-too-long']

export async function askModelForCode(
  question: z.output<typeof modelQuestionSchema>,
  { runId, signal }: { runId?: string; idempotencyKey: string; signal: AbortSignal },
): Promise<string> {
  for (let retries = 0; ; retries++) {
    try {
      return await askForText({
        purpose: 'code',
        runId,
        signal,
        model: question.model ?? undefined,
        messages: [{ role: 'user', text: question.prompt }],
        temperature: question.temperature ?? undefined,
        timeoutSeconds: question.timeout_s ?? undefined,
      })
    } catch (error) {
      if (retries >= question.max_retries || !isAppError(error) || LASTING.includes(error.code)) throw error
      await sleep(Math.min(question.retry_delay_s * 1000, 2 ** 31 - 1), undefined, { signal })
    }
  }
}
