import type { AppError } from '@/lib/base/errors'
import { objectOf, objectsOf, textOf } from '@/lib/base/loose-json'
import type { Fetched } from '../consult'
import { endpointOf, getJson, type Service, unavailable, unexpectedReply } from '../service'
import type { Row } from '../store'
import { threatBookRowOf } from './read-record'

/** The Chinese site's. The other says 200. */
const CODES = { done: 0, partly: 1, noData: 2, overLimit: -4 }

export async function fetchThreatBook(service: Service, id: string): Promise<Fetched> {
  const rows: Row[] = []
  const cursors = new Set<string>()
  const key = service.key ?? ''
  const query = new URLSearchParams({ apikey: key, vuln_id: id, limit: '50' })
  // The Chinese site has another path, which the admin gives in full.
  const isChinese = service.address?.endsWith('/v3/vuln')
  const url = isChinese ? service.address : endpointOf(service, '/v2/vulnerability/query')
  let partly: string | null = null
  for (;;) {
    const reply = await getJson(service, `${url}?${query}`, isChinese ? {} : { method: 'POST' })
    // Before anything is shown or stored, in case the reply repeats the request.
    const body = objectOf(withoutKey(reply.json, key))
    const code = Number(body.response_code ?? CODES.done)
    const said = `${code} ${textOf(body.verbose_msg ?? body.msg) ?? ''}`.trim()
    if (![CODES.done, CODES.partly, CODES.noData, 200].includes(code)) throw refused(code, said)
    if (reply.status !== 200) throw unexpectedReply(service, reply)
    if (code === CODES.noData) break
    if (code === CODES.partly) partly = said
    const data = objectOf(body.data)
    const items = Array.isArray(body.data) ? body.data : (data.items ?? data.list ?? body.items)
    if (!Array.isArray(items) && !partly) throw unexpectedReply(service, reply)
    rows.push(...objectsOf(items).map(threatBookRowOf))
    const cursor = textOf(data.cursor ?? data.next_cursor ?? body.cursor)
    if (!cursor || cursors.has(cursor)) break
    cursors.add(cursor)
    query.set('cursor', cursor)
  }
  const found = rows.filter((row) => [row.id, ...row.aliases].includes(id))
  if (found.length > 0 || !partly) return { rows: found }
  // The record may be in the part that was left out.
  throw unavailable({
    en: `ThreatBook answered only in part (${partly}).`,
    zh: `ThreatBook 只返回了部分结果（${partly}）。`,
  })
}

function refused(code: number, said: string): AppError {
  return unavailable(
    code === CODES.overLimit
      ? {
          en: `ThreatBook is limiting requests (${said}).`,
          zh: `ThreatBook 限制了请求频率或次数（${said}）。`,
        }
      : { en: `ThreatBook refused the request (${said}).`, zh: `ThreatBook 拒绝了请求（${said}）。` },
  )
}

function withoutKey(json: unknown, key: string): unknown {
  const forms = [key, encodeURIComponent(key), new URLSearchParams({ key }).toString().slice('key='.length)]
  return JSON.parse(JSON.stringify(json ?? null), (_, value: unknown) =>
    typeof value === 'string' ? forms.reduce((text, form) => text.replaceAll(form, '***'), value) : value,
  )
}
