import { z } from 'zod'
import { AppError } from '@/lib/base/errors'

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

export async function askModel(
  _question: z.output<typeof modelQuestionSchema>,
  _context: { idempotencyKey: string; signal: AbortSignal },
): Promise<string> {
  throw new AppError('unavailable', 'no-model', {
    en: 'The code asked a model, but no model is set up.',
    zh: '代码调用了模型，但尚未配置任何模型。',
  })
}
