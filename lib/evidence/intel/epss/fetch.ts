import { objectOf } from '@/lib/base/loose-json'
import type { Fetched } from '../consult'
import { endpointOf, getJson, type Service, unexpectedReply } from '../service'
import { epssRowOf } from './read-score'

export async function fetchEpss(service: Service, id: string): Promise<Fetched> {
  const url = `${endpointOf(service, '/data/v1/epss')}?cve=${id}`
  for (let offset = 0; ; ) {
    const reply = await getJson(service, offset > 0 ? `${url}&offset=${offset}` : url)
    const { data, total } = objectOf(reply.json)
    if (reply.status !== 200 || !Array.isArray(data)) throw unexpectedReply(service, reply)
    const row = data.map(epssRowOf).find((each) => each.id === id)
    if (row) return { rows: [row] }
    offset += data.length
    if (offset === 0 && !Number(total)) return { rows: [] }
    if (data.length === 0 || !(offset < Number(total))) throw unexpectedReply(service, reply)
  }
}
