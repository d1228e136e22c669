import { z } from 'zod'
import { QuestionState, RunStatus, StepStatus } from '@/lib/platform/db/generated/enums'
import { definitionSchema } from '@/lib/workflow/definition'

// The members that scripts rely on. A reply may have more.

export const anyObject = z.record(z.string(), z.unknown())
const [text, time] = [z.string(), z.iso.datetime()]
const failure = z.object({ code: text, message: text })

export const errorReply = z.object({
  error: failure.extend({
    messageI18n: z.object({ en: text, zh: text }).optional(),
    fields: z.array(z.object({ path: text, message: z.object({ en: text, zh: text }) })).optional(),
  }),
})

export const runReply = z.object({
  id: text,
  workflowId: text,
  revision: z.int(),
  version: z.int(),
  test: z.boolean(),
  status: z.enum(RunStatus),
  startedBy: text,
  createdAt: time,
  finishedAt: time.nullable(),
  wakeAt: time.nullable(),
  input: anyObject,
  output: anyObject.nullable(),
  error: failure.nullable(),
  steps: z.array(z.object({ nodeId: text, pass: z.int(), status: z.enum(StepStatus) })),
  questions: z.array(
    z.object({
      id: text,
      nodeId: text,
      state: z.enum(QuestionState),
      form: anyObject,
      values: anyObject.nullable(),
    }),
  ),
  gates: z.array(
    z.object({
      id: text,
      title: anyObject,
      verdict: z.enum(['green', 'red', 'fault', 'not_applicable', 'skipped']),
      checked: z.int(),
      failures: z.array(anyObject),
      reason: text.optional(),
      outdated: z.boolean().optional(),
    }),
  ),
  reports: z.array(
    z.object({
      id: text,
      fileName: text,
      url: text,
      outdated: z.boolean(),
      current: z.object({ id: text, fileName: text, url: text }).optional(),
    }),
  ),
  verdict: anyObject.optional(),
})

export const stepReply = z.object({
  nodeId: text,
  pass: z.int(),
  status: z.enum(StepStatus),
  input: anyObject.nullable(),
  output: anyObject.nullable(),
  error: failure.nullable(),
  log: text.nullable(),
})

export const problemsReply = z.array(
  failure.extend({ severity: z.enum(['error', 'warning']), nodeId: text.optional() }),
)

export const workflowReply = z.object({
  id: text,
  revision: z.int(),
  publishedRevision: z.int().nullable(),
  archived: z.boolean(),
  builtIn: z.boolean(),
  definition: definitionSchema,
  problems: problemsReply,
})

export const changeReply = z.object({
  revision: z.int(),
  author: text,
  at: time,
  ops: z.array(anyObject).nullable(),
})

export const trialReply = z.object({ output: z.unknown(), error: failure.nullable(), next: z.array(text) })

export const secretReply = z.object({ name: text, hosts: z.array(text), updatedBy: text, updatedAt: time })

export function pageOf(item: z.ZodType): z.ZodType {
  return z.object({ items: z.array(item), total: z.int() })
}
