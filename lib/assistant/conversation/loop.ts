import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import type { Fault } from '@/lib/base/schemas'
import type { Actor } from '@/lib/platform/accounts/roles'
import { log } from '@/lib/platform/config/log'
import { askModel } from '@/lib/platform/models/gateway'
import { estimateTokens } from '@/lib/platform/models/tokens'
import type { Message, ModelInfo, Reply, ToolCall, ToolOffer } from '@/lib/platform/models/types'
import type { Rules } from '../rules/rules'
import { CAPS, faultOf, samenessOf } from './calls'
import { compact } from './compact'
import { type Stored, type TurnStatus, unansweredCalls } from './entries'
import { historyOf, messagesOf } from './history'
import { describeOpenItems, tellDecisions } from './open-items'
import { partTokens } from './parts'
import { systemPrompt } from './prompt'
import { currentActor, offerTo, runCall } from './run-call'
import type { RunningTurn } from './running-turn'
import { endTurn, setStatus } from './turn-state'

export interface TurnPlan {
  model: ModelInfo
  rules: Rules | null
  /** The person has allowed the first open call. Never stored, so that it cannot be used twice. */
  allowed: boolean
}

interface Prompt {
  system: string
  messages: Message[]
  tools: ToolOffer[]
}

/** Of the room for messages, what compaction leaves as it is. */
const KEPT_SHARE = 0.4

/** Never rejects: how the turn ended is stored with it. */
export async function runTurn(turn: RunningTurn, plan: TurnPlan): Promise<void> {
  try {
    const status = await takeSteps(turn, plan)
    await turn.write((tx) => setStatus(tx, turn.key, status))
  } catch (error) {
    if (turn.signal.aborted) return
    await turn
      .write((tx) => endTurn(tx, { ...turn.key, status: 'running' }, 'failed', faultOf(error)))
      .catch(
        (unstored: unknown) =>
          turn.signal.aborted || log.error('A failed turn could not be stored', { error: unstored }),
      )
  } finally {
    turn.close()
  }
}

async function takeSteps(turn: RunningTurn, plan: TurnPlan): Promise<TurnStatus> {
  const failures = new Map<string, number>()
  const systemFor = steadySystem(turn, plan.rules)
  let { allowed } = plan
  for (let step = 0; ; step++) {
    // Alike failures in one reply count once: the model has not yet had a chance to learn from the first.
    const faults = new Map<string | null, Fault | undefined>()
    for (const call of unansweredCalls(turn.entries)) {
      const result = await runCall(turn, call, { allowed, tokens: partTokens(plan.model) })
      if (result === 'needs-confirmation') return 'waiting'
      allowed = false
      await turn.add(result)
      faults.set(samenessOf(result), result.fault)
    }
    for (const [sameness, fault] of faults) {
      if (!sameness || !fault) continue
      failures.set(sameness, (failures.get(sameness) ?? 0) + 1)
      if (failures.get(sameness) === CAPS.sameFailure) throw sameFailure(fault)
    }
    if (step === CAPS.steps) throw tooManySteps()
    const { calls, finish } = await askNext(turn, plan.model, systemFor)
    if (calls.length > 0) continue
    if (finish === 'length') throw replyCutOff(plan.model)
    return 'done'
  }
}

/** Claude's reasoning holds only while all before it stays, so this is read anew only with a new role or summary. */
function steadySystem(turn: RunningTurn, rules: Rules | null): (actor: Actor) => Promise<string> {
  let kept = { key: '', text: '' }
  return async (actor) => {
    const key = `${actor.role} ${turn.entries.findLastIndex(({ kind }) => kind === 'summary')}`
    if (key !== kept.key) {
      const standing = await systemPrompt(actor, turn.conversation.workflowId, rules)
      kept = { key, text: `${standing}\n\n${await describeOpenItems(turn)}`.trim() }
    }
    return kept.text
  }
}

async function askNext(
  turn: RunningTurn,
  model: ModelInfo,
  systemFor: (actor: Actor) => Promise<string>,
): Promise<Reply> {
  const actor = await currentActor(turn)
  await tellDecisions(turn)
  const tools = await offerTo(actor)
  const prompt = async (): Promise<Prompt> => ({
    system: await systemFor(actor),
    tools,
    messages: historyOf(turn.entries),
  })
  const whole = await prompt()
  const room = model.compactAt - estimateTokens({ ...whole, messages: [] })
  if (tokensUsed(turn.entries, whole) >= model.compactAt) await tryCompacting(turn, actor, room * KEPT_SHARE)

  const onText = (delta: string): void => {
    turn.partial += delta
  }
  const ask = async (): Promise<Reply> =>
    askModel({ purpose: 'assistant', actor, signal: turn.signal, onText, ...(await prompt()) }).catch(
      (error: unknown) => {
        // What the model wrote to a prompt that was cut is no part of an answer.
        if (isTooLong(error)) turn.partial = ''
        throw error
      },
    )
  const reply = await ask().catch(async (error: unknown) => {
    // The provider counts more tokens than were estimated.
    if (isTooLong(error) && (await tryCompacting(turn, actor, 0))) return ask()
    throw error
  })
  const { text, reasoning, finish, usage } = reply
  const calls = withOwnIds(reply.calls, turn.entries)
  const tokens = usage.input + usage.output
  const sent = await prompt()
  sent.messages.push({ role: 'assistant', text, calls, reasoning })
  const contextTokens = Math.max(tokens, estimateTokens(sent))
  turn.partial = ''
  await turn.add({ kind: 'reply', text, calls, reasoning, tokens, cutOff: finish === 'length' }, (tx) =>
    tx.conversation.updateMany({ where: { id: turn.key.conversationId }, data: { contextTokens } }),
  )
  return reply
}

function isTooLong(error: unknown): boolean {
  return isAppError(error) && error.code === 'prompt-too-long'
}

/** The estimate, or the provider's last count with what has been added since, whichever is more. */
function tokensUsed(entries: Stored[], prompt: Prompt): number {
  const at = entries.findLastIndex(({ kind }) => kind === 'reply' || kind === 'summary')
  const last = entries[at]
  const counted = last?.kind === 'reply' ? last.tokens : 0
  const since = counted > 0 ? estimateTokens({ messages: messagesOf(entries.slice(at + 1)) }) : 0
  return Math.max(estimateTokens(prompt), counted + since)
}

/** After a failure the turn goes on with the whole conversation, which may well still fit. */
async function tryCompacting(turn: RunningTurn, actor: Actor, keptTokens: number): Promise<boolean> {
  if (turn.entries.some((entry) => entry.kind === 'warning' && entry.turn === turn.key.number)) return false
  try {
    return await compact(turn, actor, keptTokens)
  } catch (error) {
    turn.signal.throwIfAborted()
    const { en, zh } = faultOf(error).message
    const message = {
      en: `The conversation could not be compacted, and nothing was lost. ${en}`,
      zh: `对话压缩失败，内容均未丢失。${zh}`,
    }
    await turn.add({ kind: 'warning', fault: { code: 'compaction-failed' satisfies ErrorCode, message } })
    return false
  }
}

/** Some servers number each reply's calls from zero, and others refuse an id that occurs twice. */
function withOwnIds(calls: ToolCall[], entries: Stored[]): ToolCall[] {
  const taken = new Set(entries.flatMap((entry) => (entry.kind === 'result' ? entry.call.id : [])))
  return calls.map((call, index) => {
    const id = call.id && !taken.has(call.id) ? call.id : `call_${entries.length}_${index}`
    taken.add(id)
    return { ...call, id }
  })
}

function sameFailure({ message }: Fault): AppError {
  return new AppError('same-failure', {
    en: `The turn was stopped because the same failure came ${CAPS.sameFailure} times: ${message.en}`,
    zh: `同一错误已出现 ${CAPS.sameFailure} 次，本轮对话已停止：${message.zh}`,
  })
}

function tooManySteps(): AppError {
  return new AppError('too-many-steps', {
    en: `The turn was stopped at the limit of ${CAPS.steps} steps. What was done is kept.`,
    zh: `本轮对话已达到 ${CAPS.steps} 步的上限，已停止。已完成的操作均已保留。`,
  })
}

function replyCutOff({ model }: ModelInfo): AppError {
  return new AppError(
    'reply-cut-off',
    {
      en: `The reply is incomplete: it reached the output limit of ${model}.`,
      zh: `回复不完整：已达到 ${model} 的输出上限。`,
    },
    { kind: 'too-large' },
  )
}
