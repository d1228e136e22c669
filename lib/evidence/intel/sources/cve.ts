import type { Phrase } from '@/lib/base/language'
import { objectOf } from '@/lib/base/loose-json'
import { sentences } from '@/lib/base/text'
import { HOUR_MS } from '@/lib/base/time'
import type { Origin, SourceResult, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { readCveAliases, readCveHeader, readCveRecord } from '../cve/read-record'
import { SAMPLES } from '../samples'
import {
  endpointOf,
  getJson,
  reasonOf,
  type Service,
  storedCopyNote,
  unavailable,
  unexpectedReply,
} from '../service'
import { type Row, saveReply, storedIntel } from '../store'
import type { Source } from './source'

export const cve: Source = {
  service: {
    name: 'CVE Services',
    publicUrl: 'https://cveawg.mitre.org',
    key: 'none',
    freshForMs: 6 * HOUR_MS,
    fetch: fetchCve,
  },
  imports: {
    fileName: /^CVE-\d{4}-\d+\.\w+$/i,
    json: {
      recognises: (json) => 'cveMetadata' in json || json.dataType === 'CVE_RECORD',
      read: cveRowOf,
      mark: /"cveMetadata"\s*:|"CVE_RECORD"/,
    },
  },
}

export interface CveAnswer {
  record: VulnerabilityRecord | null
  /** The record as published. A sample has none. */
  json: unknown
  source: SourceResult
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

export async function consultCve(service: Service, id: string): Promise<CveAnswer> {
  const stored = await loadCve(id)
  const { address, name } = service
  if (stored && (address === null || isFresh(service, stored))) return found(stored, null)
  if (address === null) return fallBack(null, NOT_IMPORTED)
  try {
    const json = (await fetchCve(service, id)) ?? (await fetchReservation(service, id))
    if (json === null) return stored ? fallBack(stored, SERVICE_BEHIND) : without('not_found', null)
    const record = readCveRecord(json, 'live')
    if (record.id !== id) {
      throw unavailable({
        en: `${name} was asked for ${id} and sent ${record.id}.`,
        zh: `向 ${name} 查询的是 ${id}，返回的却是 ${record.id}。`,
      })
    }
    const losesRecord = record.state === 'RESERVED' && stored && stored.record.state !== 'RESERVED'
    if (!losesRecord && (await saveReply(cveRowOf(json)))) return found({ record, json }, null)
    return fallBack(await loadCve(id), SERVICE_BEHIND)
  } catch (error) {
    return fallBack(stored, reasonOf(error))
  }
}

function isFresh({ freshForMs }: Service, { record, fetchedAt }: StoredCve): boolean {
  const lifetime = record.state === 'RESERVED' ? RESERVED_CACHE_MS : freshForMs
  return record.origin === 'live' && Date.now() - fetchedAt.getTime() < lifetime
}

/** `null` only when the service itself says that there is no record. */
async function fetchCve(service: Service, id: string): Promise<unknown> {
  const reply = await getJson(service, `${endpointOf(service, '/api/cve')}/${id}`)
  const body = objectOf(reply.json)
  if (reply.status === 200 && 'cveMetadata' in body) return body
  if (reply.status === 404 && body.error === 'CVE_RECORD_DNE') return null
  throw unexpectedReply(service, reply)
}

/** An id may be reserved, or rejected unused, without ever having had a record. */
async function fetchReservation(service: Service, id: string): Promise<unknown> {
  const reply = await getJson(service, `${endpointOf(service, '/api/cve')}-id/${id}`)
  if (reply.status === 404) return null
  const { state, cve_id: cveId = id } = objectOf(reply.json)
  if (reply.status === 200 && (state === 'RESERVED' || state === 'REJECTED')) {
    return { cveMetadata: { cveId, state } }
  }
  throw unexpectedReply(service, reply)
}

function fallBack(stored: StoredCve | null, reason: Phrase): CveAnswer {
  if (stored) return found(stored, sentences(reason, storedCopyNote(stored.fetchedAt)))
  return without('unavailable', reason)
}

/** Stands in for an answer that was not to be had, when no source has a record. */
export function sampleAnswer(id: string, { status, detail }: SourceResult): CveAnswer | null {
  const sample = status === 'unavailable' && SAMPLES.find((each) => each.id === id)
  return sample
    ? found({ record: structuredClone(sample), json: null }, sentences(detail, SAMPLE_USED))
    : null
}

function found({ record, json }: Omit<StoredCve, 'fetchedAt'>, detail: Phrase | null): CveAnswer {
  return {
    record,
    json,
    source: { source: 'cve', status: 'found', origin: record.origin, date: record.updatedAt, detail },
  }
}

function without(status: 'not_found' | 'unavailable', detail: Phrase | null): CveAnswer {
  const origin = status === 'not_found' ? 'live' : null
  return { record: null, json: null, source: { source: 'cve', status, origin, date: null, detail } }
}

export interface StoredCve {
  record: VulnerabilityRecord
  json: unknown
  fetchedAt: Date
}

export function cveRowOf(json: unknown): Row {
  const { id, state, updatedAt } = readCveHeader(json)
  const aliases = state === 'PUBLISHED' ? readCveAliases(json) : []
  return { source: 'cve', id, updatedAt, aliases, bodyJson: storedIntel.record.write(objectOf(json)) }
}

export async function loadCve(id: string): Promise<StoredCve | null> {
  const row = await db().intelRecord.findUnique({ where: { source_id: { source: 'cve', id } } })
  if (!row) return null
  const json = storedIntel.record.read(row.bodyJson)
  return { record: readCveRecord(json, row.origin as Origin), json, fetchedAt: row.fetchedAt }
}
