import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionBound, VersionRange } from '@/lib/evidence/model/vulnerability'

const OLD_STYLE =
  /^v?1\.([5-9]|[12]\d)(?:\.0|\.[x*])?(?:(?:[._]|[ _-]?u(?:pdate)?[ _]?)(\d+))?(?:[.-]b\d+)?$/i
/** As Windows lists 8u202. */
const INSTALLER_STYLE = /^([5-8])\.0\.(\d+)0(?:\.\d+)?$/

/** 1.8 is Java 8, and 1.8.0.202 is 8u202. */
export function javaVersion(written: string): string {
  const [, release, update] = OLD_STYLE.exec(written) ?? INSTALLER_STYLE.exec(written) ?? []
  if (release === undefined) return written
  if (/[x*]$/i.test(written)) return `${release}.*`
  return update ? `${release}u${update}` : release
}

export function inJavaVersions(claim: Claim): Claim {
  const boundOf = (bound: VersionBound | null): VersionBound | null =>
    bound && { ...bound, version: javaVersion(bound.version) }
  const rangeOf = (range: VersionRange): VersionRange => {
    if (range.kind === 'exact') return { ...range, version: javaVersion(range.version) }
    return range.kind === 'between' ? { ...range, from: boundOf(range.from), to: boundOf(range.to) } : range
  }
  return {
    ...claim,
    affected: claim.affected.map(rangeOf),
    unaffected: claim.unaffected?.map(rangeOf),
    undecided: claim.undecided?.map(rangeOf),
  }
}
