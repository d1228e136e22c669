import type { JsonObject } from '@/lib/base/json'
import { distinct, objectsOf, textOf } from '@/lib/base/loose-json'
import { type Cpe, readCpe } from '@/lib/evidence/matching/identity/cpe'
import type { Claim, ClaimSource } from '@/lib/evidence/model/claim'
import type { VersionBound, VersionRange } from '@/lib/evidence/model/vulnerability'
import { markIncomplete } from './incomplete'

/** These are listed because they ship the product, and their own release number decides nothing. */
const DISTRIBUTIONS =
  /^(debian linux|ubuntu linux|fedora|leap|opensuse|enterprise linux.*|linux enterprise.*)$/
const DEEPEST = 8

/** Reads NVD's `configurations` or a CVE record's `cpeApplicability`. */
export function claimsOfConfigurations(list: unknown, source: ClaimSource, record: string): Claim[] {
  const groups = new Map<string, { cpe: Cpe; ranges: VersionRange[]; hasGap: boolean }>()
  let hasLostPart = false
  for (const match of matchesIn(list, 0)) {
    const cpe = readCpe(textOf(match.criteria ?? match.cpe23Uri) ?? '')
    // What is not vulnerable is only what the product runs on.
    if (match.vulnerable === false) continue
    hasLostPart ||= !cpe
    if (!cpe) continue
    const key = `${cpe.vendor}\n${cpe.product}`
    const group = groups.get(key) ?? { cpe, ranges: [], hasGap: false }
    const range = rangeOf(match, cpe)
    if (range) group.ranges.push(range)
    else group.hasGap = true
    groups.set(key, group)
  }
  const hasOthers = [...groups.values()].some(({ cpe }) => !DISTRIBUTIONS.test(cpe.product))
  const claims = [...groups.values()].map(({ cpe: { vendor, product }, ranges, hasGap }): Claim => {
    if (hasOthers && DISTRIBUTIONS.test(product)) {
      return { source, record, vendor, name: product, within: product, affected: [], others: 'unknown' }
    }
    // A list of single versions holds those known at the time, and says nothing of the others.
    const isWhole = source === 'nvd' && !hasGap && ranges.some((range) => range.kind === 'between')
    return {
      source,
      record,
      vendor,
      name: product,
      affected: distinct(ranges),
      others: isWhole ? 'unaffected' : 'unknown',
    }
  })
  return markIncomplete(claims, hasLostPart)
}

function matchesIn(list: unknown, depth: number): JsonObject[] {
  // What lies deeper stands as one match that cannot be read.
  if (depth > DEEPEST) return objectsOf(list).length > 0 ? [{}] : []
  return objectsOf(list)
    .filter((node) => node.negate !== true)
    .flatMap((node) => [
      ...objectsOf(node.cpeMatch ?? node.cpe_match),
      ...matchesIn(node.nodes ?? node.children, depth + 1),
    ])
}

function rangeOf(match: JsonObject, { version }: Cpe): VersionRange | null {
  const boundOf = (including: unknown, excluding: unknown): VersionBound | null => {
    const text = (textOf(including) ?? textOf(excluding))?.replace(/\\(.)/g, '$1')
    return text && text !== '*' ? { version: text, inclusive: textOf(including) !== null } : null
  }
  const from = boundOf(match.versionStartIncluding, match.versionStartExcluding)
  const to = boundOf(match.versionEndIncluding, match.versionEndExcluding)
  if (from || to || version === '*') return { kind: 'between', from, to }
  return version === '-' ? null : { kind: 'exact', version }
}
