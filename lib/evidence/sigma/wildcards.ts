import { escapeRegExp } from '@/lib/base/text'

/** The stretches between a value's `*`. In each, `null` stands for any one character. */
export type Stretches = (string | null)[][]

/** A backslash escapes `*`, `?` and itself, and is plain before anything else. */
export function splitWildcards(value: string): Stretches {
  const stretches: Stretches = [[]]
  for (const [token] of value.matchAll(/\\[*?\\]|./gs)) {
    if (token === '*') stretches.push([])
    else stretches.at(-1)?.push(token === '?' ? null : token.slice(-1))
  }
  return stretches
}

/** Finds each stretch in turn. One expression with `.*` between them could backtrack for hours. */
export function wildcardMatcher(stretches: Stretches, isCased = false): (text: string) => boolean {
  const patterns = stretches.map((stretch, at) => {
    const source = stretch.map((character) => (character === null ? '.' : escapeRegExp(character))).join('')
    const isLast = at === stretches.length - 1
    const flags = `${at === 0 ? 'y' : 'g'}s${isCased ? '' : 'i'}`
    return new RegExp(isLast && (source || at === 0) ? `${source}$` : source, flags)
  })
  return (text) => {
    let at = 0
    for (const pattern of patterns) {
      pattern.lastIndex = at
      if (!pattern.test(text)) return false
      at = pattern.lastIndex
    }
    return true
  }
}

/** The longest text that every match holds, as a list of one. */
export function needlesOf(stretches: Stretches): string[] | null {
  const runs = stretches.flatMap((stretch) =>
    stretch
      .map((each) => each ?? '\0')
      .join('')
      .split('\0'),
  )
  const longest = runs.reduce((best, run) => (run.length > best.length ? run : best), '')
  return longest ? [longest] : null
}
