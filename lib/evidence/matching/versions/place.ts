import type { VersionBound, VersionRange } from '@/lib/evidence/model/vulnerability'
import { remembered } from '../remembered'
import {
  compareGeneric,
  compareShared,
  continues,
  isPreRelease,
  readVersion,
  shareNumbering,
  type Version,
} from './generic'
import type { Order } from './order'

/** An installed version, and how to read it. */
export interface Installed {
  text: string
  /** Used before the generic order when `isStrict`, and otherwise where that cannot tell. */
  order: Order | null
  /** The bounds follow `order` too, and mean exactly what they say. */
  isStrict: boolean
  /** 2.14 is known to mean 2.14.0, and not some release of that branch. */
  isComplete: boolean
}

export type Answer = 'yes' | 'no' | 'maybe'

// Where a version may lie against a bound: any of these, as bits.
const [BELOW, AT, ABOVE] = [1, 2, 4]
const ANYWHERE = BELOW | AT | ABOVE

export const versionOf: (text: string) => Version | null = remembered(readVersion)

export function isWithin(installed: Installed, range: VersionRange): Answer {
  if (range.kind === 'unreadable') return 'maybe'
  if (range.kind === 'exact') return answer(sidesOf(installed, range.version), AT)
  // A range holds the ends that it includes, even where they differ only by a label: 11.3.0 to before 11.3.0+1.
  const ends = [range.from, range.to].filter((bound) => bound?.version === installed.text)
  const isEnd = ends.length > 0 && ends.every((bound) => bound?.inclusive)
  if (isEnd && (versionOf(installed.text)?.numbers.length ?? 0) > 2) return 'yes'
  const answers = [isFrom(installed, range.from), isUpTo(installed, range.to)]
  if (answers.includes('no')) return 'no'
  return answers.includes('maybe') ? 'maybe' : 'yes'
}

/**
 * The version is outside the range by the letter only: publishers write 9.0 for all of 9.0.x, and a range
 * from 16.1 seldom means to leave out 16.1-rc1.
 */
export function borders(installed: Installed, range: VersionRange): boolean {
  const version = versionOf(installed.text)
  if (!version || range.kind === 'unreadable') return false
  const [from, to] =
    range.kind === 'exact'
      ? [range.version, range.version]
      : [range.from?.inclusive && range.from.version, range.to?.inclusive && range.to.version]
  const [first, last] = [from ? versionOf(from) : null, to ? versionOf(to) : null]
  if (last && !installed.isStrict && !last.isBranch && continues(version, last)) return true
  const isEarly = installed.isStrict ? isBefore(installed, from || '') : isPreRelease(version)
  if (!first || first.steps.length > 0 || !isEarly) return false
  return compareGeneric({ ...version, steps: [] }, first) === 0
}

function isBefore(installed: Installed, limit: string): boolean {
  return sidesOf(installed, limit) === BELOW
}

function isFrom(installed: Installed, bound: VersionBound | null): Answer {
  return bound ? answer(sidesOf(installed, bound.version), bound.inclusive ? AT | ABOVE : ABOVE) : 'yes'
}

function isUpTo(installed: Installed, bound: VersionBound | null): Answer {
  return bound ? answer(sidesOf(installed, bound.version), bound.inclusive ? BELOW | AT : BELOW) : 'yes'
}

function answer(possible: number, wanted: number): Answer {
  if ((possible & wanted) === 0) return 'no'
  return (possible & ~wanted) === 0 ? 'yes' : 'maybe'
}

function sidesOf({ text, order, isStrict, isComplete }: Installed, limit: string): number {
  const [version, bound] = [versionOf(text), versionOf(limit)]
  const isOrdered = order !== null && !bound?.isBranch && order.reads(text) && order.reads(limit)
  // Composer puts 2.0 before 2.0.0, which no advisory means.
  const isPlain = /^[\d.]+$/.test(text + limit) && version && bound && shareNumbering(version, bound)
  if (isOrdered && isStrict && !isPlain) return sideOf(order.compare(text, limit))
  const sides = version && bound ? genericSides(version, bound, isComplete) : null
  return sides ?? (isOrdered ? sideOf(order.compare(text, limit)) : ANYWHERE)
}

function genericSides(version: Version, bound: Version, isComplete: boolean): number | null {
  if (!shareNumbering(version, bound)) return null
  const shared = compareShared(version.numbers, bound.numbers)
  if (shared !== 0) return sideOf(shared)
  const length = version.numbers.length
  const isShort = version.isBranch || (!isComplete && version.steps.length === 0)
  const further = bound.numbers.slice(length)
  if (bound.isBranch) return further.length > 0 && isShort ? ANYWHERE : further.some(Number) ? BELOW : AT
  if (isShort) {
    if (further.some(Number)) return ANYWHERE
    // Three numbers usually name one release; two often name a branch.
    const mayBeBranch = version.isBranch || length < 3
    if (mayBeBranch && bound.steps.length > 0 && !isPreRelease(bound)) return ANYWHERE
    if (version.isBranch || (mayBeBranch && further.length > 0)) return AT | ABOVE
  }
  const order = compareGeneric(version, bound)
  return order === null ? null : sideOf(order)
}

function sideOf(order: number): number {
  return order < 0 ? BELOW : order > 0 ? ABOVE : AT
}
