import { distinct } from '@/lib/base/loose-json'
import { listFixes } from '@/lib/evidence/matching/bounds'
import { authorSchema, type Claim } from '@/lib/evidence/model/claim'
import { isCveId } from '@/lib/evidence/model/ids'
import { SOURCE_IDS } from '@/lib/evidence/model/sources'
import type {
  AffectedProduct,
  Citation,
  CvssScore,
  VulnerabilityRecord,
} from '@/lib/evidence/model/vulnerability'
import { compareVersions } from './cve/version-text'
import { pickEarlyDates } from './early-dates'
import { cvesOf } from './record-ids'
import type { Reading } from './sources/source'

export interface Merged {
  record: VulnerabilityRecord | null
  /** The readings that a finding may rest on. */
  standing: Reading[]
  aliases: string[]
}

const cite = ({ source, record }: Reading): Citation => ({ source, id: record.id })
/** A record of several CVEs has one title and one score for them all. */
const isSpecific = ({ record }: Reading): boolean => cvesOf(record).length <= 1

/** One record for `id` from all that were found. `cveId` is the one CVE that it is or leads to. */
export function mergeReadings(id: string, cveId: string | null, found: Reading[]): Merged {
  const rank = (reading: Reading): number =>
    4 * SOURCE_IDS.indexOf(reading.source) +
    (reading.record.id === id && !isCveId(id)
      ? 0
      : !isSpecific(reading)
        ? 3
        : /^GHSA/.test(reading.record.id)
          ? 1
          : 2)
  const readings = found.toSorted((a, b) => rank(a) - rank(b))
  const named = readings.flatMap((each) =>
    isSpecific(each) || each.record.id === id ? [each.record.id, ...each.record.aliases] : [each.record.id],
  )
  const aliases = distinct([...(cveId ? [cveId] : []), ...named]).filter((each) => each !== id)
  const rejection = rejectionOf(id, readings)
  const standing = rejection ? [] : readings.filter(({ record }) => record.state === 'PUBLISHED')
  const base = rejection ?? standing[0] ?? readings.find(({ record }) => record.state === 'RESERVED')
  if (!base) return { record: null, standing, aliases }
  const record = { ...base.record, id, aliases, cites: { record: cite(base) } }
  if (standing.length === 0) return { record, standing, aliases }
  return {
    record: filledIn(
      record,
      standing,
      standing.filter((each) => each === base || isSpecific(each)),
    ),
    standing,
    aliases,
  }
}

/** Only an id's own publisher can reject it. NVD repeats the CVE list, and speaks for it in its absence. */
function rejectionOf(id: string, readings: Reading[]): Reading | undefined {
  const own = readings.find(
    ({ source, record }) =>
      record.id === id &&
      record.state !== 'RESERVED' &&
      (!isCveId(id) || source === 'cve' || source === 'nvd'),
  )
  return own?.record.state === 'REJECTED' ? own : undefined
}

function filledIn(
  record: VulnerabilityRecord & { cites: { record: Citation } },
  standing: Reading[],
  specific: Reading[],
): VulnerabilityRecord {
  const productsIn = (each: Reading): VulnerabilityRecord['products'] =>
    each.source === 'cve' ? each.record.products : productsOfClaims(each.claims)
  const products = standing.find((each) => productsIn(each).length > 0)
  const weaknesses = specific.find((each) => each.record.weaknesses.length > 0)
  const exploitation = specific.find((each) => each.record.notesExploitation)
  const fillers = Object.entries({ products, weaknesses, exploitation }).flatMap(([part, reading]) =>
    reading && reading !== standing[0] ? [[part, cite(reading)]] : [],
  )
  return {
    ...record,
    ...pickEarlyDates(record.publishedAt, {
      disclosedAt: specific.map((each) => each.record.disclosedAt ?? each.record.publishedAt),
      exploitedAt: specific.map((each) => each.record.exploitedAt),
    }),
    products: products ? productsIn(products) : [],
    weaknesses: weaknesses?.record.weaknesses ?? [],
    notesExploitation: exploitation !== undefined,
    scores: orderScores(specific.flatMap((each) => each.record.scores)),
    references: distinct(specific.flatMap((each) => each.record.references)),
    cites: { ...record.cites, ...Object.fromEntries(fillers) },
  }
}

/** NVD's copy of another's score, and an OSV vector that repeats one, are no opinions of their own. */
function orderScores(scores: CvssScore[]): CvssScore[] {
  const isRepeat = (score: CvssScore, index: number): boolean => {
    if (score.source !== 'osv' && !score.via) return false
    return scores
      .slice(0, index)
      .some(
        (other) =>
          (!score.via || other.source !== 'nvd') &&
          other.version === score.version &&
          other.score === score.score,
      )
  }
  return scores
    .filter((score, index) => !isRepeat(score, index))
    .sort(
      (a, b) =>
        authorSchema.options.indexOf(a.source) - authorSchema.options.indexOf(b.source) ||
        Number(!!a.via) - Number(!!b.via) ||
        b.version.localeCompare(a.version) ||
        b.score - a.score,
    )
}

/** For showing. Each product appears once, as the first source that names it has it. */
export function productsOfClaims(claims: Claim[]): AffectedProduct[] {
  const products = new Map<string, AffectedProduct>()
  for (const claim of claims) {
    const { vendor, affected, unaffected = [], others, within, distribution } = claim
    if (affected.length === 0 && (others === 'unaffected' || (within && others === 'unknown'))) continue
    const holder = within ?? (distribution && `${distribution.name} ${distribution.release ?? ''}`.trim())
    const name = holder ? `${holder} (${claim.name})` : claim.name
    if (products.has(name.toLowerCase())) continue
    const fixedIn = distinct(listFixes(affected)).sort(compareVersions)
    products.set(name.toLowerCase(), {
      vendor,
      name,
      ranges: affected,
      othersAffected: others === 'affected',
      unaffected,
      fixedIn,
    })
  }
  return [...products.values()]
}
