import type { JsonObject } from '@/lib/base/json'
import {
  distinct,
  linksOf,
  listOf,
  numberUpTo,
  objectOf,
  objectsOf,
  textOf,
  textsOf,
  timeOf,
} from '@/lib/base/loose-json'
import { isCveId } from '@/lib/evidence/model/ids'
import type { CvssScore, Origin } from '@/lib/evidence/model/vulnerability'
import { claimsOfOsv } from '../claims'
import { blankRecord, type Reading } from '../reading'
import { aliasesAmong, badMember, recordIdOf } from '../record-ids'
import type { Row } from '../store'

const BASE_METRICS = {
  '4.0': 'AV AC AT PR UI VC VI VA SC SI SA',
  '3.1': 'AV AC PR UI S C I A',
  '3.0': 'AV AC PR UI S C I A',
  '2.0': 'AV AC Au C I A',
} as const

/** Indexes and batch replies list ids and dates alone, and must not replace the records. */
export function isOsvRecord(json: JsonObject): boolean {
  const has = (...members: string[]): boolean => members.some((member) => member in json)
  const isDated = has('id') && has('modified', 'schema_version', 'withdrawn')
  const namesPackage = objectsOf(json.affected).some((each) => 'package' in each || 'ranges' in each)
  return namesPackage || (isDated && has('affected', 'summary', 'details', 'withdrawn', 'severity'))
}

export function osvRowOf(json: unknown): Row {
  const record = objectOf(json)
  const id = recordIdOf(record.id)
  if (!id) throw badMember('OSV', 'id', record.id)
  if (record.affected && !Array.isArray(record.affected)) throw badMember('OSV', 'affected', record.affected)
  // A distribution's record of one CVE gives that as its "upstream", and holds the backported fixes.
  const upstream = textsOf(record.upstream).filter(isCveId)
  const aliases = aliasesAmong([...listOf(record.aliases), ...(upstream.length === 1 ? upstream : [])], id)
  const updatedAt = timeOf(record.modified) ?? timeOf(record.withdrawn) ?? timeOf(record.published)
  return { source: 'osv', id, updatedAt, aliases, bodyJson: JSON.stringify(json) }
}

export async function readOsv(id: string, json: JsonObject, origin: Origin): Promise<Reading> {
  const [title, description] = [textOf(json.summary), textOf(json.details)]
  const header = {
    ...blankRecord(id, origin),
    publishedAt: timeOf(json.published),
    updatedAt: timeOf(json.modified),
  }
  if (json.withdrawn) {
    return {
      source: 'osv',
      record: { ...header, state: 'REJECTED', rejectedReason: reasonIn(description) },
      claims: [],
    }
  }
  const record = {
    ...header,
    title,
    description,
    weaknesses: textsOf(objectOf(json.database_specific).cwe_ids).filter((each) => /^CWE-\d+$/.test(each)),
    scores: await scoresOf(json),
    references: distinct(linksOf(objectsOf(json.references).map(({ url }) => url))),
  }
  return { source: 'osv', record, claims: claimsOfOsv(json) }
}

/** The schema has no member for it, so publishers put it into the text. */
function reasonIn(details: string | null): string | null {
  const paragraphs = (details ?? '').replace(/^#.*$/gm, '').split(/\n\s*\n/)
  return textOf(paragraphs.find((each) => /withdra|duplicate|rejected|retract|false positive/i.test(each)))
}

async function scoresOf(json: JsonObject): Promise<CvssScore[]> {
  const vectors = [json, ...objectsOf(json.affected)]
    .flatMap(({ severity }) => objectsOf(severity))
    .flatMap(({ type, score }) => (/^CVSS/.test(textOf(type) ?? '') ? (textOf(score) ?? []) : []))
  if (vectors.length === 0) return []
  const library = await import('ae-cvss-calculator')
  // Node finds no named exports in this CommonJS bundle.
  const { Cvss2, Cvss3P0, Cvss3P1, Cvss4P0 } = library.default ?? library
  const calculators = { '4.0': Cvss4P0, '3.1': Cvss3P1, '3.0': Cvss3P0, '2.0': Cvss2 }
  return distinct(vectors).flatMap((vector): CvssScore[] => {
    const version = (/^CVSS:(4\.0|3\.[01])\//.exec(vector)?.[1] ?? '2.0') as CvssScore['version']
    const parts = vector.split('/')
    const base = BASE_METRICS[version]
      .split(' ')
      .map((name) => parts.find((part) => part.startsWith(`${name}:`)))
    // The calculator scores a vector with a gap as 0.
    if (!base.every((part) => /:[A-W]$/.test(part ?? ''))) return []
    try {
      const score = numberUpTo(10, new calculators[version](base.join('/')).calculateScores().overall)
      return score === null ? [] : [{ source: 'osv', version, score, vector }]
    } catch {
      return []
    }
  })
}
