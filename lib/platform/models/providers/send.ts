import { streamBroken } from '../errors'
import type { ModelRequest, Reasoning, ToolCall, Usage } from '../types'
import { ArrivingReply } from './arriving-reply'
import { ollamaWindow } from './ask-window'
import { type PlannedCall, planCall } from './call-options'
import { authorOf } from './history'
import { quoteProvider } from './http'
import type { Exchange } from './paced-fetch'
import { knownQuirks, type Quirk, quirksBehind } from './quirks'
import { type Generated, streamReplyParts } from './sdk'
import { ToolNames } from './tool-names'

const OLLAMA_PORT = '11434'

/** A whole reply, before the gateway has judged it. */
export interface Received {
  text: string
  /** All that the model thought, for counting. */
  thought: string
  reasoning?: Reasoning
  calls: ToolCall[]
  finish: Generated['finishReason']
  usage: Partial<Usage>
  /** Input read from a cache, which `usage` may or may not include. */
  cached: number
  servedWindow?: number
}

/** A refusal that names a quirk is answered once, with a request that allows for it. */
export async function sendToProvider(request: ModelRequest, exchange: Exchange): Promise<Received> {
  const { model, estimate } = exchange
  const names = new ToolNames(request.tools?.map(({ name }) => name) ?? [])
  const refusals = new Map<Quirk | undefined, unknown>()
  const plan = (quirks: Quirk[]): PlannedCall => planCall(model, request, names, estimate, quirks)
  for (const quirks = knownQuirks(model.model); ; ) {
    const call = plan(quirks)
    try {
      return await receive(request, exchange, call, names)
    } catch (error) {
      const named = quirksBehind(error)
      const next = named.find((quirk) => JSON.stringify(plan([...quirks, quirk])) !== JSON.stringify(call))
      // Where the remedy is refused too, the first refusal is the one that says what is wrong.
      if (!next) throw refusals.get(named[0]) ?? error
      refusals.set(next, error)
      quirks.push(next)
    }
  }
}

async function receive(
  { onText }: ModelRequest,
  exchange: Exchange,
  call: PlannedCall,
  names: ToolNames,
): Promise<Received> {
  const { model, signal } = exchange
  const reply = new ArrivingReply(names)
  let ending: Pick<Generated, 'finishReason' | 'usage'> | undefined
  for await (const part of streamReplyParts(exchange, call)) {
    if (part.type === 'error')
      throw streamBroken(model, part.error instanceof Error ? '' : quoteProvider(model, part.error))
    if (part.type === 'finish') ending = part
    const answer = reply.add(part)
    if (answer) onText?.(answer)
  }
  if (ending?.finishReason.raw === undefined) throw streamBroken(model)
  const reasoning = reply.reasoning(model.provider)
  const isOllama = reply.fromOllama || new URL(model.baseUrl).port === OLLAMA_PORT
  // Asked now, while the model is loaded.
  const servedWindow = isOllama ? await ollamaWindow({ ...model, signal }) : null
  signal.throwIfAborted()
  const { total = 0, cacheRead: cached = 0 } = ending.usage.inputTokens
  return {
    ...reply.words(),
    calls: reply.calls,
    reasoning: reasoning && { ...reasoning, by: authorOf(model), after: call.digest },
    finish: ending.finishReason,
    // Some gateways count cached tokens apart.
    usage: { input: cached > total ? total + cached : total, output: ending.usage.outputTokens.total },
    cached: cached > total ? 0 : cached,
    servedWindow: servedWindow ?? undefined,
  }
}
