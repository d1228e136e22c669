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

const CHARACTERS = 4_000_000
/** Charged to each entry, so that many short texts are bounded too. */
const OVERHEAD = 200

/** Remembers what `read` made of each text. It starts afresh when full, since typing never repeats a text. */
export function cachedByText<Result extends object>(
  read: (text: string) => Result,
): (text: string) => Result {
  const cache = new Map<string, Result>()
  let size = 0
  return (text) => {
    const cached = cache.get(text)
    if (cached) return cached
    const result = read(text)
    if (size > CHARACTERS) {
      cache.clear()
      size = 0
    }
    size += text.length + OVERHEAD
    cache.set(text, result)
    return result
  }
}
