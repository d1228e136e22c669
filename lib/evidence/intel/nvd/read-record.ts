import type { JsonObject } from '@/lib/base/json'
import { distinct, linksOf, numberUpTo, objectOf, objectsOf, textOf, timeOf } from '@/lib/base/loose-json'
import { isCveId } from '@/lib/evidence/model/ids'
import type { CvssScore, Origin } from '@/lib/evidence/model/vulnerability'
import { claimsOfNvd } from '../claims'
import { inEnglish, isActiveInSsvc } from '../cve/read-record'
import { blankRecord, type Reading } from '../reading'
import { badMember, recordIdOf } from '../record-ids'
import type { Row } from '../store'

const METRICS = {
  cvssMetricV40: '4.0',
  cvssMetricV31: '3.1',
  cvssMetricV30: '3.0',
  cvssMetricV2: '2.0',
} as const

/** Takes an item of NVD 2.0, with or without its `cve` wrapper. */
export function nvdRowOf(json: unknown): Row {
  const item = objectOf(objectOf(json).cve ?? json)
  const id = recordIdOf(item.id)
  if (!id || !isCveId(id)) throw badMember('NVD', 'id', item.id)
  return {
    source: 'nvd',
    id,
    updatedAt: timeOf(item.lastModified),
    aliases: [],
    bodyJson: JSON.stringify(item),
  }
}

export function readNvd(id: string, item: JsonObject, origin: Origin): Reading {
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
    scores: scoresOf(item),
    references: distinct(linksOf(objectsOf(item.references).map(({ url }) => url))),
    notesExploitation:
      !!textOf(item.cisaExploitAdd) || decisions.some(({ ssvcData }) => isActiveInSsvc(ssvcData)),
  }
  return { source: 'nvd', record, claims: claimsOfNvd(item) }
}

/** NVD lists others' scores beside its own, in any order, and calls some of theirs "Primary" too. */
function scoresOf(item: JsonObject): CvssScore[] {
  return Object.entries(METRICS).flatMap(([key, version]) =>
    objectsOf(objectOf(item.metrics)[key])
      .flatMap((metric): CvssScore[] => {
        const { baseScore, vectorString } = objectOf(metric.cvssData)
        const [score, author] = [numberUpTo(10, baseScore), textOf(metric.source)]
        if (score === null) return []
        const value = { version, score, vector: textOf(vectorString) }
        if (author === null || author === 'nvd@nist.gov') return [{ source: 'nvd', ...value }]
        return [{ source: author === item.sourceIdentifier ? 'cna' : 'adp', via: 'nvd', ...value }]
      })
      .sort((a, b) => b.score - a.score),
  )
}
