import type { Phrase } from '@/lib/base/language'
import type { Fault } from '@/lib/base/schemas'
import type { Held } from '@/lib/engine/library/freshness'
import type { Actor } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { modelFor } from '@/lib/platform/models/models'
import type { ToolCall } from '@/lib/platform/models/types'
import type { Op } from '@/lib/workflow/edits/ops'
import { type Entry, type Stored, type TurnStatus, type UserEntry, unansweredCalls } from './entries'
import { type OpenQuestion, openQuestionsOf } from './open-items'
import { type Preview, storedProposal } from './propose'
import { loadEntries, ownConversation } from './store'
import { settledLastTurn, storedTurn } from './turn-state'

export type ShownEntry = Stored<
  | Exclude<Entry, UserEntry>
  | { kind: 'user'; text: string; files: { name: string; notes: Phrase[]; inParts: boolean }[] }
>

export interface TurnView {
  number: number
  status: TurnStatus
  model: string
  rulesVersion: number | null
  entries: ShownEntry[]
  /** The reply that is arriving, or that the turn ended in the middle of. */
  partial: string
  error: Fault | null
}

export interface ProposalView extends Preview {
  id: string
  /** The turn that made it. */
  turn: number
  workflowId: string
  status: 'pending' | 'accepting' | 'accepted' | 'rejected' | 'outdated'
  ops: Op[]
  hold: Held | null
  storedRevision: number | null
}

export interface ConversationView {
  id: string
  title: string
  workflowId: string | null
  turns: TurnView[]
  /** The call that is running, or that waits for the person to allow it. */
  openCall: ToolCall | null
  proposals: ProposalView[]
  questions: OpenQuestion[]
  /** In tokens. `null` with no model. */
  context: { used: number; compactAt: number; window: number } | null
}

export async function getConversation(actor: Actor, id: string): Promise<ConversationView> {
  await ownConversation(actor, id)
  await settledLastTurn(id)
  // The turns first: one that is seen to have ended has all its messages stored.
  const turns = await db().conversationTurn.findMany({
    where: { conversationId: id },
    orderBy: { number: 'asc' },
  })
  const entries = await loadEntries(id)
  const [{ title, workflowId, contextTokens }, model, questions, proposals] = await Promise.all([
    ownConversation(actor, id),
    modelFor('assistant'),
    openQuestionsOf(entries),
    db().editProposal.findMany({
      where: { conversationId: id, status: { not: 'superseded' } },
      orderBy: { id: 'asc' },
    }),
  ])
  const madeIn = (proposalId: string): number | undefined =>
    entries.find(
      (entry) => entry.kind === 'result' && entry.card?.kind === 'proposal' && entry.card.id === proposalId,
    )?.turn
  return {
    id,
    title,
    workflowId,
    questions,
    openCall: unansweredCalls(entries)[0] ?? null,
    context: model && { used: contextTokens, compactAt: model.compactAt, window: model.contextWindow },
    turns: turns.map(({ number, status, model, rulesVersion, partialJson, errorJson }) => ({
      number,
      model,
      rulesVersion,
      status: status as TurnStatus,
      entries: entries.filter(({ turn }) => turn === number).map(shown),
      partial: storedTurn.partial.read(partialJson) ?? '',
      error: storedTurn.error.read(errorJson),
    })),
    proposals: proposals.map((row) => ({
      ...storedProposal.preview.read(row.previewJson),
      id: row.id,
      turn: madeIn(row.id) ?? turns.length,
      workflowId: row.workflowId,
      status: row.status as ProposalView['status'],
      ops: storedProposal.ops.read(row.opsJson),
      hold: storedProposal.hold.read(row.holdJson),
      storedRevision: row.storedRevision,
    })),
  }
}

function shown(entry: Stored): ShownEntry {
  if (entry.kind === 'reply') return { ...entry, reasoning: undefined }
  if (entry.kind !== 'user') return entry
  return { ...entry, files: entry.files.map(({ sent: _text, ...file }) => file) }
}
