import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'
import { branchOf, compareGeneric, compareShared } from './versions/generic'
import { type Installed, isWithin, versionOf } from './versions/place'

/** A range that stops short of a version names it as the fix. One that includes its end names none. */
export function listFixes(ranges: VersionRange[]): string[] {
  return ranges.flatMap((range) =>
    range.kind === 'between' && range.to?.inclusive === false ? [range.to.version] : [],
  )
}

export function listBounds(ranges: VersionRange[]): string[] {
  return ranges.flatMap((range) => {
    if (range.kind === 'between') return [range.from, range.to].flatMap((bound) => bound?.version ?? [])
    return range.kind === 'exact' ? [range.version] : []
  })
}

export function listClaimBounds({ affected, unaffected = [] }: Claim): string[] {
  return listBounds([...affected, ...unaffected])
}

export function listSafeStarts({ unaffected = [] }: Claim): string[] {
  return unaffected.flatMap((range) => (range.kind === 'between' ? (range.from?.version ?? []) : []))
}

export function hasReached(installed: Installed, version: string): boolean {
  return isWithin(installed, { kind: 'between', from: { version, inclusive: true }, to: null }) === 'yes'
}

export function isOnBranch(text: string, fix: string): boolean {
  const [version, fixed] = [versionOf(text), versionOf(fix)]
  if (!version || !fixed) return false
  const { numbers } = fixed.isBranch ? fixed : branchOf(fixed)
  return version.numbers.length >= numbers.length && compareShared(version.numbers, numbers) === 0
}

/** Negative when `a` is the earlier. `NaN`, which fails every comparison, when that cannot be told. */
export function compareWritten(a: string, b: string): number {
  if (a === b) return 0
  const [left, right] = [versionOf(a), versionOf(b)]
  return (left && right && compareGeneric(left, right)) ?? Number.NaN
}
