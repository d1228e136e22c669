import type { Phrase } from '@/lib/base/language'
import { sentences } from '@/lib/base/text'
import { isCveId } from '@/lib/evidence/model/ids'
import { findIssuer, SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type { Intelligence, SourceResult } from '@/lib/evidence/model/vulnerability'
import { claimsOfCve } from './claims/cve'
import { consult } from './consult'
import { disagreementsOf } from './disagreements'
import { mergeReadings } from './merge'
import { cvesOf } from './record-ids'
import { impatient, storedCopyNote } from './service'
import { loadServices, type Services } from './setup'
import { type CveAnswer, consultCve, sampleAnswer } from './sources/cve'
import { lookUpKev } from './sources/kev'
import { ROW_SOURCE_IDS, ROW_SOURCES, type RowSourceName } from './sources/list'
import type { Consulted, Reading } from './sources/source'
import { holdsAny, loadRows, type StoredRow, storedIntel } from './store'

/** Of the sources that can be asked about the id, in the order in which they are shown. */
type Answers = Map<RowSourceName, Consulted>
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
  const first = isCveId(id) ? { cves: [id], answers: new Map() } : await findCves(services, id)
  const [cveId] = first.cves
  if (!cveId || first.cves.length > 1) {
    const found = await combine(id, null, null, first.answers)
    const unasked = (['cve', 'kev'] as const).map((source) => notAsked(source, id, first.cves))
    return { id, lookedUpAt, ...found, kev: null, kevEntry: null, sources: [...unasked, ...found.sources] }
  }
  const ofCve = consultCve(impatient(services.cve), cveId)
  const aliases = ofCve.then(({ record }) => [id, ...(record?.aliases ?? [])])
  const pending = Promise.all([ofCve, askRowSources(services, cveId, aliases)]).then(([cve, answers]) =>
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
  const others = await readAnswers(answers)
  const readings = cve?.record
    ? [{ source: 'cve' as const, record: cve.record, claims: claimsOfCve(cve.json) }, ...others]
    : others
  const { record, standing, aliases } = mergeReadings(id, cveId, readings)
  const claims = standing.flatMap((reading) => reading.claims)
  const sample = !record && cve ? sampleAnswer(id, cve.source) : null
  const ofCve = cve && {
    ...(sample ?? cve).source,
    ...(cve.record && cveId !== id && { ids: [cve.record.id] }),
  }
  const results = await Promise.all(
    [...answers].map(([source, answer]) => describeAnswer(source, id, answer, others)),
  )
  const epss = answers.get('epss')?.rows[0]
  return {
    record: sample?.record ?? record,
    sources: [...(ofCve ? [ofCve] : []), ...results.flat()],
    ...(!sample && { claims }),
    aliases: sample?.record?.aliases ?? aliases,
    epss: storedIntel.epss.read(epss?.bodyJson),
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

/** Given `aliases`, a source that files a flaw under several ids follows them too. */
async function askRowSources(services: Services, id: string, aliases?: Promise<string[]>): Promise<Answers> {
  const asked = ROW_SOURCE_IDS.filter((name) => ROW_SOURCES[name].covers(id)).map(async (name) => {
    const { service, followAliases } = ROW_SOURCES[name]
    if (aliases && followAliases) return [name, await followAliases(services[name], id, aliases)] as const
    return [name, await consult(name, impatient(services[name]), service?.fetch, id)] as const
  })
  return new Map(await Promise.all(asked))
}

/** Asks the sources that hold ids of another scheme, and finds the CVEs that the id stands for. */
async function findCves(services: Services, id: string): Promise<{ cves: string[]; answers: Answers }> {
  const [answers, naming] = await Promise.all([askRowSources(services, id), loadRows('cve', [id])])
  const rows = [...answers.values()].flatMap((answer) => answer.rows)
  const cvesIn = (some: StoredRow[]): string[] => [...new Set(some.flatMap(cvesOf))]
  // The id's own record is believed before what others say about it.
  let cves =
    [
      cvesIn(rows.filter((row) => row.id === id)),
      [...answers.values()].flatMap(({ aliases }) => aliases.filter(isCveId)),
      cvesIn([...rows, ...naming]),
    ].find((each) => each.length > 0) ?? []
  // Its CVE may be named only by one of its aliases.
  for (const name of answers.keys()) {
    const { followAliases } = ROW_SOURCES[name]
    if (cves.length > 0 || !followAliases) continue
    const group = await followAliases(services[name], id, Promise.resolve([]))
    answers.set(name, group)
    cves = cvesIn(group.rows)
  }
  return { cves, answers }
}

/** Adds what was found under the first id to what was found under its CVE. */
function withEarlier(answers: Answers, earlier: Answers, id: string): Answers {
  return new Map(
    [...answers].map(([source, answer]) => {
      const before = earlier.get(source)
      const own = before?.rows.filter((row) => row.id === id && !answer.rows.some((each) => each.id === id))
      const failure = answer.failure ?? before?.failure ?? null
      return [
        source,
        { ...answer, rows: [...(own ?? []), ...answer.rows], failure, answered: answer.answered && !failure },
      ]
    }),
  )
}

async function readAnswers(answers: Answers): Promise<Reading[]> {
  const readings: Reading[] = []
  for (const [name, { rows }] of answers) {
    for (const { id, bodyJson, origin, aliases } of rows) {
      const reading = await ROW_SOURCES[name].read?.(id, storedIntel.record.read(bodyJson), origin)
      if (reading) readings.push({ ...reading, record: { ...reading.record, aliases } })
    }
  }
  return readings
}

/** Nothing for a source that is not in use, unless `id` is one of its own. */
async function describeAnswer(
  source: RowSourceName,
  id: string,
  { rows, answered, failure }: Consulted,
  readings: Reading[],
): Promise<SourceResult[]> {
  const [newest] = rows.toSorted((a, b) => Number(b.updatedAt) - Number(a.updatedAt))
  if (newest) {
    const withdrawn = readings.filter((each) => each.source === source && each.record.state === 'REJECTED')
    const notes = [
      ...(failure ? [failure, storedCopyNote(newest.fetchedAt)] : []),
      ...withdrawn.map(withdrawal),
    ]
    const ids = rows.map((row) => row.id)
    return [
      {
        source,
        status: 'found',
        origin: newest.origin,
        date: newest.updatedAt?.toISOString() ?? null,
        detail: notes.length > 0 ? sentences(...notes) : null,
        ...(ids.some((each) => each !== id) && { ids }),
      },
    ]
  }
  if (answered) return [{ source, status: 'not_found', origin: 'live', date: null, detail: null }]
  if (!failure && source !== findIssuer(id) && !(await holdsAny(source))) return []
  const detail = failure ?? explainNotAsked(source)
  return [{ source, status: 'unavailable', origin: null, date: null, detail }]
}

function explainNotAsked(source: RowSourceName): Phrase {
  const [{ service }, { en, zh }] = [ROW_SOURCES[source], SOURCE_WORDS[source].name]
  if (!service)
    return { en: `It is not among the imported ${en} files.`, zh: `已导入的 ${zh} 文件中没有该漏洞。` }
  if (service.key === 'required') {
    return {
      en: `${service.name} was not asked: it needs a key, and a base URL when offline.`,
      zh: `未查询 ${service.name}：需要配置密钥，离线模式下还需配置服务地址。`,
    }
  }
  return {
    en: 'It is not among the stored records, and the service was not asked.',
    zh: '本地记录中没有该漏洞，且未查询在线服务。',
  }
}

function withdrawal({ source, record: { id, rejectedReason } }: Reading): Phrase {
  const { en, zh } = source === 'osv' ? { en: 'withdrawn', zh: '撤回' } : { en: 'rejected', zh: '撤销' }
  return {
    en: `${id} was ${en}, so no finding rests on it.${rejectedReason ? ` Reason: ${rejectedReason}` : ''}`,
    zh: `${id} 已被${zh}，不作为结论依据。${rejectedReason ? `原因：${rejectedReason}` : ''}`,
  }
}
