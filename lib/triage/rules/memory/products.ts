import { jsonEqual } from '@/lib/base/json'
import { wordOf } from '@/lib/base/tables/cells'
import { gatherEvidence } from '@/lib/evidence/matching/evidence'
import { targetOf } from '@/lib/evidence/matching/find-claims'
import { nameOf, wordsOf } from '@/lib/evidence/matching/identity/name'
import { relate } from '@/lib/evidence/matching/identity/relate'
import { VENDORS } from '@/lib/evidence/matching/identity/vocabulary'
import { compareWritten, type Span, toSpans } from '@/lib/evidence/matching/text/branches'
import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionBound } from '@/lib/evidence/model/version-range'
import type { TriageCase } from '../case'

// Matching joins editions and near spellings, so that it misses no host. To clear one, memory must not.

/** Vendors whose products are known by how their names start. */
const BRANDS: Record<string, { start: string; name: RegExp }> = {
  fortinet: { start: 'forti', name: /^forti(?!fy)/ },
}

/** The products that a flaw is in. A distribution's build or a bundled copy is the same product again. */
export function listOwnClaims({ intelligence, facts }: Pick<TriageCase, 'intelligence' | 'facts'>): Claim[] {
  return gatherEvidence(intelligence, facts).claims.filter(
    ({ distribution, within, affected, others }) =>
      !distribution && !within && (affected.length > 0 || others !== 'unaffected'),
  )
}

export function listKeys(claims: Claim[]): string[] {
  return [...new Set(claims.flatMap((claim) => [...targetOf(claim).keys, ...listVendors(claim)]))]
}

export function listVendors({ name, vendor }: Pick<Claim, 'name' | 'vendor'>): string[] {
  const words = wordsOf(name)
  const brands = Object.entries(BRANDS).filter(([, brand]) => words.some((word) => brand.name.test(word)))
  return [...nameOf(name, vendor).vendors, ...brands.map(([each]) => each)]
}

/** The one word by which `listVendors` knows a vendor. */
export function findVendorKey(written: string): string {
  return VENDORS.get(wordOf(written)) ?? wordOf(written)
}

/** One of these is in the text of anything that a vendor makes. */
export function listVendorSpellings(key: string): string[] {
  const others = [...VENDORS].filter(([, each]) => each === key).map(([spelling]) => spelling)
  return [...new Set([BRANDS[key]?.start ?? key, ...others])]
}

function withoutVendor({ name, vendor }: Pick<Claim, 'name' | 'vendor'>): string {
  const word = wordOf(name)
  const starts = [wordOf(vendor ?? ''), ...VENDORS.keys()].filter(
    (each) => each !== word && word.startsWith(each),
  )
  return word.slice(Math.max(0, ...starts.map(({ length }) => length)))
}

/** Letter for letter, apart from case, spaces and the vendor's name. */
export function isSameName(
  one: Pick<Claim, 'name' | 'vendor'>,
  other: Pick<Claim, 'name' | 'vendor'>,
): boolean {
  const [a, b] = [
    { ...one, vendor: one.vendor ?? other.vendor },
    { ...other, vendor: other.vendor ?? one.vendor },
  ]
  return (
    withoutVendor(a) === withoutVendor(b) &&
    relate(nameOf(a.name, a.vendor), nameOf(b.name, b.vendor)) === 'same'
  )
}

/** Whoever runs none of the versions of `asked` runs none of those of `claims`. */
export function coversVersions(asked: Claim[], claims: Claim[]): boolean {
  return claims.every((claim) => {
    const alike = asked.filter((each) => isSameName(each, claim))
    if (claim.affected.length === 0 || claim.others === 'affected' || claim.incomplete) return false
    return claim.affected.every((range) =>
      alike.some((earlier) => {
        const hasSameHoles = jsonEqual(
          [earlier.unaffected ?? [], earlier.hotfixes ?? []],
          [claim.unaffected ?? [], claim.hotfixes ?? []],
        )
        if (hasSameHoles && earlier.affected.some((each) => jsonEqual(each, range))) return true
        const [span] = toSpans([range])
        if (!span || earlier.hotfixes || earlier.isPatchLevel !== claim.isPatchLevel) return false
        return (
          toSpans(earlier.affected).some((outer) => isInside(span, outer)) &&
          toSpans(earlier.unaffected ?? []).every((hole) => endsBefore(span, hole) || endsBefore(hole, span))
        )
      }),
    )
  })
}

function isInside(inner: Span, outer: Span): boolean {
  const holds = (bound: VersionBound | null, limit: VersionBound | null, side: number): boolean => {
    if (!limit || !bound) return !limit
    // A branch such as 8.x has two ends, and is ordered by the upper one only.
    if (side < 0 && bound.version !== limit.version && /[x*]/i.test(bound.version)) return false
    const order = compareWritten(bound.version, limit.version)
    return order !== null && (order * side < 0 || (order === 0 && (limit.inclusive || !bound.inclusive)))
  }
  return holds(inner.from, outer.from, -1) && holds(inner.to, outer.to, 1)
}

function endsBefore({ to }: Span, { from }: Span): boolean {
  const order = to && from && compareWritten(to.version, from.version)
  return order !== null && (order < 0 || (order === 0 && !(to?.inclusive && from?.inclusive)))
}
