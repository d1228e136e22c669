import type { Phrase } from '@/lib/base/language'

/** Between no and yes lies what cannot be told, because the log lacks a field. */
export const [NO, UNTOLD, YES] = [0, 0.5, 1]

/** One request, as a rule sees it. */
export interface SigmaEvent {
  /** Each way to read a field, or the whole record for `null`. `undefined` if the log lacks the field. */
  read(field: string | null): string[] | undefined
  isEmpty(field: string): boolean
}

export interface Test {
  run(event: SigmaEvent): number
  /** A record that passes holds one of these texts, whatever their case. `null` if no text is sure to be there. */
  needles: string[] | null
}

/** Why a rule cannot be run, as a clause. */
export class Unsupported extends Error {
  readonly reason: Phrase

  constructor(reason: Phrase) {
    super(reason.en)
    this.reason = reason
  }
}

export function allOf(tests: Test[]): Test {
  const shortest = (needles: string[]): number => Math.min(...needles.map(({ length }) => length))
  const choices = tests.flatMap(({ needles }) => (needles ? [needles] : []))
  return {
    needles: choices.sort((a, b) => shortest(b) - shortest(a))[0] ?? null,
    run: (event) =>
      tests.reduce((least, test) => (least === NO ? NO : Math.min(least, test.run(event))), YES),
  }
}

export function anyOf(tests: Test[]): Test {
  return {
    needles: tests.every(({ needles }) => needles) ? tests.flatMap(({ needles }) => needles ?? []) : null,
    run: (event) => tests.reduce((most, test) => (most === YES ? YES : Math.max(most, test.run(event))), NO),
  }
}

export function not(test: Test): Test {
  return { needles: null, run: (event) => YES - test.run(event) }
}
