import type { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import { listOf, objectOf, objectsOf, textOf, textsOf, timeOf } from '@/lib/base/loose-json'
import { HOUR_MS } from '@/lib/base/time'
import type { Origin } from '@/lib/evidence/model/vulnerability'
import { claimsOfListed } from '../claims/listed'
import { aliasesAmong, badMember } from '../record-ids'
import { endpointOf, getJson, type Service, unavailable, unexpectedReply } from '../service'
import { type Row, storedIntel } from '../store'
import { blankRecord, type Fetched, type Reading, type RowSource, ratingIn } from './source'

export const threatbook: RowSource = {
  service: {
    name: 'ThreatBook',
    publicUrl: 'https://api.threatbook.io',
    key: 'required',
    freshForMs: 6 * HOUR_MS,
    isUntested: true,
    fetch: fetchThreatBook,
  },
  covers: (id) => /^(CVE|XVE|CNN?VD)-/.test(id),
  read: readThreatBook,
  imports: null,
}

/** The Chinese site's. The other says 200. */
const CODES = { done: 0, partly: 1, noData: 2, overLimit: -4 }

async function fetchThreatBook(service: Service, id: string): Promise<Fetched> {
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

// ThreatBook publishes no schema, so a member is looked for under its known names, in any group of the item.

function findMembers(item: JsonObject, names: string[], depth = 2): unknown[] {
  const groups = depth > 0 ? Object.values(item).filter(isObject) : []
  return [
    ...names.flatMap((name) => listOf(item[name])),
    ...groups.flatMap((group) => findMembers(group, names, depth - 1)),
  ]
}

const textIn = (item: JsonObject, ...names: string[]): string | null =>
  textsOf(findMembers(item, names))[0] ?? null

/** Written out, or counted from 1970 in seconds or milliseconds. 0 stands for no time. */
function timeIn(item: JsonObject, ...names: string[]): string | null {
  const times = findMembers(item, names).map((value) => {
    const digits = /^\d{9,13}$/.exec(String(value))?.[0]
    return digits ? new Date(Number(digits) * (digits.length > 10 ? 1 : 1000)).toISOString() : timeOf(value)
  })
  return times.find(Boolean) ?? null
}

function fixIn(item: JsonObject): string | null {
  const texts = findMembers(item, ['solution', 'solutions']).flatMap((each) =>
    textsOf(isObject(each) ? Object.values(each).flat() : each),
  )
  return textOf([...new Set(texts)].join('\n'))
}

function threatBookRowOf(item: JsonObject): Row {
  const ids = findMembers(item, ['xve_id', 'vuln_id', 'cve_id', 'cnvd_id', 'cnnvd_id'])
  const [first, ...others] = aliasesAmong(ids, '')
  if (!first) throw badMember('ThreatBook', 'xve_id', item.xve_id)
  const updatedAt = timeIn(item, 'update_time', 'vuln_update_time', 'publish_time')
  return {
    source: 'threatbook',
    id: first,
    updatedAt,
    aliases: others,
    bodyJson: storedIntel.record.write(item),
  }
}

function readThreatBook(id: string, item: JsonObject, origin: Origin): Reading {
  const title = textIn(item, 'vuln_name', 'vuln_name_zh', 'title')
  const record = {
    ...blankRecord(id, origin),
    title,
    description: textIn(item, 'vuln_description', 'description'),
    publishedAt: timeIn(item, 'publish_time', 'vuln_publish_time'),
    updatedAt: timeIn(item, 'update_time', 'vuln_update_time'),
    notesExploitation: findMembers(item, ['has_kev']).some((value) => /^(true|1)$/.test(String(value))),
  }
  const lines = findMembers(item, ['affected_vendors_products', 'affected_products', 'affects']).flatMap(
    (each) =>
      isObject(each)
        ? (textOf(textsOf([each.vendor, each.product, each.version]).join(' ')) ?? [])
        : textsOf(each),
  )
  const rating = ratingIn(textIn(item, 'risk_level', 'severity'))
  const listing = { source: 'threatbook', id, title, rating, fix: fixIn(item) } as const
  return { source: 'threatbook', record, claims: claimsOfListed('threatbook', id, lines), listing }
}
