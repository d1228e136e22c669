import { estimateText } from '@/lib/platform/models/tokens'

const MOST_TOKENS_AT_ONCE = 25_000
const MOST_CHARACTERS_A_TOKEN = 8

/** How much of a file or a result the model is given at once. */
export function partTokens({ compactAt }: { compactAt: number }): number {
  return Math.min(MOST_TOKENS_AT_ONCE, Math.floor(compactAt / 6))
}

/** As much of `text` from `offset` on as fits in `tokens`, and never nothing. */
export function partOf(text: string, offset: number, tokens: number): string {
  let part = text.slice(offset, offset + Math.max(tokens, 1) * MOST_CHARACTERS_A_TOKEN)
  for (let size = estimateText(part); size > tokens && part.length > 1; size = estimateText(part)) {
    part = part.slice(0, Math.max(1, Math.floor((part.length * tokens) / size)))
  }
  return /[\ud800-\udbff]$/.test(part) ? text.slice(offset, offset + part.length + 1) : part
}
