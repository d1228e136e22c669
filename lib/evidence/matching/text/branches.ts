import type { VersionBound, VersionRange } from '@/lib/evidence/model/version-range'
import { branchOf, compareGeneric, compareShared, isPreRelease, type Version } from '../versions/generic'
import { versionOf } from '../versions/place'

// What a list of ranges and fixes says of each branch, and of which branches it says nothing.

export type Span = Extract<VersionRange, { kind: 'between' }>

const span = (from: VersionBound | null, to: VersionBound | null): Span => ({ kind: 'between', from, to })
const at = (version: string): VersionBound => ({ version, inclusive: true })
const beyond = ({ version, inclusive }: VersionBound): VersionBound => ({ version, inclusive: !inclusive })

export function toSpans(ranges: VersionRange[]): Span[] {
  return ranges.flatMap((range) => {
    if (range.kind === 'exact')
      return versionOf(range.version) ? span(at(range.version), at(range.version)) : []
    return range.kind === 'between' ? range : []
  })
}

/** `8.x` stands for the last of its releases. `null` when the two cannot be ordered. */
export function compareWritten(one: string, other: string): number | null {
  const [a, b] = [versionOf(one), versionOf(other)]
  if (!a || !b) return null
  const order = compareGeneric(a, b)
  if (order === null || compareShared(a.numbers, b.numbers) !== 0) return order
  const reach = ({ isBranch, numbers }: Version): number => (isBranch ? 100 - numbers.length : 0)
  return a.isBranch || b.isBranch ? reach(a) - reach(b) : order
}

function branchName(version: string): string | null {
  const read = versionOf(version)
  if (!read) return null
  // The patches of 9.0 are 9.0.x, and those of 16.7 are 16.x.
  const isWhole = read.isBranch || (read.numbers.length === 2 && Number(read.numbers[1]) === 0)
  const { numbers } = isWhole ? read : branchOf(read)
  return `${read.series}${numbers.slice(0, 2).join('.')}.*`
}

export function shareBranch(one: string, other: string): boolean {
  return branchName(one) !== null && branchName(one) === branchName(other)
}

/** 9.0.0, 10.1, 11.0.0-M1 and 7.x, but not 1.7.4. */
export function isFirstRelease(version: string): boolean {
  const read = versionOf(version)
  if (!read || (read.steps.length > 0 && !isPreRelease(read))) return false
  return read.numbers.slice(2).every((number) => Number(number) === 0)
}

/** Some version is past `from` and not past `to`, or that cannot be told. */
function reaches(from: VersionBound | null, to: VersionBound | null): boolean {
  const order = from && to ? compareWritten(from.version, to.version) : -1
  return order === null || order < 0 || (order === 0 && from?.inclusive === true && to?.inclusive === true)
}

export function subtract(whole: Span, cuts: Span[]): Span[] {
  return cuts.reduce(
    (parts, cut) =>
      parts.flatMap((part) => {
        const isOrdered = [part.from, part.to].every((ours) =>
          [cut.from, cut.to].every(
            (theirs) => !ours || !theirs || compareWritten(ours.version, theirs.version) !== null,
          ),
        )
        if (!isOrdered || !reaches(part.from, cut.to) || !reaches(cut.from, part.to)) return part
        return [
          ...(cut.from ? [span(part.from, beyond(cut.from))] : []),
          ...(cut.to ? [span(beyond(cut.to), part.to)] : []),
        ].filter(({ from, to }) => reaches(from, to))
      }),
    [whole],
  )
}

/** A fix speaks for the rest of its own branch, and for later ones only if all that is affected is before it. */
export function widenFixes(named: VersionRange[], affected: VersionRange[]): Span[] {
  const spans = toSpans(affected)
  return toSpans(named).flatMap((safe) => {
    const { from, to } = safe
    if (!from || (to && to.version !== from.version)) return from || to ? safe : []
    // A version that is also called affected on its own branch is no fix, and vouches for no later one.
    const isAffected = spans.some(
      (each) =>
        each.to &&
        shareBranch(each.to.version, from.version) &&
        reaches(from, each.to) &&
        reaches(each.from, from),
    )
    if (
      isAffected &&
      !spans.some((each) => each.to?.version === from.version && each.from?.version !== from.version)
    )
      return []
    const isLast = spans.length > 0 && spans.every((each) => !reaches(from, each.to) && each.to)
    const branch = branchName(from.version)
    // A version from before the flaw came in says nothing of those after the affected ones.
    const predates = spans.some(
      (each) => each.from && branch && !reaches(each.from, from) && reaches(each.from, at(branch)),
    )
    if (predates && to) return safe
    return branch ? span(from, isLast && !to ? null : at(branch)) : []
  })
}

/** "2.441 and earlier" does not cover 2.426.3, where that is the fix for "2.426.2 and earlier". */
export function withoutFixedBranches(
  range: VersionRange,
  siblings: VersionRange[],
  safe: Span[],
): VersionRange[] {
  if (range.kind !== 'between' || !range.to) return [range]
  const end = range.to.version
  const fixed = safe.filter(
    ({ from, to }) =>
      from &&
      to &&
      !shareBranch(from.version, end) &&
      toSpans(siblings).some(
        (own) =>
          own.to &&
          shareBranch(own.to.version, from.version) &&
          !reaches(from, own.to) &&
          // A range that starts later than the fixed one is about something that the fix did not reach.
          (!range.from || (own.from && reaches(range.from, own.from))),
      ),
  )
  return subtract(range, fixed)
}

/** Fixes for several older branches that lie within one wide range. The notice then says both of them. */
export function findBackports(affected: VersionRange[], safe: Span[]): Span[] {
  const within = safe.filter(({ from, to }) => {
    const isPatch = from && to && !isFirstRelease(from.version)
    return (
      isPatch &&
      toSpans(affected).some((range) => range.to && reaches(range.from, from) && reaches(to, range.to))
    )
  })
  return new Set(within.map(({ to }) => to?.version)).size > 1 ? within : []
}

/**
 * The versions that a notice calls both affected and fixed: the fix 2.2.4 in its list or at the end of a range, and
 * the rest of that branch where "2.2.x" is affected, or where one range stops at 2.2.3 and another goes on.
 */
export function findContradicted(affected: VersionRange[], fixes: VersionRange[]): Span[] {
  const spans = toSpans(affected)
  return toSpans(fixes).flatMap(({ from }) => {
    const branch = from?.inclusive && branchName(from.version)
    const holding = spans.filter((range) => reaches(range.from, from) && reaches(from, range.to))
    if (!branch || holding.length === 0) return []
    const ends = spans.flatMap(({ to }) => (to?.inclusive && shareBranch(to.version, from.version) ? to : []))
    const stopsShort =
      ends.every(({ version }) => /^[\d.]+$/.test(version)) && ends.some((to) => !reaches(from, to))
    const isWhole = holding.some((range) => range.from && range.to?.version.endsWith('*'))
    if ((isWhole || stopsShort) && !isFirstRelease(from.version)) return span(from, at(branch))
    // "2.2.4 and earlier" beside the latest version 2.2.4 says that there is no fix.
    const isFix =
      holding.every(({ from: start, to }) =>
        to?.version === from.version ? start : !to || to.inclusive || !shareBranch(to.version, from.version),
      ) || spans.some(({ to }) => to?.version === from.version && !to.inclusive)
    // A patch "for 6.7" is no fix.
    return isFix && /\..+\./.test(from.version) ? span(from, from) : []
  })
}

/**
 * A list that takes a branch from its first release lists what is still supported, and says nothing of the
 * branches before it. A fix on a branch that is not listed shows that the list is short.
 * A lone range over several branches, as 7.0 to 9.4, is such a list in a notice. An analyst who types one
 * says where the flaw came in.
 */
export function findUnlisted(affected: VersionRange[], safe: Span[], isFromNotice: boolean): Span[] {
  const spans = toSpans(affected)
  const isList = new Set(spans.map(({ from }) => from?.version)).size > 1
  const older = spans.flatMap(({ from, to }) => {
    const isBranch =
      isList ||
      (from && to && (isFromNotice || shareBranch(from.version, to.version) || to.version.endsWith('*')))
    return from && isBranch && isFirstRelease(from.version) ? span(null, { ...from, inclusive: false }) : []
  })
  const bounds = spans.flatMap(({ from, to }) => [from ?? [], to ?? []].flat())
  const beforeFixes = safe.flatMap(({ from }) => {
    if (!from) return []
    const below = bounds.filter(({ version }) => (compareWritten(version, from.version) ?? -1) <= 0)
    const nearest = below.sort((a, b) => compareWritten(a.version, b.version) ?? 0).at(-1)
    return span(nearest ?? null, beyond(from))
  })
  // In "3.2 and earlier, 4.0.1" the second may be the end of a range too.
  const beforeSingles = affected.flatMap((range) => {
    const branch = range.kind === 'exact' && spans.some(({ from }) => !from) && branchName(range.version)
    return branch ? subtract(span(at(branch.replace('*', '0')), at(range.version)), safe) : []
  })
  const spokenOf = spans.map(({ from, to }) => {
    const [first, last] = [from && branchName(from.version), to && branchName(to.version)]
    // A range that starts within a branch says where the flaw came in.
    const start = from && first && !isFirstRelease(from.version) ? at(first.replace('*', '0')) : from
    return span(start, last ? at(last) : to)
  })
  // Each reaches down without end, so the highest holds the others.
  const highest = older.filter(
    (one) => !older.some(({ to }) => one.to && to && (compareWritten(one.to.version, to.version) ?? 0) < 0),
  )
  const gaps = [...highest, ...beforeFixes].flatMap((gap) => subtract(gap, [...spokenOf, ...safe]))
  return [...new Map([...gaps, ...beforeSingles].map((gap) => [JSON.stringify(gap), gap])).values()]
}
