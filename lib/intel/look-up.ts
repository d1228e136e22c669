import { isCveId } from '@/lib/triage/ids'
import type { Intelligence, SourceResult } from '@/lib/triage/vulnerability'
import { lookUpCve } from './cve/look-up'
import { lookUpKev } from './kev/look-up'

/** Asks every source about a canonical id. A source that fails is reported as unavailable, never thrown. */
export async function lookUp(id: string): Promise<Intelligence> {
  const lookedUpAt = new Date().toISOString()
  if (!isCveId(id)) {
    const sources = [onlyCveIds('cve', id), onlyCveIds('kev', id)]
    return { id, lookedUpAt, record: null, kev: null, kevEntry: null, sources }
  }
  const pending = lookUpCve(id)
  const record = pending.then((answer) => answer.record)
  const [cve, { source, ...listing }] = await Promise.all([pending, lookUpKev(id, record)])
  return { id, lookedUpAt, record: cve.record, ...listing, sources: [cve.source, source] }
}

function onlyCveIds(source: SourceResult['source'], id: string): SourceResult {
  const detail = {
    en: `This source only holds CVE ids, so it cannot be asked about ${id}.`,
    zh: `该来源仅收录 CVE 编号，无法查询 ${id}。`,
  }
  return { source, status: 'unavailable', origin: null, date: null, detail }
}
