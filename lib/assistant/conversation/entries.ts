import { z } from 'zod'
import { faultSchema, phraseSchema } from '@/lib/base/schemas'
import { reasoningSchema, type ToolCall, toolCallSchema } from '@/lib/platform/models/types'

/** What the page shows for a result. It comes from Paicha's own tools, never from the model's words. */
const resultCardSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('proposal'), id: z.string() }),
  z.object({ kind: z.literal('workflow'), id: z.string() }),
  z.object({ kind: z.literal('run'), id: z.string() }),
  z.object({ kind: z.literal('report'), fileName: z.string(), url: z.string() }),
])
export type Card = z.infer<typeof resultCardSchema>

const userEntrySchema = z.object({
  kind: z.literal('user'),
  text: z.string(),
  /** `sent` is what the model gets: the whole text, or its first part. */
  files: z.array(
    z.object({ name: z.string(), notes: z.array(phraseSchema), inParts: z.boolean(), sent: z.string() }),
  ),
})
export type UserEntry = z.infer<typeof userEntrySchema>

const replyEntrySchema = z.object({
  kind: z.literal('reply'),
  text: z.string(),
  calls: z.array(toolCallSchema),
  reasoning: reasoningSchema.optional(),
  cutOff: z.boolean(),
  /** The prompt and this reply, as the provider counted them. */
  tokens: z.number(),
})
export type ReplyEntry = z.infer<typeof replyEntrySchema>

const resultEntrySchema = z.object({
  kind: z.literal('result'),
  call: toolCallSchema,
  /** As the model gets it. */
  text: z.string(),
  fault: faultSchema.optional(),
  card: resultCardSchema.optional(),
})
export type ResultEntry = z.infer<typeof resultEntrySchema>

/** A stored message. A `note` is Paicha's word to the model, and a `warning` its word to the person. */
export const entrySchema = z.discriminatedUnion('kind', [
  userEntrySchema,
  replyEntrySchema,
  resultEntrySchema,
  z.object({ kind: z.literal('note'), text: z.string() }),
  z.object({ kind: z.literal('warning'), fault: faultSchema }),
  z.object({ kind: z.literal('summary'), text: z.string(), through: z.number() }),
])
export type Entry = z.infer<typeof entrySchema>

export type Stored<Body = Entry> = Body & { seq: number; turn: number }

export type TurnStatus = 'running' | 'waiting' | 'done' | 'stopped' | 'failed'

/** The last reply's calls that have no result yet. Counted, since some providers repeat a call's id. */
export function unansweredCalls(entries: Entry[]): ToolCall[] {
  const at = entries.findLastIndex(({ kind }) => kind === 'reply')
  const reply = entries[at]
  if (reply?.kind !== 'reply') return []
  return reply.calls.slice(entries.slice(at).filter(({ kind }) => kind === 'result').length)
}
