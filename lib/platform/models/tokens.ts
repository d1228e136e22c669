import type { Message, Prompt, Reasoning } from './types'

const TOKENS_PER_MESSAGE = 4

/** 90% of what is left of the window once room is kept for a reply. */
export function compactAt(window: number, outputLimit: number | null): number {
  const reserved = Math.min(outputLimit ?? Number.POSITIVE_INFINITY, window / 8)
  return Math.floor(((window - reserved) * 9) / 10)
}

/** Whether a window is more than a quarter away from the catalog's. */
export function isFarFrom(window: number, catalogWindow: number): boolean {
  return Math.abs(window - catalogWindow) > catalogWindow / 4
}

/** Each model has its own tokenizer, so this is rough: prose has four letters to a token, Chinese little over one. */
export function estimateText(text: string): number {
  let quarters = 0
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at)
    const isLetterOrSpace = unit === 32 || ((unit | 32) >= 97 && (unit | 32) <= 122)
    quarters += isLetterOrSpace ? 1 : unit < 0x2e80 ? 2 : 3
  }
  return Math.ceil(quarters / 4)
}

export function estimateTokens({ system = '', messages, tools = [] }: Prompt): number {
  const texts = [system, ...tools.map((tool) => JSON.stringify(tool)), ...messages.flatMap(listMessageTexts)]
  return texts.reduce((sum, text) => sum + estimateText(text), messages.length * TOKENS_PER_MESSAGE)
}

export function listMessageTexts(message: Message): string[] {
  if (message.role !== 'assistant') return [message.text]
  const { text, calls = [], reasoning } = message
  return [text, ...calls.flatMap((call) => [call.name, call.argumentsText]), reasoningText(reasoning)]
}

export function reasoningText({ members = {}, blocks = [] }: Reasoning = {}): string {
  const text = members.reasoning_content ?? members.reasoning
  return typeof text === 'string' ? text : blocks.map((block) => block.text).join('')
}
