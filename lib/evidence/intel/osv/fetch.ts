import { objectOf, textOf } from '@/lib/base/loose-json'
import type { Fetched } from '../consult'
import { aliasesAmong } from '../record-ids'
import { endpointOf, getJson, type Service, unexpectedReply } from '../service'
import { osvRowOf } from './read-record'

const GRPC_NOT_FOUND = 5

export async function fetchOsv(service: Service, id: string): Promise<Fetched> {
  const reply = await getJson(service, `${endpointOf(service, '/v1/vulns')}/${encodeURIComponent(id)}`)
  const body = objectOf(reply.json)
  if (reply.status === 404 && body.code === GRPC_NOT_FOUND) {
    // Most CVEs have no record of their own, and the refusal names the advisories that do.
    const named = /aliases[^:]*:(.*)/is.exec(textOf(body.message) ?? '')?.[1] ?? ''
    return { rows: [], aliases: aliasesAmong(named.replace(/\.\s*$/, '').split(/[\s,]+/), id) }
  }
  const row = reply.status === 200 && 'id' in body ? osvRowOf(body) : null
  if (row && (row.id === id || row.aliases.includes(id))) return { rows: [row] }
  throw unexpectedReply(service, reply)
}
