import { isObject, type JsonObject } from '@/lib/base/json'
import { distinct, linksOf, objectOf, objectsOf, textOf, timeOf } from '@/lib/base/loose-json'
import { HOUR_MS } from '@/lib/base/time'
import type { Claim } from '@/lib/evidence/model/claim'
import { isCveId } from '@/lib/evidence/model/ids'
import type { CvssScore, Origin } from '@/lib/evidence/model/vulnerability'
import { claimsOfConfigurations } from '../claims/configurations'
import { claimsOfAffected } from '../claims/cve'
import { inEnglish, isActiveInSsvc, readCvss } from '../cve/read-record'
import { badMember, recordIdOf } from '../record-ids'
import { endpointOf, getJson, type Service, unexpectedReply } from '../service'
import { type Row, storedIntel } from '../store'
import { blankRecord, type Fetched, type Reading, type RowSource } from './source'

export const nvd: RowSource = {
  service: {
    name: 'NVD',
    publicUrl: 'https://services.nvd.nist.gov',
    key: 'optional',
    freshForMs: 6 * HOUR_MS,
    isSlow: true,
    fetch: fetchNvd,
  },
  covers: isCveId,
  read: readNvd,
  imports: {
    fileName: /^nvdcve-[\w.-]+$/i,
    json: {
      recognises: isNvdItem,
      read: (json) => nvdRowOf('CVE_data_meta' in objectOf(json.cve) ? fromLegacyFeed(json) : json),
      mark: /"format"\s*:\s*"NVD_CVE"|"(sourceIdentifier|vulnStatus)"\s*:\s*"/,
      lists: [
        // KEV's list has this name too.
        {
          member: 'vulnerabilities',
          isMarked: (has) => has('NVD_CVE') || (has('totalResults') && has('startIndex')),
        },
        { member: 'CVE_Items', isMarked: () => true },
        { member: 'cve_items', isMarked: () => true },
      ],
    },
  },
}

function isNvdItem(json: JsonObject): boolean {
  const { cve } = json
  if (isObject(cve))
    return ['CVE_data_meta', 'id', 'lastModified', 'vulnStatus'].some((member) => member in cve)
  if ('vulnStatus' in json || 'sourceIdentifier' in json) return true
  return ('configurations' in json || 'metrics' in json) && /^CVE-/i.test(`${json.id}`)
}

async function fetchNvd(service: Service, id: string): Promise<Fetched> {
  const asking = {
    headers: service.key ? { apiKey: service.key } : undefined,
    pace: { quota: { requests: service.key ? 50 : 5, windowMs: 30_000 } },
    busy: [403, 429, 503],
  }
  const url = `${endpointOf(service, '/rest/json/cves/2.0')}?cveId=${id}`
  for (let start = 0; ; ) {
    const reply = await getJson(service, start > 0 ? `${url}&startIndex=${start}` : url, asking)
    const { vulnerabilities: items, totalResults } = objectOf(reply.json)
    if (reply.status !== 200 || !Array.isArray(items)) throw unexpectedReply(service, reply)
    const row = items.map(nvdRowOf).find((each) => each.id === id)
    if (row) return { rows: [row] }
    // Only an empty result says that there is no record; a page of other records does not.
    if (totalResults === 0) return { rows: [] }
    start += items.length
    if (items.length === 0 || !(start < Number(totalResults))) throw unexpectedReply(service, reply)
  }
}

const NVD_AUTHOR = 'nvd@nist.gov'
const METRICS = {
  cvssMetricV40: '4.0',
  cvssMetricV31: '3.1',
  cvssMetricV30: '3.0',
  cvssMetricV2: '2.0',
} as const

/** Takes an item of NVD 2.0, with or without its `cve` wrapper. */
function nvdRowOf(json: unknown): Row {
  const item = objectOf(objectOf(json).cve ?? json)
  const id = recordIdOf(item.id)
  if (!id || !isCveId(id)) throw badMember('NVD', 'id', item.id)
  return {
    source: 'nvd',
    id,
    updatedAt: timeOf(item.lastModified),
    aliases: [],
    bodyJson: storedIntel.record.write(item),
  }
}

function readNvd(id: string, item: JsonObject, origin: Origin): Reading {
  const description = inEnglish(item.descriptions)
  const header = {
    ...blankRecord(id, origin),
    publishedAt: timeOf(item.published),
    updatedAt: timeOf(item.lastModified),
  }
  if (/^reject/i.test(textOf(item.vulnStatus) ?? '')) {
    const rejectedReason = description?.replace(/^(Rejected reason:|\*\* REJECT \*\*)\s*/, '') ?? null
    return { source: 'nvd', record: { ...header, state: 'REJECTED', rejectedReason }, claims: [] }
  }
  const weaknesses = objectsOf(item.weaknesses)
    .flatMap((weakness) => objectsOf(weakness.description))
    .flatMap(({ value }) => textOf(value)?.match(/^CWE-\d+$/) ?? [])
  const decisions = objectsOf(objectOf(item.metrics).ssvcV203)
  const record = {
    ...header,
    title: textOf(item.cisaVulnerabilityName),
    description,
    weaknesses: distinct(weaknesses),
    scores: readNvdScores(item),
    references: distinct(linksOf(objectsOf(item.references).map(({ url }) => url))),
    notesExploitation:
      !!textOf(item.cisaExploitAdd) || decisions.some(({ ssvcData }) => isActiveInSsvc(ssvcData)),
  }
  return { source: 'nvd', record, claims: claimsOfNvd(item) }
}

/** NVD lists others' scores beside its own, in any order, and calls some of theirs "Primary" too. */
function readNvdScores(item: JsonObject): CvssScore[] {
  return Object.entries(METRICS).flatMap(([key, version]) =>
    objectsOf(objectOf(item.metrics)[key])
      .flatMap((metric): CvssScore[] => {
        const author = textOf(metric.source) ?? NVD_AUTHOR
        if (author === NVD_AUTHOR) return readCvss(metric.cvssData, { source: 'nvd', version })
        const source = author === item.sourceIdentifier ? 'cna' : 'adp'
        return readCvss(metric.cvssData, { source, via: 'nvd', version })
      })
      .sort((a, b) => b.score - a.score),
  )
}

/** Reads one item of an NVD 2.0 reply, with or without its `cve` wrapper. */
export function claimsOfNvd(json: unknown): Claim[] {
  const item = objectOf(objectOf(json).cve ?? json)
  const record = textOf(item.id)?.toUpperCase()
  if (!record || /^rejected$/i.test(textOf(item.vulnStatus) ?? '')) return []
  // `affected` is NVD's copy of the CVE record's own lists.
  const copied = objectsOf(item.affected).flatMap(({ source, affectedData }) =>
    claimsOfAffected(affectedData, source === item.sourceIdentifier ? 'cna' : 'adp', record),
  )
  return [...copied, ...claimsOfConfigurations(item.configurations, 'nvd', record)]
}

/** Rewrites an item of the retired 1.1 feeds, which isolated sites still hold, as one of 2.0. */
function fromLegacyFeed(item: JsonObject): JsonObject {
  const [cve, impact] = [objectOf(item.cve), objectOf(item.impact)]
  const meta = objectOf(cve.CVE_data_meta)
  const descriptions = objectsOf(objectOf(cve.description).description_data)
  const [v3, v2] = [objectOf(impact.baseMetricV3).cvssV3, objectOf(impact.baseMetricV2).cvssV2]
  const isRejected = /^(\*\* REJECT \*\*|Rejected reason)/.test(textOf(descriptions[0]?.value) ?? '')
  return {
    id: meta.ID,
    sourceIdentifier: meta.ASSIGNER,
    published: item.publishedDate,
    lastModified: item.lastModifiedDate,
    vulnStatus: isRejected ? 'Rejected' : undefined,
    descriptions,
    metrics: {
      [objectOf(v3).version === '3.0' ? 'cvssMetricV30' : 'cvssMetricV31']: v3 && [{ cvssData: v3 }],
      cvssMetricV2: v2 && [{ cvssData: v2 }],
    },
    weaknesses: objectOf(cve.problemtype).problemtype_data,
    configurations: objectsOf(objectOf(item.configurations).nodes).map(configurationOf),
    references: objectOf(cve.references).reference_data,
  }
}

function configurationOf(node: JsonObject): JsonObject {
  return objectsOf(node.children).length > 0
    ? { operator: node.operator, nodes: nodesOf(node).filter(({ cpeMatch }) => cpeMatch.length > 0) }
    : { nodes: nodesOf(node) }
}

function nodesOf(node: JsonObject): (JsonObject & { cpeMatch: JsonObject[] })[] {
  const cpeMatch = objectsOf(node.cpe_match).map(({ cpe23Uri, cpe_name: _, ...bounds }) => ({
    criteria: cpe23Uri,
    ...bounds,
  }))
  return [
    { operator: node.operator, negate: node.negate, cpeMatch },
    ...objectsOf(node.children).flatMap(nodesOf),
  ]
}
