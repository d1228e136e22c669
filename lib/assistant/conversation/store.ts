import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { findWorkflow } from '@/lib/engine/library/store'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import type { ToolCall } from '@/lib/platform/models/types'
import { type Entry, entrySchema, type Stored } from './entries'

export interface Conversation {
  id: string
  userId: string
  workflowId: string | null
  title: string
  contextTokens: number
}

export interface ConversationSummary {
  id: string
  title: string
  workflowId: string | null
  updatedAt: string
}

export const conversationSchema = z.object({ workflowId: z.string().nullish() })

export const storedEntry = jsonColumn('ConversationMessage.bodyJson', entrySchema, [liftReasoning])

/** Release 0.1.0 kept a reply's reasoning as text on its first call. */
function liftReasoning(entry: { kind: string; calls: (ToolCall & { reasoning?: string })[] }): unknown {
  const text = entry.kind === 'reply' && entry.calls[0]?.reasoning
  if (!text) return entry
  const calls = entry.calls.map(({ reasoning: _, ...call }) => call)
  return { ...entry, calls, reasoning: { members: { reasoning_content: text } } }
}

export async function createConversation(actor: Actor, input: unknown): Promise<{ id: string }> {
  requireRole(actor, 'analyst')
  const { workflowId = null } = parseWith(conversationSchema, input)
  const userId = actor.id
  if (userId === null) throw new AppError('forbidden', 'Only a user has conversations.')
  if (workflowId !== null) await findWorkflow(workflowId)
  return db().$transaction(async (tx) => {
    const { id } = await tx.conversation.create({ data: { userId, workflowId } })
    await audit(tx, actor, 'conversation.created', id)
    return { id }
  })
}

/** Newest first, leaving out those in which nothing was said. */
export async function listConversations(actor: Actor, workflowId?: string): Promise<ConversationSummary[]> {
  requireRole(actor, 'analyst')
  const rows = await db().conversation.findMany({
    where: { userId: actor.id ?? '', workflowId: workflowId && lookupKey(workflowId), turns: { some: {} } },
    orderBy: { updatedAt: 'desc' },
    select: { id: true, title: true, workflowId: true, updatedAt: true },
  })
  return rows.map((row) => ({ ...row, updatedAt: row.updatedAt.toISOString() }))
}

/** Someone else's is not found, even by an admin. */
export async function ownConversation(actor: Actor, id: string): Promise<Conversation> {
  requireRole(actor, 'analyst')
  const found = await db().conversation.findFirst({ where: { id: lookupKey(id), userId: actor.id ?? '' } })
  if (found) return found
  throw new AppError('conversation-not-found', { en: 'You have no such conversation.', zh: '该对话不存在。' })
}

export async function deleteConversation(actor: Actor, id: string): Promise<void> {
  await ownConversation(actor, id)
  await withConversation(id, async (tx) => {
    await tx.conversation.deleteMany({ where: { id } })
    await audit(tx, actor, 'conversation.deleted', id)
  })
}

/** Writers of one conversation take turns. */
export function withConversation<Result>(
  id: string,
  change: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha:conversation'), hashtext(${id}))`
    return change(tx)
  })
}

export async function loadEntries(conversationId: string, tx: Transaction = db()): Promise<Stored[]> {
  const rows = await tx.conversationMessage.findMany({
    where: { conversationId },
    orderBy: { seq: 'asc' },
  })
  return rows.map(({ seq, turn, bodyJson }) => ({ ...storedEntry.read(bodyJson), seq, turn }))
}

/** The caller holds the conversation's lock. */
export async function appendEntries(
  tx: Transaction,
  { conversationId, number: turn }: { conversationId: string; number: number },
  entries: Entry[],
): Promise<Stored[]> {
  const last = await tx.conversationMessage.aggregate({ where: { conversationId }, _max: { seq: true } })
  const first = (last._max.seq ?? 0) + 1
  await tx.conversationMessage.createMany({
    data: entries.map((entry, at) => ({
      conversationId,
      turn,
      seq: first + at,
      bodyJson: storedEntry.write(entry),
    })),
  })
  return entries.map((entry, at) => ({ ...entry, turn, seq: first + at }))
}
