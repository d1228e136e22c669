import type { Phrase } from '@/lib/base/language'
import type { SourceResult, VulnerabilityRecord } from '@/lib/triage/vulnerability'
import { objectOf } from '../loose-json'
import { SAMPLES } from '../samples'
import {
  addressOf,
  CACHE_MS,
  getJson,
  reasonOf,
  type Service,
  sentences,
  storedCopyNote,
  unavailable,
  unexpectedReply,
} from '../service'
import { readCveRecord } from './read-record'
import { cveRowOf, loadCve, type StoredCve, saveCves } from './store'

export interface CveAnswer {
  record: VulnerabilityRecord | null
  source: SourceResult
}

const CVE: Service = {
  name: 'CVE Services',
  variable: 'PAICHA_CVE_URL',
  publicUrl: 'https://cveawg.mitre.org',
}
/** A reserved id that someone asks about is likely to be published soon. */
const RESERVED_CACHE_MS = 10 * 60_000

const NOT_IMPORTED: Phrase = {
  en: 'Paicha is offline, and this record has not been imported.',
  zh: '当前为离线模式，且尚未导入该记录。',
}
const SAMPLE_USED: Phrase = {
  en: 'A built-in sample is shown; it may be out of date.',
  zh: '现显示内置示例，内容可能已过时。',
}
const SERVICE_BEHIND: Phrase = {
  en: 'CVE Services has no record as recent as the stored one.',
  zh: 'CVE Services 没有与已存记录同样新的记录。',
}

export async function lookUpCve(id: string): Promise<CveAnswer> {
  const stored = await loadCve(id)
  const address = addressOf(CVE)
  if (stored && (address === null || isFresh(stored))) return found(stored.record, null)
  if (address === null) return fallBack(id, null, NOT_IMPORTED)
  try {
    const api = `${address.replace(/\/api(\/cve)?$/, '')}/api`
    const json = (await fetchRecord(api, id)) ?? (await fetchReservation(api, id))
    if (json === null) return stored ? fallBack(id, stored, SERVICE_BEHIND) : without('not_found', null)
    const record = readCveRecord(json, 'live')
    if (record.id !== id) {
      throw unavailable({
        en: `${CVE.name} was asked for ${id} and sent ${record.id}.`,
        zh: `向 ${CVE.name} 查询的是 ${id}，返回的却是 ${record.id}。`,
      })
    }
    const losesRecord = record.state === 'RESERVED' && stored && stored.record.state !== 'RESERVED'
    if (!losesRecord && (await saveCves([cveRowOf(json)], 'live')) > 0) return found(record, null)
    return fallBack(id, await loadCve(id), SERVICE_BEHIND)
  } catch (error) {
    return fallBack(id, stored, reasonOf(error))
  }
}

function isFresh({ record, fetchedAt }: StoredCve): boolean {
  const lifetime = record.state === 'RESERVED' ? RESERVED_CACHE_MS : CACHE_MS
  return record.origin === 'live' && Date.now() - fetchedAt.getTime() < lifetime
}

/** `null` only when the service itself says that there is no record. */
async function fetchRecord(api: string, id: string): Promise<unknown> {
  const reply = await getJson(CVE, `${api}/cve/${id}`)
  const body = objectOf(reply.json)
  if (reply.status === 200 && 'cveMetadata' in body) return body
  if (reply.status === 404 && body.error === 'CVE_RECORD_DNE') return null
  throw unexpectedReply(CVE, reply)
}

/** An id may be reserved, or rejected unused, without ever having had a record. */
async function fetchReservation(api: string, id: string): Promise<unknown> {
  const reply = await getJson(CVE, `${api}/cve-id/${id}`)
  if (reply.status === 404) return null
  const { state, cve_id: cveId = id } = objectOf(reply.json)
  if (reply.status === 200 && (state === 'RESERVED' || state === 'REJECTED')) {
    return { cveMetadata: { cveId, state } }
  }
  throw unexpectedReply(CVE, reply)
}

function fallBack(id: string, stored: StoredCve | null, reason: Phrase): CveAnswer {
  if (stored) return found(stored.record, sentences(reason, storedCopyNote(stored.fetchedAt)))
  const sample = SAMPLES.find((each) => each.id === id)
  return sample
    ? found(structuredClone(sample), sentences(reason, SAMPLE_USED))
    : without('unavailable', reason)
}

function found(record: VulnerabilityRecord, detail: Phrase | null): CveAnswer {
  return {
    record,
    source: { source: 'cve', status: 'found', origin: record.origin, date: record.updatedAt, detail },
  }
}

function without(status: 'not_found' | 'unavailable', detail: Phrase | null): CveAnswer {
  const origin = status === 'not_found' ? 'live' : null
  return { record: null, source: { source: 'cve', status, origin, date: null, detail } }
}
