import type { Phrase } from '@/lib/base/language'
import type { Reasoning, ToolCall } from '@/lib/platform/models/types'

export interface Fault {
  code: string
  message: Phrase
}

/** What the page shows for a result. It comes from Paicha's own tools, never from the model's words. */
export type Card =
  | { kind: 'proposal'; id: string }
  | { kind: 'workflow'; id: string }
  | { kind: 'run'; id: string }
  | { kind: 'report'; fileName: string; url: string }

export interface UserEntry {
  kind: 'user'
  text: string
  /** `sent` is what the model gets: the whole text, or its first part. */
  files: { name: string; notes: Phrase[]; inParts: boolean; sent: string }[]
}

export interface ReplyEntry {
  kind: 'reply'
  text: string
  /** 0.1.0 kept reasoning only as text on the first call. */
  calls: (ToolCall & { reasoning?: string })[]
  reasoning?: Reasoning
  cutOff: boolean
  /** The prompt and this reply, as the provider counted them. */
  tokens: number
}

export interface ResultEntry {
  kind: 'result'
  call: ToolCall
  /** As the model gets it. */
  text: string
  fault?: Fault
  card?: Card
}

/** A stored message. A `note` is Paicha's word to the model, and a `warning` its word to the person. */
export type Entry =
  | UserEntry
  | ReplyEntry
  | ResultEntry
  | { kind: 'note'; text: string }
  | { kind: 'warning'; fault: Fault }
  | { kind: 'summary'; text: string; through: number }

export type Stored<Body = Entry> = Body & { seq: number; turn: number }

export type TurnStatus = 'running' | 'waiting' | 'done' | 'stopped' | 'failed'

/** The last reply's calls that have no result yet. Counted, since some providers repeat a call's id. */
export function unansweredCalls(entries: Entry[]): ToolCall[] {
  const at = entries.findLastIndex(({ kind }) => kind === 'reply')
  const reply = entries[at]
  if (reply?.kind !== 'reply') return []
  return reply.calls.slice(entries.slice(at).filter(({ kind }) => kind === 'result').length)
}
