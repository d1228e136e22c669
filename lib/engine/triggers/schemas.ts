import { z } from 'zod'
import { plainLine } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { rule } from '@/lib/base/parse-with'
import type { Fault } from '@/lib/base/schemas'
import { scheduleSchema, webhookSchema } from '@/lib/engine/library/trigger-settings'
import type { RunStatus } from '@/lib/platform/db/generated/enums'

// What the trigger routes take and give.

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

export interface TriggerView {
  id: string
  workflowId: string
  type: string
  name: string
  enabled: boolean
  settings: JsonObject
  /** Why it cannot be enabled. */
  problem: Phrase | null
  /** A webhook's address on this site. */
  path: string | null
  hasKey: boolean
  /** Only in the reply that made it. */
  key?: string
  nextTimes: string[]
  lastFiredAt: string | null
  /** The newest of its runs that is still kept. */
  lastRun: { id: string; status: RunStatus } | null
  /** Why it last started no run. The next run that it starts clears this. */
  lastError: (Fault & { at: string }) | null
}

export const hookQuerySchema = z.object({ wait: z.coerce.number().min(0).max(3600).default(0) })

/** Less than a Run: a sender is not shown who was asked what. With no run, or none left, `id` is null. */
export interface HookReply {
  id: string | null
  status: RunStatus | 'filtered' | 'removed'
  repeated: boolean
  output: JsonObject | null
  error: { code: string; message: string } | null
}
