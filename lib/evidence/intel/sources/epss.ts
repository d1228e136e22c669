import { isObject } from '@/lib/base/json'
import { numberUpTo, objectOf, timeOf } from '@/lib/base/loose-json'
import { HOUR_MS } from '@/lib/base/time'
import { isCveId } from '@/lib/evidence/model/ids'
import { type Item, problemAt, rowAt, splitBefore } from '../import/item'
import { badMember, recordIdOf } from '../record-ids'
import { endpointOf, getJson, type Service, unexpectedReply } from '../service'
import { type Row, storedIntel } from '../store'
import type { Fetched, RowSource } from './source'

export const epss: RowSource = {
  service: {
    name: 'EPSS',
    publicUrl: 'https://api.first.org',
    key: 'none',
    freshForMs: 6 * HOUR_MS,
    fetch: fetchEpss,
  },
  covers: isCveId,
  read: null,
  imports: {
    fileName: /^epss_scores-[\w.-]+$/i,
    json: {
      recognises: (json) => 'cve' in json && 'epss' in json && !isObject(json.cve) && !isObject(json.epss),
      read: epssRowOf,
      lists: [{ member: 'data', isMarked: (has) => has('status-code') && has('total') }],
    },
    text: { recognises: isEpssCsv, read: (chunks, _, fileName) => readEpssCsv(chunks, fileName) },
  },
}

async function fetchEpss(service: Service, id: string): Promise<Fetched> {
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

/** Takes `{cve, epss, percentile?, date?}`, as the API sends it. */
function epssRowOf(json: unknown): Row {
  const item = objectOf(json)
  const id = recordIdOf(item.cve)
  if (!id || !isCveId(id)) throw badMember('EPSS', 'cve', item.cve)
  const [probability, percentile] = [numberUpTo(1, item.epss), numberUpTo(1, item.percentile)]
  if (probability === null) throw badMember('EPSS', 'epss', item.epss)
  if (percentile === null && item.percentile) throw badMember('EPSS', 'percentile', item.percentile)
  // By the day, since the file gives a time and the API does not.
  const date = timeOf(item.date)?.slice(0, 10) ?? null
  const bodyJson = storedIntel.epss.write({ probability, percentile, date })
  return { source: 'epss', id, updatedAt: timeOf(date), aliases: [], bodyJson }
}

const MAX_LINE = 64 * 1024

function isEpssCsv(head: string): boolean {
  return /^\s*("?#[^\r\n]*[\r\n]\s*)*"?cve"?[,;\t] ?"?epss"?([,;\t\r\n]|$)/i.test(head)
}

/** Line by line, and not with a CSV parser, in which one stray quote would swallow the rows after it. */
export async function* readEpssCsv(
  chunks: AsyncIterable<string> | string[],
  fileName: string,
): AsyncGenerator<Item> {
  // The oldest files have their date only in their name.
  let date = /(\d{4}-\d\d-\d\d)[^/\\]*$/.exec(fileName)?.[1]
  let [columns, separator]: [string[], string] = [[], ',']
  let [line, record] = [0, 0]
  for await (const raw of splitBefore(chunks, /\n|\r[^\n]/, MAX_LINE)) {
    line += line === 0 && raw.startsWith('\n') ? 2 : 1
    const text = raw.replaceAll('"', '').trim()
    if (text.startsWith('#')) date = /score_date:\s*(\d{4}-\d\d-\d\d)/.exec(text)?.[1] ?? date
    else if (/^cve[,;\t]/i.test(text)) {
      separator = text.charAt('cve'.length)
      columns = text.split(separator).map((name) => name.trim().toLowerCase())
    } else if (/[^,;\s]/.test(text)) {
      // A spreadsheet that separates with ";" writes decimal commas.
      const cells = text.split(separator).map((cell) => cell.replace(',', '.'))
      const item = { date, ...Object.fromEntries(columns.map((name, index) => [name, cells[index]])) }
      yield cells.length === columns.length
        ? rowAt(++record, line, () => epssRowOf(item))
        : problemAt(++record, line, {
            en: `The header has ${columns.length} columns, and this row ${cells.length}.`,
            zh: `表头有 ${columns.length} 列，该行有 ${cells.length} 列。`,
          })
    }
  }
  yield { kind: 'list' }
}
