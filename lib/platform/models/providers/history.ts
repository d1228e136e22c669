import { createHash } from 'node:crypto'
import { isObject } from '@/lib/base/json'
import { reasoningText } from '../tokens'
import type { Message, ModelInfo, Prompt, Reasoning, ThinkingBlock } from '../types'
import type { Quirk } from './quirks'
import type { CallOptions } from './sdk'
import type { ToolNames } from './tool-names'

type SdkMessage = CallOptions['prompt'][number]
type SdkReply = Extract<SdkMessage, { role: 'assistant' }>
type PastReply = Extract<Message, { role: 'assistant' }>

/** Some servers take an empty text for a missing one. */
const NO_REASONING = ' '
/** Google's own value for a call that Gemini did not make. */
const NO_SIGNATURE = 'skip_thought_signature_validator'

export function authorOf({ provider, model }: ModelInfo): string {
  return `${provider} ${model}`
}

/** The messages in the SDK's form, and a digest of all that the reply will follow. */
export function historyFor(
  model: ModelInfo,
  { system, messages, tools }: Prompt,
  names: ToolNames,
  quirks: Quirk[],
): { prompt: SdkMessage[]; digest: string } {
  const hash = createHash('sha256').update(JSON.stringify([system, tools]))
  const digest = (): string => hash.copy().digest('base64url')
  const prompt: SdkMessage[] = system ? [{ role: 'system', content: system }] : []
  for (const message of messages) {
    const sent =
      message.role === 'assistant'
        ? replyToSdk(message, withStandIns(usable(message, model, quirks, digest), model, quirks), names)
        : toSdk(message, names)
    hash.update(JSON.stringify(sent))
    prompt.push(sent)
  }
  return { prompt, digest: digest() }
}

/** Reasoning goes back only to the model that wrote it. */
function usable(
  { reasoning }: PastReply,
  model: ModelInfo,
  quirks: Quirk[],
  digest: () => string,
): Reasoning {
  if (!reasoning || quirks.includes('reasoning-refused')) return {}
  if (quirks.includes('reasoning-bound') && reasoning.after !== digest()) return {}
  return (reasoning.by ?? authorOf(model)) === authorOf(model) ? reasoning : {}
}

/** For a reply that had no reasoning, or that another model wrote. */
function withStandIns(reasoning: Reasoning, { provider }: ModelInfo, quirks: Quirk[]): Reasoning {
  // OpenRouter carries the real signature in its details.
  const isUnsigned = quirks.includes('signature-required') && !reasoning.members?.reasoning_details
  const signatures = reasoning.signatures ?? (isUnsigned ? [NO_SIGNATURE] : undefined)
  if (!quirks.includes('reasoning-required') || quirks.includes('reasoning-refused'))
    return { ...reasoning, signatures }
  const text = reasoningText(reasoning) || NO_REASONING
  if (provider === 'anthropic')
    return { blocks: reasoning.blocks ?? [{ text, textBefore: 0, callsBefore: 0 }] }
  return { signatures, members: { ...reasoning.members, reasoning_content: text } }
}

function toSdk(message: Exclude<Message, PastReply>, names: ToolNames): SdkMessage {
  const { text } = message
  if (message.role === 'user') return { role: 'user', content: [{ type: 'text', text }] }
  const output = { type: message.failed ? 'error-text' : 'text', value: text } as const
  const toolName = names.toWire(message.name)
  return { role: 'tool', content: [{ type: 'tool-result', toolCallId: message.callId, toolName, output }] }
}

function replyToSdk(
  { text, calls = [] }: PastReply,
  { members, signatures = [], blocks = [] }: Reasoning,
  names: ToolNames,
): SdkReply {
  const callParts = calls.map(({ id, name, argumentsText }, at) => ({
    type: 'tool-call' as const,
    toolCallId: id,
    toolName: names.toWire(name),
    input: pastArguments(argumentsText),
    providerOptions: signatures[at] ? { google: { thoughtSignature: signatures[at] } } : undefined,
  }))
  // Each thinking block goes back to its place among the text and the calls.
  const between = (from?: ThinkingBlock, to?: ThinkingBlock): SdkReply['content'] => {
    const piece = text.slice(from?.textBefore, to?.textBefore)
    return [
      ...(piece.trim() ? [{ type: 'text' as const, text: piece }] : []),
      ...callParts.slice(from?.callsBefore, to?.callsBefore),
    ]
  }
  const content = blocks.flatMap((block, at) => {
    const { text, signature = '', redactedData } = block
    const providerOptions = { anthropic: redactedData ? { redactedData } : { signature } }
    return [...between(blocks[at - 1], block), { type: 'reasoning' as const, text, providerOptions }]
  })
  return {
    role: 'assistant',
    content: [...content, ...between(blocks.at(-1))],
    providerOptions: members && ({ openaiCompatible: members } as SdkReply['providerOptions']),
  }
}

/** Providers refuse a history whose arguments are not a JSON object, so a broken call is shown inside one. */
function pastArguments(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text || '{}')
    return isObject(value) ? value : { unreadable_arguments: text }
  } catch {
    return { unreadable_arguments: text }
  }
}
