import type { Phrase } from '@/lib/base/language'
import { objectOf } from '@/lib/base/loose-json'
import { sentences } from '@/lib/base/text'
import { HOUR_MS } from '@/lib/base/time'
import type { Intelligence, SourceResult, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import type { Item } from '../import/item'
import {
  getJson,
  PATIENCE_MS,
  reasonOf,
  rememberingFailure,
  type Service,
  storedCopyNote,
  tooSlow,
  unavailable,
  unexpectedReply,
  waitAtMost,
} from '../service'
import { loadKev, readKevCatalog, type StoredKev, saveKev } from './kev-catalog'
import type { Source } from './source'

export const kev: Source = {
  service: {
    name: 'CISA KEV',
    publicUrl: 'https://www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json',
    key: 'none',
    freshForMs: 6 * HOUR_MS,
    fetch: fetchKev,
  },
  imports: {
    fileName: /^known_exploited_vulnerabilities\.\w+$/i,
    json: {
      recognises: (json) => 'catalogVersion' in json || ('dateReleased' in json && 'vulnerabilities' in json),
      read: importKev,
      mark: /"catalogVersion"\s*:\s*"/,
    },
  },
}

export type KevAnswer = Pick<Intelligence, 'kev' | 'kevEntry'> & { source: SourceResult }

interface Attempt {
  copy: StoredKev | null
  asked: boolean
  failure: Phrase | null
}

const NOT_IMPORTED: Phrase = {
  en: 'Paicha is offline, and the KEV catalog has not been imported.',
  zh: '当前为离线模式，且尚未导入 KEV 目录。',
}
const SERVICE_BEHIND: Phrase = {
  en: 'The catalog that was downloaded is older than the stored one.',
  zh: '下载到的目录比已存目录更旧。',
}

const downloads = new Map<string, Promise<Phrase | null>>()

/** The record is awaited last, so that all sources are asked at once. */
export async function lookUpKev(
  service: Service,
  id: string,
  pending: Promise<VulnerabilityRecord | null>,
): Promise<KevAnswer> {
  const [first, record] = await Promise.all([
    copyFetchedAfter(service, id, Date.now() - service.freshForMs),
    pending,
  ])
  const needed = neededAsOf(service, id, record)
  const isTooOld = (copy: StoredKev): boolean => copy.entry === null && asOf(copy).getTime() < needed
  const askAgain = !first.asked && first.copy && isTooOld(first.copy)
  const { copy, failure } = askAgain ? await copyFetchedAfter(service, id, needed) : first
  if (!copy) {
    const detail = failure ?? NOT_IMPORTED
    const source: SourceResult = { source: 'kev', status: 'unavailable', origin: null, date: null, detail }
    return { kev: null, kevEntry: null, source }
  }
  const about = { source: 'kev', origin: copy.origin, date: copy.releasedAt.toISOString() } as const
  if (isTooOld(copy)) {
    const detail = sentences(failure, tooOldNote(copy, record))
    return { kev: null, kevEntry: null, source: { ...about, status: 'unavailable', detail } }
  }
  const detail = failure && sentences(failure, storedCopyNote(copy.fetchedAt))
  const status = copy.entry ? 'found' : 'not_found'
  return { kev: copy.entry !== null, kevEntry: copy.entry, source: { ...about, status, detail } }
}

/** How recent a copy must be for absence from it to mean anything. With no record, the flaw may be new today. */
function neededAsOf(service: Service, id: string, record: VulnerabilityRecord | null): number {
  if (!record || record.state === 'RESERVED') return Date.now() - service.freshForMs
  return Date.parse(record.updatedAt ?? `${id.slice(4, 8)}-01-01`)
}

function asOf(copy: StoredKev): Date {
  return copy.origin === 'live' ? copy.fetchedAt : copy.releasedAt
}

function tooOldNote(copy: StoredKev, record: VulnerabilityRecord | null): Phrase {
  const day = asOf(copy).toISOString().slice(0, 10)
  const { en, zh } = record?.updatedAt
    ? { en: 'is older than the record', zh: '早于该漏洞记录的更新时间' }
    : { en: 'may be older than the flaw', zh: '可能早于该漏洞的披露时间' }
  return {
    en: `The copy of ${day} does not list this id, but it ${en}, so exploitation is unknown.`,
    zh: `${day} 的目录副本未收录该编号，但该副本${zh}，是否已被利用尚未核实。`,
  }
}

/** A download that takes long goes on by itself, for the next look-up. */
async function copyFetchedAfter(service: Service, id: string, time: number): Promise<Attempt> {
  const copy = await loadKev(id)
  if (!isDue(service, copy, time)) return { copy, asked: false, failure: null }
  const failure = await waitAtMost(PATIENCE_MS, downloadKev(service), tooSlow(service, PATIENCE_MS))
  return { copy: await loadKev(id), asked: true, failure }
}

export async function refreshKevCopy(service: Service): Promise<void> {
  if (isDue(service, await loadKev(''), Date.now() - service.freshForMs)) await downloadKev(service)
}

function isDue({ address }: Service, copy: StoredKev | null, time: number): boolean {
  return address !== null && !(copy?.origin === 'live' && copy.fetchedAt.getTime() >= time)
}

/** Resolves to why it failed, if it did. Callers that arrive together share one download. */
function downloadKev(service: Service): Promise<Phrase | null> {
  const address = service.address ?? ''
  const shared = downloads.get(address) ?? download(service, address).finally(() => downloads.delete(address))
  downloads.set(address, shared)
  return shared
}

function download(service: Service, address: string): Promise<Phrase | null> {
  return rememberingFailure(service, async () => {
    const reply = await getJson(service, address)
    const isCatalog = reply.status === 200 && 'vulnerabilities' in objectOf(reply.json)
    if (!isCatalog) throw unexpectedReply(service, reply)
    if ((await saveKev(readKevCatalog(reply.json), 'live')) === 'older') throw unavailable(SERVICE_BEHIND)
    return null
  }).catch(reasonOf)
}

/** A download is shared, so no one caller's deadline ends it. */
async function fetchKev(service: Service): Promise<void> {
  const failure = await downloadKev({ ...service, deadline: undefined })
  if (failure) throw unavailable(failure)
}

function importKev(json: unknown): Item {
  try {
    return { kind: 'kev', catalog: readKevCatalog(json) }
  } catch (error) {
    return { kind: 'problem', phrase: reasonOf(error) }
  }
}
