import { cachedByText } from './text-cache'

const lineStarts = cachedByText((text) =>
  Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
)

/** Counts from 1. */
export function lineAt(text: string, offset: number): number {
  const starts = lineStarts(text)
  let [low, high] = [0, starts.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((starts[middle] as number) <= offset) low = middle + 1
    else high = middle
  }
  return low + 1
}

export interface Replacement {
  start: number
  end: number
  replacement: string
}

/** The replacements must not overlap, but one may be given twice. */
export function replaceSpans(text: string, replacements: Replacement[]): string {
  let [result, at] = ['', 0]
  for (const { start, end, replacement } of replacements.toSorted((a, b) => a.start - b.start)) {
    if (start < at) continue
    result += text.slice(at, start) + replacement
    at = end
  }
  return result + text.slice(at)
}

/** Whether a parser ran out of stack. Firefox has an error class of its own for that. */
export function isOverflow(error: unknown): boolean {
  return error instanceof RangeError || (error as Error).name === 'InternalError'
}

export function isTemplate(text: string): boolean {
  return /\{[{%#]/.test(text)
}
