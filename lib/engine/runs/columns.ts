import { z } from 'zod'
import { jsonObjectSchema } from '@/lib/base/schemas'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { stepErrorSchema } from '@/lib/workflow/scheduler/step'

export const storedRun = {
  input: jsonColumn('Run.inputJson', jsonObjectSchema),
  output: jsonColumn('Run.outputJson', jsonObjectSchema),
  error: jsonColumn('Run.errorJson', stepErrorSchema),
  fixedKeys: jsonColumn('Run.fixedKeysJson', z.array(z.string())),
}

/** A try of a step that failed, and was followed by another. */
const failedTrySchema = z.object({
  error: stepErrorSchema,
  log: z.string().nullable(),
  /** When the next try may start. */
  retryAt: z.string(),
  /** Set if a person, or a retried parent, asked for the next try. The node's own retries then start afresh. */
  requested: z.literal(true).optional(),
})
export type FailedTry = z.infer<typeof failedTrySchema>

export const storedStep = {
  output: jsonColumn('Step.outputJson', jsonObjectSchema),
  error: jsonColumn('Step.errorJson', stepErrorSchema),
  log: jsonColumn('Step.logJson', z.string()),
  tries: jsonColumn('Step.triesJson', z.array(failedTrySchema)),
}
