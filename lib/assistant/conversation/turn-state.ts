import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { type Fault, faultSchema } from '@/lib/base/schemas'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { failedResult } from './calls'
import { type TurnStatus, unansweredCalls } from './entries'
import { appendEntries, loadEntries, withConversation } from './store'

export interface TurnKey {
  conversationId: string
  number: number
}

export interface TurnState extends TurnKey {
  status: TurnStatus
  partialJson: string | null
  lapsed: boolean
}

/** By the database's clock. A turn whose server has been silent for this long is over. */
const LEASE_SECONDS = 15

const INTERRUPTED: Fault = {
  code: 'turn-interrupted' satisfies ErrorCode,
  message: {
    en: 'The server stopped in the middle of this turn. Everything above is kept.',
    zh: '服务器在本轮对话中途停止，以上内容均已保留。',
  },
}
const UNFINISHED: Fault = {
  code: 'call-unfinished' satisfies ErrorCode,
  message: {
    en: 'The turn ended before this call returned, so it may or may not have taken effect. Check before repeating it.',
    zh: '本轮对话在该调用返回前已结束，无法确定其是否生效。重试前请先核实。',
  },
}
const NOT_RUN: Fault = {
  code: 'call-not-run' satisfies ErrorCode,
  message: { en: 'The turn ended first, so this call did not run.', zh: '本轮对话已结束，该调用未执行。' },
}

export const storedTurn = {
  partial: jsonColumn('ConversationTurn.partialJson', z.string()),
  error: jsonColumn('ConversationTurn.errorJson', faultSchema),
}

export async function lastTurn(conversationId: string, tx: Transaction = db()): Promise<TurnState | null> {
  const [turn] = await tx.$queryRaw<TurnState[]>`
    SELECT "conversationId", number, status, "partialJson",
      status = 'running' AND "leaseUntil" < clock_timestamp() AS lapsed
    FROM "ConversationTurn" WHERE "conversationId" = ${conversationId} ORDER BY number DESC LIMIT 1`
  return turn ?? null
}

/** The last turn, after ending it if its server has died. */
export async function settledLastTurn(conversationId: string): Promise<TurnState | null> {
  const seen = await lastTurn(conversationId)
  if (!seen?.lapsed) return seen
  return withConversation(conversationId, async (tx) => {
    const turn = await lastTurn(conversationId, tx)
    if (turn?.lapsed) await endTurn(tx, turn, 'failed', INTERRUPTED)
    return lastTurn(conversationId, tx)
  })
}

/** Stores the reply so far. False once the turn has been ended, from whichever process. */
export async function renewLease(tx: Transaction, turn: TurnKey, partial: string): Promise<boolean> {
  const count = await tx.$executeRaw`
    UPDATE "ConversationTurn" SET "partialJson" = ${storedTurn.partial.write(partial || null)},
      "leaseUntil" = clock_timestamp() + make_interval(secs => ${LEASE_SECONDS})
    WHERE "conversationId" = ${turn.conversationId} AND number = ${turn.number} AND status = 'running'`
  return count > 0
}

export async function setStatus(
  tx: Transaction,
  { conversationId, number }: TurnKey,
  status: TurnStatus,
  fault?: Fault,
): Promise<void> {
  await tx.conversationTurn.updateMany({
    where: { conversationId, number },
    data: { status, errorJson: fault && storedTurn.error.write(fault) },
  })
}

/** Gives every open call a result, without which a provider would refuse the conversation from then on. */
export async function endTurn(
  tx: Transaction,
  turn: TurnKey & { status: TurnStatus },
  status: TurnStatus,
  fault?: Fault,
): Promise<void> {
  const results = unansweredCalls(await loadEntries(turn.conversationId, tx)).map((call, index) =>
    failedResult(call, index === 0 && turn.status === 'running' ? UNFINISHED : NOT_RUN),
  )
  await appendEntries(tx, turn, results)
  await setStatus(tx, turn, status, fault)
}
