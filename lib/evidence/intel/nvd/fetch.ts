import { objectOf } from '@/lib/base/loose-json'
import type { Fetched } from '../consult'
import { endpointOf, getJson, type Service, unexpectedReply } from '../service'
import { nvdRowOf } from './read-record'

export async function fetchNvd(service: Service, id: string): Promise<Fetched> {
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
