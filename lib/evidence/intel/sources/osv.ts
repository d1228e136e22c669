import { isObject, type JsonObject } from '@/lib/base/json'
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
import { HOUR_MS } from '@/lib/base/time'
import { isCveId } from '@/lib/evidence/model/ids'
import type { CvssScore, Origin } from '@/lib/evidence/model/vulnerability'
import { claimsOfOsv } from '../claims/osv'
import { askService } from '../consult'
import { aliasesAmong, badMember, cvesOf, recordIdOf } from '../record-ids'
import { endpointOf, getJson, impatient, type Service, unexpectedReply } from '../service'
import { loadRows, type Row, type StoredRow, storedIntel } from '../store'
import { blankRecord, type Consulted, type Fetched, type Reading, type RowSource } from './source'

export const osv: RowSource = {
  service: {
    name: 'OSV',
    publicUrl: 'https://api.osv.dev',
    key: 'none',
    freshForMs: 6 * HOUR_MS,
    fetch: fetchOsv,
  },
  covers: isOsvId,
  read: readOsv,
  followAliases: consultOsv,
  imports: {
    fileName: /^((GO|PYSEC|RUSTSEC)-\d{4}-\d+|GHSA(-\w{4}){3})\.\w+$/i,
    json: {
      recognises: isOsvRecord,
      read: osvRowOf,
      mark: /"schema_version"\s*:\s*"1\.[\d.]+",\s*"id"/,
      lists: [{ member: 'vulns', isMarked: () => false }],
    },
  },
}

function isOsvId(id: string): boolean {
  return recordIdOf(id) !== null && !/^(XVE|CNN?VD|LOCAL)-/.test(id)
}

const GRPC_NOT_FOUND = 5

async function fetchOsv(service: Service, id: string): Promise<Fetched> {
  const reply = await getJson(service, `${endpointOf(service, '/v1/vulns')}/${encodeURIComponent(id)}`)
  const body = objectOf(reply.json)
  if (reply.status === 404 && body.code === GRPC_NOT_FOUND) {
    // Most CVEs have no record of their own, and the refusal names the advisories that do.
    const named = /aliases[^:]*:(.*)/is.exec(textOf(body.message) ?? '')?.[1] ?? ''
    return { rows: [], aliases: aliasesAmong(named.replace(/\.\s*$/, '').split(/[\s,]+/), id) }
  }
  const row = reply.status === 200 && 'id' in body ? osvRowOf(body) : null
  if (row && (row.id === id || row.aliases.includes(id))) return { rows: [row] }
  throw unexpectedReply(service, reply)
}

/** Distributions can add hundreds of ids to one flaw. */
const MAX_LIVE_IDS = 20
const TOO_MANY = {
  en: `The flaw has more than ${MAX_LIVE_IDS} ids in OSV; the rest were looked for only among the stored records.`,
  zh: `该漏洞在 OSV 中的编号超过 ${MAX_LIVE_IDS} 个，其余编号仅在本地记录中查找。`,
}

/** Follows aliases outwards from `id`, and from those that other sources give, but never into another CVE. */
async function consultOsv(service: Service, id: string, known: Promise<string[]>): Promise<Consulted> {
  const found = new Map<string, StoredRow>()
  const seen = new Set<string>()
  const result: Consulted = { rows: [], aliases: [], answered: service.address !== null, failure: null }
  const isOurs = (row: StoredRow): boolean =>
    !isCveId(id) || cvesOf(row).length === 0 || cvesOf(row).includes(id)

  async function visit(ids: string[], timed: Service): Promise<void> {
    const fresh = [...new Set(ids)].filter(
      (each) => !seen.has(each) && isOsvId(each) && (each === id || !isCveId(each)),
    )
    if (fresh.length === 0) return
    // GitHub's records hold the package ranges, so they come first.
    fresh.sort((a, b) => Number(b.startsWith('GHSA')) - Number(a.startsWith('GHSA')))
    const live = fresh.slice(0, Math.max(0, MAX_LIVE_IDS - seen.size))
    if (service.address && live.length < fresh.length) result.failure ??= TOO_MANY
    for (const each of fresh) seen.add(each)
    const stored = await loadRows('osv', fresh)
    const answers = await Promise.all(
      live.map((each) =>
        askService(
          timed,
          fetchOsv,
          each,
          stored.filter((row) => row.id === each),
        ),
      ),
    )
    result.failure ??= answers.find(({ failure }) => failure)?.failure ?? null
    const rows = (service.address ? await loadRows('osv', fresh) : stored).filter(isOurs)
    for (const row of rows) found.set(row.id, row)
    // A record of several CVEs also lists the other flaws' ids.
    const onward = rows.flatMap((row) => (cvesOf(row).length > 1 ? [row.id] : [row.id, ...row.aliases]))
    await visit([...answers.flatMap(({ aliases }) => aliases), ...onward], timed)
  }

  // Each with its own time, so that a slow source of aliases does not pass for a failure of OSV.
  await Promise.all([visit([id], impatient(service)), known.then((ids) => visit(ids, impatient(service)))])
  const rows = [...found.values()].sort((a, b) => a.id.localeCompare(b.id, 'en'))
  return { ...result, rows, answered: result.answered && !result.failure }
}

const BASE_METRICS = {
  '4.0': 'AV AC AT PR UI VC VI VA SC SI SA',
  '3.1': 'AV AC PR UI S C I A',
  '3.0': 'AV AC PR UI S C I A',
  '2.0': 'AV AC Au C I A',
} as const

/** Indexes and batch replies list ids and dates alone, and must not replace the records. */
function isOsvRecord(json: JsonObject): boolean {
  if (isObject(json.cve)) return false
  const has = (...members: string[]): boolean => members.some((member) => member in json)
  const isDated = has('id') && has('modified', 'schema_version', 'withdrawn')
  const namesPackage = objectsOf(json.affected).some((each) => 'package' in each || 'ranges' in each)
  return namesPackage || (isDated && has('affected', 'summary', 'details', 'withdrawn', 'severity'))
}

function osvRowOf(json: unknown): Row {
  const record = objectOf(json)
  const id = recordIdOf(record.id)
  if (!id) throw badMember('OSV', 'id', record.id)
  if (record.affected && !Array.isArray(record.affected)) throw badMember('OSV', 'affected', record.affected)
  // A distribution's record of one CVE gives that as its "upstream", and holds the backported fixes.
  const upstream = textsOf(record.upstream).filter(isCveId)
  const aliases = aliasesAmong([...listOf(record.aliases), ...(upstream.length === 1 ? upstream : [])], id)
  const updatedAt = timeOf(record.modified) ?? timeOf(record.withdrawn) ?? timeOf(record.published)
  return { source: 'osv', id, updatedAt, aliases, bodyJson: storedIntel.record.write(objectOf(json)) }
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
    scores: await computeOsvScores(json),
    references: distinct(linksOf(objectsOf(json.references).map(({ url }) => url))),
  }
  return { source: 'osv', record, claims: claimsOfOsv(json) }
}

/** The schema has no member for it, so publishers put it into the text. */
function reasonIn(details: string | null): string | null {
  const paragraphs = (details ?? '').replace(/^#.*$/gm, '').split(/\n\s*\n/)
  return textOf(paragraphs.find((each) => /withdra|duplicate|rejected|retract|false positive/i.test(each)))
}

async function computeOsvScores(json: JsonObject): Promise<CvssScore[]> {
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
