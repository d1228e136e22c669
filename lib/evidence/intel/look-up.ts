import { isCveId } from '@/lib/evidence/model/ids'
import type { Intelligence, SourceResult } from '@/lib/evidence/model/vulnerability'
import { readRows, resultOf } from './answers'
import { claimsOfCve } from './claims'
import { type CveAnswer, sampleAnswer } from './cve/look-up'
import { disagreementsOf } from './disagreements'
import { type Answers, gatherCve, gatherOther, withEarlier } from './gather'
import { lookUpKev } from './kev/look-up'
import { merge } from './merge'
import { loadServices } from './sources'

type Found = Omit<Intelligence, 'id' | 'lookedUpAt' | 'kev' | 'kevEntry'>

/**
 * Asks every source about a canonical id. A source that fails is reported as unavailable, never thrown.
 * With `storedOnly` no service is contacted and nothing is written.
 */
export async function lookUp(
  id: string,
  { storedOnly }: { storedOnly?: boolean } = {},
): Promise<Intelligence> {
  const lookedUpAt = new Date().toISOString()
  const services = await loadServices(storedOnly)
  const first = isCveId(id) ? { cves: [id], answers: new Map() } : await gatherOther(services, id)
  const [cveId] = first.cves
  if (!cveId || first.cves.length > 1) {
    const found = await combine(id, null, null, first.answers)
    const unasked = (['cve', 'kev'] as const).map((source) => notAsked(source, id, first.cves))
    return { id, lookedUpAt, ...found, kev: null, kevEntry: null, sources: [...unasked, ...found.sources] }
  }
  const pending = gatherCve(services, cveId, [id]).then(({ cve, answers }) =>
    combine(id, cveId, cve, withEarlier(answers, first.answers, id)),
  )
  const record = pending.then((found) => found.record)
  const [found, { source, ...listing }] = await Promise.all([pending, lookUpKev(services.kev, cveId, record)])
  return { id, lookedUpAt, ...found, ...listing, sources: found.sources.toSpliced(1, 0, source) }
}

async function combine(
  id: string,
  cveId: string | null,
  cve: CveAnswer | null,
  answers: Answers,
): Promise<Found> {
  const others = await readRows([...answers.values()].flatMap(({ rows }) => rows))
  const readings = cve?.record
    ? [{ source: 'cve' as const, record: cve.record, claims: claimsOfCve(cve.json) }, ...others]
    : others
  const { record, standing, aliases } = merge(id, cveId, readings)
  const claims = standing.flatMap((reading) => reading.claims)
  const sample = !record && cve ? sampleAnswer(id, cve.source) : null
  const ofCve = cve && {
    ...(sample ?? cve).source,
    ...(cve.record && cveId !== id && { ids: [cve.record.id] }),
  }
  const results = await Promise.all(
    [...answers].map(([source, answer]) => resultOf(source, id, answer, others)),
  )
  const epss = answers.get('epss')?.rows[0]
  return {
    record: sample?.record ?? record,
    sources: [...(ofCve ? [ofCve] : []), ...results.flat()],
    ...(!sample && { claims }),
    aliases: sample?.record?.aliases ?? aliases,
    epss: epss ? JSON.parse(epss.bodyJson) : null,
    listings: standing.flatMap(({ listing }) => listing ?? []),
    disagreements: disagreementsOf(readings, record?.scores ?? [], claims),
  }
}

function notAsked(source: 'cve' | 'kev', id: string, cves: string[]): SourceResult {
  const name = source.toUpperCase()
  const detail =
    cves.length > 1
      ? {
          en: `${id} stands for several CVEs (${cves.join(', ')}). Look each one up by itself.`,
          zh: `${id} 对应多个 CVE（${cves.join('、')}），请分别查询。`,
        }
      : {
          en: `The ${name} list only holds CVE ids, so it cannot be asked about ${id}.`,
          zh: `${name} 库仅收录 CVE 编号，无法查询 ${id}。`,
        }
  return { source, status: 'unavailable', origin: null, date: null, detail }
}
