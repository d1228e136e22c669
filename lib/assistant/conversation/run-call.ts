import { AppError, isAppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { activeActor } from '@/lib/platform/accounts/users'
import { db } from '@/lib/platform/db/client'
import type { ToolCall, ToolOffer } from '@/lib/platform/models/types'
import { type AgentTool, toolsFor } from '../tools'
import { failedResult, faultOf, readArguments, requireWholeReply, unknownTool } from './calls'
import { needsConfirmation } from './confirmation'
import { type Card, type ResultEntry, unansweredCalls } from './entries'
import { FILE_READ, pagedResult, readFile } from './files'
import { PROPOSE, propose } from './propose'
import type { RunningTurn } from './running-turn'

interface Options {
  /** The person has allowed this call. */
  allowed: boolean
  /** The most that a result may take at once. */
  tokens: number
}

type Outcome = Pick<ResultEntry, 'text' | 'card'> | 'needs-confirmation'

/** Read again for every step and call, so that a lowered role or a deactivation holds at once. */
export async function currentActor({ conversation }: RunningTurn): Promise<Actor> {
  const actor = await activeActor(conversation.userId)
  if (actor) return actor
  throw new AppError(
    'user-deactivated',
    {
      en: 'The account was deactivated during this turn, so the assistant went no further.',
      zh: '该账号在本轮对话期间被停用，助手已停止操作。',
    },
    { kind: 'forbidden' },
  )
}

export async function offerTo(actor: Actor): Promise<ToolOffer[]> {
  const offers = (await toolsFor(actor)).map(({ name, description, schema }) =>
    name === PROPOSE.name ? PROPOSE : { name, description, schema },
  )
  return [...offers, FILE_READ]
}

/** Runs the first open call of the last reply. A failure is a result, for the model to read. */
export async function runCall(
  turn: RunningTurn,
  call: ToolCall,
  options: Options,
): Promise<ResultEntry | 'needs-confirmation'> {
  try {
    const outcome = await attempt(turn, call, options)
    return outcome === 'needs-confirmation' ? outcome : { kind: 'result', call, ...outcome }
  } catch (error) {
    turn.signal.throwIfAborted()
    const fault = faultOf(error)
    const { opIndex } = isAppError(error) ? error.details : {}
    const place = typeof opIndex === 'number' ? `Operation ${opIndex + 1}: ` : ''
    const detail = await pagedResult(
      turn.key.conversationId,
      { name: call.name, text: place + fault.message.en },
      options.tokens,
    )
    return failedResult(call, fault, detail)
  }
}

async function attempt(turn: RunningTurn, call: ToolCall, { allowed, tokens }: Options): Promise<Outcome> {
  const { conversationId } = turn.key
  const reply = turn.entries.findLast((entry) => entry.kind === 'reply')
  if (!reply) throw new Error('There is no reply to run a call of.')
  const index = reply.calls.length - unansweredCalls(turn.entries).length
  requireWholeReply(reply, index)
  if (call.name === FILE_READ.name)
    return { text: await readFile(conversationId, readArguments(call), tokens) }
  const actor = await currentActor(turn)
  const tool = await findTool(actor, call.name)
  const args = readArguments(call)
  if (!allowed && (await needsConfirmation(tool, args))) return 'needs-confirmation'
  // Throws if the person has stopped the turn since the last beat.
  await turn.write(async () => {})
  const context = { actor, signal: turn.signal, idempotencyKey: `${conversationId}:${reply.seq}:${index}` }
  const value = await (tool.name === PROPOSE.name ? propose(actor, turn, args) : tool.run(args, context))
  // A skill is an admin's instructions, and is there to be followed.
  const content = {
    name: tool.name,
    text: JSON.stringify(value ?? null),
    trusted: tool.name === 'skill.load',
  }
  const text =
    (await pagedResult(conversationId, content, tokens)) + (await pendingNote(conversationId, tool, args))
  return { text, card: isObject(value) ? cardOf(tool.name, value) : undefined }
}

/** A tool that the role does not allow is refused as such, and not as unknown. */
async function findTool(actor: Actor, name: string): Promise<AgentTool> {
  const all = await toolsFor({ ...actor, role: 'admin' })
  // The gateway maps back only the names that were offered.
  const tool =
    all.find((each) => each.name === name) ?? all.find((each) => each.name.replaceAll('.', '_') === name)
  if (!tool)
    throw unknownTool(
      name,
      (await offerTo(actor)).map((offer) => offer.name),
    )
  requireRole(actor, tool.role)
  return tool
}

/** Otherwise a model that does not find its edit in the workflow makes it again. */
async function pendingNote(
  conversationId: string,
  { name }: AgentTool,
  { workflowId }: JsonObject,
): Promise<string> {
  if (!name.startsWith('workflow.') || name === PROPOSE.name || typeof workflowId !== 'string') return ''
  const pending = await db().editProposal.count({ where: { conversationId, workflowId, status: 'pending' } })
  return pending > 0
    ? '\nThis is about the stored workflow. Your pending proposal is not in it, and still stands.'
    : ''
}

function cardOf(tool: string, { id, proposalId, fileName, url }: JsonObject): Card | undefined {
  if (tool === PROPOSE.name) return { kind: 'proposal', id: String(proposalId) }
  if (tool === 'report.produce') return { kind: 'report', fileName: String(fileName), url: String(url) }
  if (typeof id !== 'string') return undefined
  if (tool === 'workflow.create') return { kind: 'workflow', id }
  return ['triage.start', 'run.read', 'workflow.test'].includes(tool) ? { kind: 'run', id } : undefined
}
