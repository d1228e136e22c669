import { compactAt, estimateTokens, listMessageTexts } from './tokens'
import type { ModelInfo, Prompt, Usage } from './types'

/** Half of the smallest window in use. A lower count is a stand-in, or leaves out what was cached. */
const LEAST_KEPT = 1024
/** A server that cuts to a window, or to half of one, is off by the few tokens that it always keeps. */
const KEPT_ANYWAY = 4
/** Each is a token at least: tokenizers split text so, and none averages three Chinese characters a token. */
const PIECES = /\p{sc=Han}{1,3}|[^\s\p{L}\p{N}]?(?:[^\P{L}\p{sc=Han}]|\p{M})+|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu

/** Whether the model saw only part of the prompt. Servers that cut one do not say so: only their counts tell. */
export function wasCut(
  { contextWindow }: Pick<ModelInfo, 'contextWindow'>,
  sent: Prompt,
  counted: (Usage & { cached?: number }) | undefined,
  servedWindow: number | undefined,
): boolean {
  // Many servers leave out past reasoning by design.
  const prompt = { ...sent, messages: sent.messages.map((message) => ({ ...message, reasoning: undefined })) }
  if (servedWindow && overflows(prompt, counted, servedWindow, contextWindow)) return true
  if (!counted || counted.input < LEAST_KEPT) return false
  const { input, cached = 0 } = counted
  // Each server writes schemas out in its own way, so they are not counted.
  const texts = [
    prompt.system ?? '',
    ...prompt.messages.flatMap(listMessageTexts),
    ...(prompt.tools ?? []).map(({ description }) => description),
  ]
  if (isAbout(input, 2 ** Math.round(Math.log2(input)))) return hasMorePieces(texts, input)
  // Gateways that cannot count say a quarter of the characters.
  const quarter = texts.reduce((sum, text) => sum + text.length, 0) / 4
  // Cached tokens may have been counted apart.
  const most = (input + cached) / 0.75
  return most < quarter && hasMorePieces(texts, most)
}

/** Ollama drops the oldest messages, then cuts to its window or half of it, and shifts the prompt out as it writes. */
function overflows(prompt: Prompt, counted: Usage | undefined, window: number, setWindow: number): boolean {
  const estimate = estimateTokens(prompt)
  // Dropped messages leave no mark on the count, so a conversation must keep the margin that compaction would give it.
  if (window < setWindow && prompt.messages.length > 1 && estimate >= compactAt(window, null)) return true
  if (!counted) return estimate >= window
  const { input, output } = counted
  return input + output > window || (isAbout(input, window / 2) && mostTokens(prompt) > window)
}

/** At three letters to a token, and one for every other character: Qwen reads numbers digit by digit. */
function mostTokens({ system = '', messages, tools = [] }: Prompt): number {
  const text = [system, JSON.stringify(tools), ...messages.flatMap(listMessageTexts)].join('')
  const others = text.replace(/[a-z ]+/gi, '').length
  return others + (text.length - others) / 3
}

function isAbout(count: number, size: number): boolean {
  return Math.abs(count - size) <= KEPT_ANYWAY
}

function hasMorePieces(texts: string[], limit: number): boolean {
  let pieces = 0
  for (const text of texts) for (const _ of text.matchAll(PIECES)) if (++pieces > limit) return true
  return false
}
