import { isObject, type JsonObject } from '@/lib/base/json'
import type { Provider, Reasoning, ThinkingBlock, ToolCall } from '../types'
import type { Part } from './sdk'
import type { ToolNames } from './tool-names'

/** DeepSeek's and DashScope's name for it, and Ollama's and vLLM's. */
const TEXT_MEMBERS = ['reasoning_content', 'reasoning']

/** Puts a reply together from its parts. */
export class ArrivingReply {
  readonly calls: ToolCall[] = []
  fromOllama = false
  private readonly thinking = new Thinking()
  /** Begun and not yet whole. An id names a call only so long: some servers give all of a reply's the same. */
  private readonly open = new Map<string, ToolCall>()
  private readonly signatures = new Map<ToolCall, string>()
  private readonly blocks: ThinkingBlock[] = []
  private readonly members: JsonObject = {}
  private readonly details: JsonObject[] = []
  private shown = 0

  constructor(private readonly names: ToolNames) {}

  /** What the part adds to the answer. */
  add(part: Part): string {
    if (part.type === 'text' || part.type === 'text-delta') {
      const answer = this.thinking.add(part.type === 'text' ? part.text : part.delta)
      this.shown += answer.length
      return answer
    }
    if (part.type === 'raw') this.addRaw(part.rawValue)
    else if (part.type === 'reasoning' || part.type === 'reasoning-start' || part.type === 'reasoning-delta')
      this.addThought(part)
    // A call that is cut off may never be announced whole.
    else if (part.type === 'tool-input-start') this.open.set(part.id, this.begin(part.id, part.toolName))
    else if (part.type === 'tool-input-delta') {
      const call = this.open.get(part.id)
      if (call) call.argumentsText += part.delta
    } else if (part.type === 'tool-call') {
      const call = this.open.get(part.toolCallId) ?? this.begin(part.toolCallId, part.toolName)
      call.argumentsText = part.input
      this.open.delete(part.toolCallId)
      const signature = part.providerMetadata?.paicha?.thoughtSignature
      if (typeof signature === 'string') this.signatures.set(call, signature)
    }
    return ''
  }

  /** The answer, and all that the model thought in any form. */
  words(): { text: string; thought: string } {
    const { text, reasoning } = this.thinking.end()
    return { text, thought: this.blocks.map((block) => block.text).join('') + reasoning }
  }

  reasoning(provider: Provider): Reasoning | undefined {
    const { blocks, details, calls, signatures } = this
    if (provider === 'anthropic') return blocks.length > 0 ? { blocks } : undefined
    const members = { ...this.members, ...(details.length > 0 && { reasoning_details: details }) }
    if (signatures.size > 0) return { members, signatures: calls.map((call) => signatures.get(call) ?? null) }
    return Object.keys(members).length > 0 ? { members } : undefined
  }

  private begin(id: string, name: string): ToolCall {
    const call = { id, name: this.names.fromWire(name), argumentsText: '' }
    this.calls.push(call)
    return call
  }

  private addThought(
    part: Extract<Part, { type: 'reasoning' | 'reasoning-start' | 'reasoning-delta' }>,
  ): void {
    if (part.type !== 'reasoning-delta')
      this.blocks.push({ text: '', textBefore: this.shown, callsBefore: this.calls.length })
    const block = this.blocks.at(-1)
    if (!block) return
    if (part.type !== 'reasoning-start') block.text += part.type === 'reasoning' ? part.text : part.delta
    const { signature, redactedData } = part.providerMetadata?.anthropic ?? {}
    if (typeof signature === 'string') block.signature = (block.signature ?? '') + signature
    if (typeof redactedData === 'string') block.redactedData = redactedData
  }

  /** The SDK does not tell which member the reasoning came in. */
  private addRaw(raw: unknown): void {
    if (!isObject(raw)) return
    this.fromOllama ||= raw.system_fingerprint === 'fp_ollama'
    const [choice] = Array.isArray(raw.choices) ? raw.choices : []
    const given = isObject(choice) && (choice.delta ?? choice.message)
    if (!isObject(given)) return
    for (const member of TEXT_MEMBERS) {
      const text = given[member]
      if (text && typeof text === 'string') this.members[member] = `${this.members[member] ?? ''}${text}`
    }
    if (Array.isArray(given.reasoning_details))
      for (const piece of given.reasoning_details) if (isObject(piece)) this.addDetail(piece)
  }

  /** OpenRouter's list. Texts and summaries arrive in pieces, maybe all with index 0, and a signature ends one. */
  private addDetail(piece: JsonObject): void {
    const last = this.details.at(-1)
    const isInPieces = piece.type === 'reasoning.text' || piece.type === 'reasoning.summary'
    const isNext = last?.index !== piece.index || (last?.signature && piece.text)
    if (!last || !isInPieces || last.type !== piece.type || isNext) {
      this.details.push({ ...piece })
      return
    }
    for (const [key, value] of Object.entries(piece)) {
      if (value) last[key] = key === 'text' || key === 'summary' ? `${last[key] ?? ''}${value}` : value
    }
  }
}

const OPENING = /^\s*<(think|thinking)>/
const LONGEST_OPENING = '<thinking>'
/** Where the chat template opened the block, the reply has only its end, on a line of its own. */
const BARE_CLOSING = /(?:^|\n)<\/think>[ \t]*(?:\n|$)/

/** Takes apart a reply that opens with a `<think>` block, as it arrives. A tag further on is ordinary text. */
export class Thinking {
  private whole = ''
  private answering = false

  /** The part of `delta` that is answer. */
  add(delta: string): string {
    this.whole += delta
    if (this.answering) return delta
    const start = this.whole.trimStart()
    if (LONGEST_OPENING.startsWith(start) || '<think>'.startsWith(start)) return ''
    const { text } = this.end()
    this.answering = text !== ''
    return text
  }

  end(): { text: string; reasoning: string } {
    const { whole } = this
    const opening = OPENING.exec(whole)
    if (opening) {
      const closing = `</${opening[1]}>`
      const [from, to] = [opening[0].length, whole.indexOf(closing)]
      if (to < 0) return { text: '', reasoning: whole.slice(from) }
      return { text: whole.slice(to + closing.length).trimStart(), reasoning: whole.slice(from, to) }
    }
    const bare = BARE_CLOSING.exec(whole)
    if (!bare || whole.lastIndexOf('<think>', bare.index) >= 0) return { text: whole, reasoning: '' }
    return {
      text: whole.slice(bare.index + bare[0].length).trimStart(),
      reasoning: whole.slice(0, bare.index),
    }
  }
}
