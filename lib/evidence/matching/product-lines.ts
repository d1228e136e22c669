import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'
import { compareWritten, listBounds, listClaimBounds, listFixes } from './bounds'
import { readRelease } from './identity/release'
import * as reasons from './reasons'
import { versionOf } from './versions/place'

// One product can have several lines, each with a fix of its own: Windows 10 and Windows Server 2019,
// Firefox and Firefox ESR. A host's version shows which line it is on, whatever the host is called.

export interface Candidates {
  /** The claims that go by the component's name. */
  claims: Claim[]
  /** Those about other lines of the same product. */
  otherLines: Claim[]
}

/** 10.0.17763: the numbers that make one release of Windows. */
const WINDOWS_DEPTH = 3

/** The claims to judge this version by. Those that are not about its line are left out, or clear nobody. */
export function selectLine({ claims, otherLines }: Candidates, version: string, written: string): Claim[] {
  const all = [...claims, ...otherLines]
  const lines = all.filter(isAboutOneLine)
  const numbers = versionOf(version)?.numbers.map(Number)
  if (lines.length === 0 || !numbers) return claims
  const general = claims.filter((claim) => !lines.includes(claim))
  const own = pickNearest(
    lines.filter(
      (claim) => isOnLine(claim, numbers) && (claims.includes(claim) || mayStandIn(claim, written)),
    ),
    numbers,
    claims,
  )
  if (own.length === 0) {
    const isMainLine =
      !readRelease(written).kind && lines.every((claim) => readRelease(claim.name).kind === 'lts')
    if (isMainLine && general.length > 0) return general
    const fixes = all.flatMap((claim) => listFixes(claim.affected))
    const isNewer = fixes.every((fix) => compareWritten(version, fix) >= 0)
    return claims.map((claim) => (general.includes(claim) ? claim : setAside(claim, version, isNewer)))
  }
  return [
    ...own.map((claim) => narrow(claim, numbers, version)),
    ...general.filter((claim) => !own.some((line) => replaces(line, claim, numbers, version))),
  ]
}

function isAboutOneLine(claim: Claim): boolean {
  if (claim.ecosystem || claim.within || claim.isPatchLevel) return false
  const { kind, numbers } = readRelease(claim.name)
  const bounds = listNumbers(listClaimBounds(claim))
  if (kind === 'windows') return bounds.some((bound) => bound.length >= WINDOWS_DEPTH)
  // In "Router hardware 2.0" the number may have nothing to do with the versions.
  if (kind === 'number')
    return bounds.some((bound) => bound[0] === Number(numbers[0]) && bound.length > numbers.length)
  return kind !== null && bounds.some((bound) => bound.length > 1)
}

/** Widget 2022 and Widget 2023 may each count from 1.0, so only a long number tells them apart. */
function mayStandIn(claim: Claim, written: string): boolean {
  if (readRelease(claim.name).kind !== 'year') return true
  const least = readRelease(written).kind === 'year' ? 4 : 3
  return listNumbers(listClaimBounds(claim)).some((bound) => bound.length >= least)
}

function isOnLine(claim: Claim, numbers: number[]): boolean {
  const { kind, numbers: named } = readRelease(claim.name)
  const findDepth = (bound: number[]): number => {
    if (kind === 'windows') return WINDOWS_DEPTH
    if (kind === 'number') return Math.min(named.length, 2)
    return kind !== 'esr' && bound.length > (kind === 'lts' ? 2 : 3) ? 2 : 1
  }
  return listNumbers(listClaimBounds(claim)).some((bound) => countShared(bound, numbers) >= findDepth(bound))
}

/** Of each source, the lines that share most with the version, and of those the ones that go by its name. */
function pickNearest(lines: Claim[], numbers: number[], named: Claim[]): Claim[] {
  const ranks = lines.map((claim) => {
    const hasOwnFix = listNumbers(listFixes(claim.affected)).some(
      (fix) => fix[2] !== 0 && countShared(fix, numbers) >= WINDOWS_DEPTH,
    )
    const nearness =
      readRelease(claim.name).kind === 'windows' ? Number(hasOwnFix) : measureNearness(claim, numbers)
    return 4 * nearness + Number(named.includes(claim))
  })
  return lines.filter((claim, index) =>
    lines.every((other, at) => other.source !== claim.source || (ranks[at] ?? 0) <= (ranks[index] ?? 0)),
  )
}

/** Microsoft gives each line its own thousand: SQL Server's 15.0.2116 is a GDR, and 15.0.4385 a CU. */
function measureNearness(claim: Claim, numbers: number[]): number {
  return listNumbers(listClaimBounds(claim)).reduce((most, bound) => {
    // The last number counts updates within a line.
    const shared = countShared(bound.slice(0, -1), numbers)
    const [ours = 0, theirs] = [numbers, bound].map((each) => Math.floor((each[shared] ?? 0) / 1000))
    return Math.max(most, shared + (ours > 0 && ours === theirs ? 0.5 : 0))
  }, 0)
}

function narrow(claim: Claim, numbers: number[], version: string): Claim {
  const { kind } = readRelease(claim.name)
  if (kind === 'windows') {
    const isOwn = (range: VersionRange): boolean => {
      const builds = listNumbers(listBounds([range])).filter((bound) => bound.length >= WINDOWS_DEPTH)
      return builds.length === 0 || builds.some((bound) => countShared(bound, numbers) >= WINDOWS_DEPTH)
    }
    const own = { ...claim, affected: claim.affected.filter(isOwn) }
    // No Windows has the build 0.
    return numbers[2] === 0 ? { ...own, incomplete: reasons.otherLine(claim, version) } : own
  }
  const hasThousands = listNumbers(listFixes(claim.affected)).some(
    (fix) => fix.length > 3 && (fix[2] ?? 0) > 999,
  )
  const isElsewhere = kind === 'year' && hasThousands && measureNearness(claim, numbers) <= 2
  return isElsewhere ? setAside(claim, version, false) : claim
}

/** `isNewer`: the version is past every fix of every line, which a name with a year rules out. */
function setAside(claim: Claim, version: string, isNewer: boolean): Claim {
  const { kind } = readRelease(claim.name)
  if (isNewer && kind !== 'windows' && kind !== 'year') return claim
  // Microsoft starts each range at 10.0.0, so by the letter it holds every older release too.
  const affected = claim.affected.filter((range) => kind !== 'windows' || listBounds([range]).length === 0)
  return { ...claim, affected, incomplete: claim.incomplete ?? reasons.otherLine(claim, version) }
}

/** Whether a claim about the version's own line speaks in place of a general one. */
function replaces(line: Claim, general: Claim, numbers: number[], version: string): boolean {
  const { kind } = readRelease(line.name)
  // "1809" names a release of Windows, and says nothing of its builds.
  if (kind === 'windows')
    return general.affected.every((range) => range.kind === 'exact') && !general.incomplete
  // "Firefox before 133" covers ESR 128.5 by the letter, in the very record that names that as a fix.
  const isFixed = listFixes(line.affected).some((fix) => compareWritten(version, fix) >= 0)
  const isRead = !general.incomplete && general.affected.every((range) => range.kind !== 'unreadable')
  const depth = kind === 'esr' ? 1 : 2
  const isApart = listNumbers(listClaimBounds(general)).every((bound) => countShared(bound, numbers) < depth)
  const isLongTerm = kind === 'esr' || (kind === 'lts' && numbers.length > 2)
  return isLongTerm && line.source === general.source && isFixed && isRead && isApart
}

function listNumbers(bounds: string[]): number[][] {
  return bounds.map((bound) => versionOf(bound)?.numbers.map(Number) ?? [])
}

function countShared(a: number[], b: number[]): number {
  const at = a.findIndex((number, index) => number !== b[index])
  return at < 0 ? a.length : at
}
