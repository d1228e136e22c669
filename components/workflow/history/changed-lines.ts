/** Lines kept on each side of a difference, to show where it is. */
const CONTEXT = 2

export interface Excerpt {
  lead: string
  differing: string
  rest: string
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? '')
}

/** Two values as text, each cut down to the lines from their first difference to their last. */
export function changedLines(before: unknown, after: unknown): [Excerpt, Excerpt] {
  // Text and the number or flag that reads the same must not look alike.
  const alike = textOf(before) === textOf(after)
  const [a, b] = [before, after].map((value) =>
    (alike ? (JSON.stringify(value) ?? '') : textOf(value)).split('\n'),
  ) as [string[], string[]]
  const shorter = Math.min(a.length, b.length)
  let [head, tail] = [0, 0]
  while (head < shorter && a[head] === b[head]) head++
  while (tail < shorter - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++
  const excerpt = (lines: string[]): Excerpt => {
    const end = lines.length - tail
    return {
      lead: [...(head > CONTEXT ? ['…'] : []), ...lines.slice(Math.max(0, head - CONTEXT), head)].join('\n'),
      differing: lines.slice(head, end).join('\n'),
      rest: [...lines.slice(end, end + CONTEXT), ...(tail > CONTEXT ? ['…'] : [])].join('\n'),
    }
  }
  return [excerpt(a), excerpt(b)]
}
