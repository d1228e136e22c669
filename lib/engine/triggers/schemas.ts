import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import { rule } from '@/lib/base/parse-with'
import { faultSchema, phraseSchema } from '@/lib/base/schemas'
import { scheduleSchema, webhookSchema } from '@/lib/engine/library/trigger-settings'
import { RunStatus } from '@/lib/platform/db/generated/enums'

// What the trigger routes take and give. Next.js lets a route file export only its handlers.

const common = { name: plainLine, enabled: z.boolean().default(true) }

export const newTriggerSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('schedule'), ...common, settings: scheduleSchema }),
  z.strictObject({ type: z.literal('webhook'), ...common, settings: webhookSchema.prefault({}) }),
])

export const triggerChangeSchema = z.strictObject({
  name: plainLine.optional(),
  enabled: z.boolean().optional(),
  /** Replaces them whole, and is checked by the trigger's type. */
  settings: z.record(z.string(), z.unknown()).optional(),
})

const KEY_RULE = rule({
  en: 'must be 16 to 500 ASCII letters, digits or signs, with no spaces',
  zh: '必须是 16 至 500 个 ASCII 字母、数字或符号，且不含空格',
})

/** Without `key`, one is generated. */
export const newKeySchema = z.strictObject({
  key: z
    .string()
    .regex(/^[!-~]{16,500}$/, KEY_RULE)
    .optional(),
})

const time = z.iso.datetime()

export const triggerSchema = z.object({
  id: z.string(),
  workflowId: z.string(),
  type: z.string(),
  name: z.string(),
  enabled: z.boolean(),
  settings: z.record(z.string(), z.unknown()),
  /** Why it cannot be enabled. */
  problem: phraseSchema.nullable(),
  /** A webhook's address on this site. */
  path: z.string().nullable(),
  hasKey: z.boolean(),
  /** Only in the reply that made it. */
  key: z.string().optional(),
  nextTimes: z.array(time),
  lastFiredAt: time.nullable(),
  /** The newest of its runs that is still kept. */
  lastRun: z.object({ id: z.string(), status: z.enum(RunStatus) }).nullable(),
  /** Why it last started no run. The next run that it starts clears this. */
  lastError: faultSchema.extend({ at: time }).nullable(),
})
export type TriggerView = z.infer<typeof triggerSchema>

export const triggerListSchema = z.object({ triggers: z.array(triggerSchema) })
export const deletedTriggerSchema = z.object({ id: z.string(), deleted: z.literal(true) })

export const hookQuerySchema = z.object({ wait: z.coerce.number().min(0).max(3600).default(0) })

/** Less than a Run: a sender is not shown who was asked what. With no run, or none left, `id` is null. */
export const hookReplySchema = z.object({
  id: z.string().nullable(),
  status: z.enum([...Object.values(RunStatus), 'filtered', 'removed']),
  repeated: z.boolean(),
  output: z.record(z.string(), z.unknown()).nullable(),
  error: z.object({ code: z.string(), message: z.string() }).nullable(),
})
export type HookReply = z.infer<typeof hookReplySchema>
