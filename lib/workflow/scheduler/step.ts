import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'

export const stepErrorSchema = z.object({
  /** Any string, as an earlier release may have stored it. */
  code: z.string(),
  message: z.string(),
  messageI18n: phraseSchema,
  /** Set on a run's error: the node that failed. */
  nodeId: z.string().optional(),
})
export type StepError = z.infer<typeof stepErrorSchema>

export function stepError(code: ErrorCode, message: Phrase): StepError {
  return { code, message: message.en, messageI18n: message }
}

export function reworded(error: StepError, reword: (message: Phrase) => Phrase): StepError {
  const messageI18n = reword(error.messageI18n)
  return { ...error, message: messageI18n.en, messageI18n }
}

export type StepResult = { outputs: JsonObject } | { error: StepError }

export interface StepToRun {
  kind: 'run'
  nodeId: string
  /** Counts from 1, and rises each time a loop comes back to the node. */
  pass: number
  /** Valid until the step's result is handed back; copy it to keep it. */
  inputs: JsonObject
  /** The step must fail with this, unrun: its join stalled, its inputs conflict, or it has no route. */
  refusal: StepError | null
}

export type Ending = { status: 'succeeded'; output: JsonObject } | { status: 'failed'; error: StepError }

export type Decision = StepToRun | { kind: 'skip'; nodeId: string; pass: number } | ({ kind: 'end' } & Ending)
