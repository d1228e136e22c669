import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { JsonObject } from '@/lib/base/json'
import { searchFile } from '@/lib/evidence/logs/search-file'
import type { Search, SearchHost, SearchRequest } from '@/lib/evidence/searches/model'

export const WEB_01 = { name: 'web-01', addresses: ['10.0.0.11'] }
export const WEB_02 = { name: 'web-02', addresses: ['10.0.0.12', 'shop.example.test'] }

/** In the combined format of nginx and Apache. */
export function accessLine({
  client = '198.51.100.7',
  time = '15/Dec/2026:10:00:00 +0800',
  method = 'GET',
  uri = '/',
  status = 200,
  agent = 'Mozilla/5.0',
} = {}): string {
  return `${client} - - [${time}] "${method} ${uri} HTTP/1.1" ${status} 512 "-" "${agent}"`
}

export function sigmaRule(detection: JsonObject, more: JsonObject = {}): JsonObject {
  const about = { title: 'Acme exploit', author: 'Wang Lei', tags: ['cve.2099-0001'] }
  return { ...about, logsource: { category: 'webserver' }, detection, ...more }
}

interface Asking extends Partial<SearchRequest> {
  name?: string
  rules?: JsonObject[]
  declared?: SearchHost[]
}

/** Searches a file with this content for CVE-2099-0001, and for whatever else is asked. */
export async function searchContent(
  content: string | string[] | Uint8Array,
  { name = 'access.log', rules = [], declared = [], ...asked }: Asking = {},
): Promise<Search> {
  const folder = await mkdtemp(join(tmpdir(), 'paicha-log-'))
  const path = join(folder, 'file')
  const request: SearchRequest = {
    ids: ['CVE-2099-0001'],
    names: [],
    indicators: [],
    patterns: [],
    period: { from: '2026-12-01T00:00:00.000Z', to: '2027-01-01T00:00:00.000Z' },
    hosts: [WEB_01, WEB_02],
    timeZone: 'Asia/Shanghai',
    ...asked,
  }
  try {
    await writeFile(path, Array.isArray(content) ? `${content.join('\n')}\n` : content)
    return await searchFile({ path, name, hosts: declared }, request, rules)
  } finally {
    await rm(folder, { recursive: true })
  }
}
