import type { Claim } from '@/lib/evidence/model/claim'
import { listClaimBounds, listFixes, listSafeStarts } from './bounds'
import type { Version } from './versions/generic'
import { versionOf } from './versions/place'

// Whether a version is real, and counted in the way that a claim counts.

/** Go's v0.0.0-20240101120000-abcdef names a real commit, unless its date is the year 1. */
const ZEROS = /^v?0+(\.0+)*($|[-+_ ](?!20\d{12}-)|\.?(dev|snapshot))/i
const NINES = /^v?(9{3,}(\.[09]+)*|99(\.99+)+)$/i
/** What Visual Studio and Maven number a new project. Some products really have these. */
const DEFAULTS = /^(1\.0\.0\.0|(0\.0\.1|1\.0|1\.0\.0)-snapshot)$/i
/** How far past a claim's highest number a branch is taken to run. */
const REACH = 10

/** What tools write when they have no version: 0.0.0, 0.0.0-dev, 999.0.0. */
export function isPlaceholderVersion(text: string): boolean {
  return ZEROS.test(text) || NINES.test(text)
}

/** The version compares with the claim's bounds, but the result would mean nothing. */
export function isOtherNumbering(claim: Claim, text: string): boolean {
  const version = versionOf(text)
  const bounds = listClaimBounds(claim).flatMap((bound) => versionOf(bound) ?? [])
  if (!version || version.isBranch || bounds.length === 0) return false
  // "22H2" or "11" beside 10.0.19045.4651 is a marketing name, not a later release.
  if (version.numbers.length === 1) return bounds.every((bound) => bound.numbers.length > 1)
  if (DEFAULTS.test(text)) return !listClaimBounds(claim).includes(text)
  if (isBuildAlone(version, bounds)) return true
  const fixes = [...listFixes(claim.affected), ...listSafeStarts(claim)].map(versionOf)
  return bounds.some((bound) => {
    const at = version.numbers.findIndex((number, index) => Number(number) !== Number(bound.numbers[index]))
    if (at < 1 || at >= bound.numbers.length) return false
    // However 1.14.29465 is counted, it has a fix made in 1.14.0.
    if (fixes.includes(bound) && !bound.numbers.slice(at).some(Number)) return false
    const own = countDigits(version.numbers[at])
    const theirs = bounds.map((each) => countDigits(each.numbers[at]))
    // Installers put a build where the vendor counts patches: 1.14.29465, or 3.9.150.0 for Python 3.9.0.
    const isBuild = own > 3 || (own === 3 && version.numbers.length > bound.numbers.length)
    if (isBuild) return theirs.every((digits) => digits <= own - 2)
    return own < 3 && theirs.every((digits) => digits > 3)
  })
}

/** "55.32" beside 13.1-55.34 is a build without its release. */
function isBuildAlone({ numbers, steps }: Version, bounds: Version[]): boolean {
  const hasBuilds = bounds.some((bound) => bound.steps.at(-1)?.numbers.length === numbers.length)
  const isFar = bounds.every((bound) => Number(numbers[0]) > 2 * Number(bound.numbers[0]))
  return steps.length === 0 && hasBuilds && isFar
}

function countDigits(number = ''): number {
  return number.replace(/^0+/, '').length
}

/**
 * A spreadsheet saves 2.10 as 2.1, and a CSV keeps no trace of it. These are the longer versions that
 * `text` may have been, where the claims show that its branch gets about that far.
 */
export function listLongerReadings(text: string, claims: Claim[]): string[] {
  const [, major, minor] = /^([1-9]\d*|0)\.(\d*[1-9])$/.exec(text) ?? []
  if (minor === undefined) return []
  const minors = claims
    .flatMap(listClaimBounds)
    .flatMap((bound) => versionOf(bound) ?? [])
    .filter(({ numbers }) => Number(numbers[0]) === Number(major))
    .map(({ numbers }) => Number(numbers[1] ?? 0))
  const furthest = minors.reduce((most, each) => Math.max(most, each + REACH), 0)
  return ['0', '00'].filter((zeros) => Number(minor + zeros) <= furthest).map((zeros) => text + zeros)
}
