import { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import { parseWith, rule } from '@/lib/base/parse-with'
import type { Fault } from '@/lib/base/schemas'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import type { Transaction } from '@/lib/platform/db/client'
import { pickModel } from '@/lib/platform/models/models'
import { estimateText } from '@/lib/platform/models/tokens'
import type { ModelInfo } from '@/lib/platform/models/types'
import { currentRules } from '../rules/rules'
import { failedResult } from './calls'
import { type Entry, unansweredCalls } from './entries'
import { attach } from './files'
import { partTokens } from './parts'
import { RunningTurn } from './running-turn'
import { appendEntries, loadEntries, ownConversation, withConversation } from './store'
import { endTurn, lastTurn, renewLease, setStatus, settledLastTurn, type TurnState } from './turn-state'

const MOST_FILES = 10
const TITLE_LENGTH = 80

/** A message, another try after a turn that did not finish, or the decision on the call that a turn waits with. */
export const turnSchema = z
  .strictObject({
    text: z.string().optional(),
    fileIds: z.array(z.string()).max(MOST_FILES).optional(),
    retry: z.literal(true).optional(),
    confirm: z.strictObject({ turn: z.int(), allow: z.boolean() }).optional(),
  })
  .refine(
    ({ text, fileIds, retry, confirm }) =>
      [text?.trim() || fileIds?.length, retry, confirm].filter(Boolean).length === 1,
    rule({ en: 'give one of a message, “retry” and “confirm”', zh: '须提供消息、retry 或 confirm 之一' }),
  )

type TurnRequest = z.infer<typeof turnSchema>

const DECLINED: Fault = {
  code: 'call-declined' satisfies ErrorCode,
  message: { en: 'The person did not allow this call, so it did not run.', zh: '该调用未获允许，未执行。' },
}
const RETRY = 'The last turn did not finish. Go on from where it stopped, without repeating what was done.'

/** Returns once the turn is stored. It then runs by itself, whether or not a browser is watching. */
export async function startTurn(
  actor: Actor,
  conversationId: string,
  input: unknown,
): Promise<{ turn: number; finished: Promise<void> }> {
  requireRole(actor, 'analyst')
  const request = parseWith(turnSchema, input)
  const conversation = await ownConversation(actor, conversationId)
  const [model, rules] = await Promise.all([pickModel('assistant'), currentRules()])
  const message = request.retry || request.confirm ? null : await messageOf(conversationId, request, model)
  await settledLastTurn(conversationId)
  const { key, entries } = await withConversation(conversationId, async (tx) => {
    const last = await lastTurn(conversationId, tx)
    const opening = await closeLast(tx, last, request)
    const key = { conversationId, number: (last?.number ?? 0) + 1 }
    await tx.conversationTurn.create({
      data: { ...key, status: 'running', model: model.model, rulesVersion: rules?.version },
    })
    await renewLease(tx, key, '')
    await appendEntries(tx, key, message ? [message] : opening)
    await tx.conversation.updateMany({
      where: { id: conversationId },
      data: { updatedAt: new Date(), ...(!last && message && { title: titleOf(message) }) },
    })
    await audit(tx, actor, 'conversation.turn-started', conversationId, {
      turn: key.number,
      confirm: request.confirm,
    })
    return { key, entries: await loadEntries(conversationId, tx) }
  })
  const { runTurn } = await import('./loop')
  const plan = { model, rules, allowed: request.confirm?.allow ?? false }
  return { turn: key.number, finished: runTurn(new RunningTurn(conversation, key, entries), plan) }
}

export async function stopTurn(actor: Actor, conversationId: string): Promise<void> {
  requireRole(actor, 'analyst')
  await ownConversation(actor, conversationId)
  await withConversation(conversationId, async (tx) => {
    const turn = await lastTurn(conversationId, tx)
    if (turn?.status !== 'running' && turn?.status !== 'waiting') return
    await endTurn(tx, turn, 'stopped')
    await audit(tx, actor, 'conversation.turn-stopped', conversationId, { turn: turn.number })
  })
}

/** Checks that the request may follow the last turn, and returns what opens a turn that has no message. */
async function closeLast(
  tx: Transaction,
  last: TurnState | null,
  { retry, confirm }: TurnRequest,
): Promise<Entry[]> {
  if (last?.status === 'running') {
    throw new AppError('turn-running', {
      en: 'The assistant is still working in this conversation. Wait for it, or stop it.',
      zh: '助手仍在处理本对话，请等待或先停止。',
    })
  }
  if (confirm) {
    if (last?.status !== 'waiting' || last.number !== confirm.turn) {
      const message = { en: 'That call is no longer waiting.', zh: '该调用已不再等待确认。' }
      throw new AppError('nothing-to-confirm', message)
    }
    await setStatus(tx, last, 'done')
    const [call] = unansweredCalls(await loadEntries(last.conversationId, tx))
    return call && !confirm.allow ? [failedResult(call, DECLINED)] : []
  }
  if (retry && last?.status !== 'failed' && last?.status !== 'stopped') {
    const message = { en: 'There is no unfinished turn to try again.', zh: '没有可重试的未完成对话。' }
    throw new AppError('nothing-to-retry', message)
  }
  if (last?.status === 'waiting') await endTurn(tx, last, 'stopped')
  return [{ kind: 'note', text: RETRY }]
}

/** Compaction keeps the last message whole, so one that is too long is refused before it can block the conversation. */
async function messageOf(
  conversationId: string,
  { text = '', fileIds = [] }: TurnRequest,
  model: ModelInfo,
): Promise<Entry & { kind: 'user' }> {
  const [tokens, most] = [estimateText(text), Math.floor(model.compactAt / 3)]
  if (tokens > most) {
    const [size, limit, window] = [tokens, most, model.contextWindow].map((count) =>
      count.toLocaleString('en'),
    )
    throw new AppError('message-too-long', {
      en: `The message has about ${size} tokens, and with a window of ${window} one may have ${limit}. Attach it as a file, which is read in parts.`,
      zh: `消息约有 ${size} 个 token；上下文窗口为 ${window} 时，单条消息的上限为 ${limit}。请作为文件上传，助手会分段读取。`,
    })
  }
  const share = Math.floor(partTokens(model) / fileIds.length)
  return {
    kind: 'user',
    text,
    files: await Promise.all(fileIds.map((id) => attach(conversationId, id, share))),
  }
}

function titleOf({ text, files }: Entry & { kind: 'user' }): string {
  const letters = [...(text.trim() || files[0]?.name || '').replace(/[\p{Cc}\p{Cs}\s]+/gu, ' ')]
  return letters.length > TITLE_LENGTH ? `${letters.slice(0, TITLE_LENGTH - 1).join('')}…` : letters.join('')
}
