import type { VerbKind } from '../model'

/** Entries are parted by white space; `_` stands for a space inside one. */
export function words(list: string): string[] {
  return list
    .trim()
    .split(/\s+/)
    .map((entry) => entry.replaceAll('_', ' '))
}

/** The source of a pattern that matches any entry, trying longer ones first. Entries may be patterns. */
export function anyOf(list: string | Iterable<string>): string {
  const entries = typeof list === 'string' ? words(list) : [...list]
  return `(?:${entries.sort((a, b) => b.length - a.length).join('|')})`
}

/** Finds an English entry as a whole word, and a Chinese or Korean one anywhere. */
export function cue(english: string, others: string, flags = ''): RegExp {
  return new RegExp(String.raw`\b${anyOf(english)}\b|${anyOf(others)}`, flags)
}

export function lexicon(lists: Partial<Record<VerbKind, string>>): Map<string, VerbKind> {
  return new Map(
    Object.entries(lists).flatMap(([kind, list]) =>
      words(list).map((verb) => [verb, kind as VerbKind] as const),
    ),
  )
}
