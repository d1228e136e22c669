import { isObject, type JsonObject } from '@/lib/base/json'
import { LIMITS } from '@/lib/base/limits'
import { objectOf, textOf } from '@/lib/base/loose-json'
import { isFilled, type LineReader, type LogRecord, unreadLine } from '../record'
import type { TimeReader } from '../times'
import { findColumns, nameValues, recordOfCells } from './columns'

/** A sensor's reports on itself. They come whether or not it sees traffic, so they show no period covered. */
const NOT_TRAFFIC = ['stats', 'engine']

/** Suricata's eve.json, and logs of other programs whose members are named as an export's columns are. */
export function jsonLinesReader(readTime: TimeReader): LineReader {
  let last: { names: string; columns: ReturnType<typeof findColumns> } | undefined
  return (line) => {
    const json = parseObject(line)
    if (!json) return null
    if (NOT_TRAFFIC.includes(String(json.event_type))) return 'note'
    const values: string[] = []
    if (typeof json.event_type === 'string' && typeof json.timestamp === 'string' && !json.url) {
      flatten(json, values)
      return readEve(json, values.join('\t'), readTime(json.timestamp))
    }
    const names: string[] = []
    flatten(json, values, names)
    if (last?.names !== names.join()) last = { names: names.join(), columns: findColumns(names) }
    if (!last.columns) return unreadLine(values.join('\t') || line)
    const cells = nameValues(values, last.columns)
    return recordOfCells(cells, values, readTime([cells.date, cells.time].filter(Boolean).join(' ')))
  }
}

function parseObject(line: string): JsonObject | null {
  if (!/^\s*\{/.test(line)) return null
  try {
    const json: unknown = JSON.parse(line)
    return isObject(json) && isShallow(json, LIMITS.jsonLevels) ? json : null
  } catch {
    return null
  }
}

function isShallow(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return levels > 0 && Object.values(value).every((inner) => isShallow(inner, levels - 1))
}

/** Collects the values, which are then free of JSON's escapes, and their dotted names. */
function flatten(value: unknown, values: string[], names?: string[], name = ''): void {
  if (typeof value !== 'object' || value === null) {
    values.push(String(value ?? ''))
    names?.push(name)
  } else {
    for (const [key, inner] of Object.entries(value))
      flatten(inner, values, names, names && (name ? `${name}.${key}` : key))
  }
}

function readEve(json: JsonObject, text: string, time: number | null): LogRecord {
  const [alert, http] = [objectOf(json.alert), objectOf(json.http)]
  const [sender, receiver] = [textOf(json.src_ip), textOf(json.dest_ip)]
  // An alert on a server's reply has the server as its source.
  const isReply = json.direction === 'to_client'
  const [source, target] = isReply ? [receiver, sender] : [sender, receiver]
  const [uri, host] = [textOf(http.url), textOf(http.hostname)]
  const isAlert = json.event_type === 'alert'
  return {
    kind: isAlert ? 'alert' : json.event_type === 'http' ? 'request' : 'event',
    time,
    source,
    targets: [target, host].filter(isFilled),
    text,
    web: uri
      ? {
          'c-ip': source ?? undefined,
          's-ip': target ?? undefined,
          'cs-method': textOf(http.http_method) ?? undefined,
          'cs-uri': uri,
          'cs-version': textOf(http.protocol) ?? undefined,
          'cs-host': host ?? '',
          'sc-status': http.status === undefined ? undefined : String(http.status),
          'cs-referer': textOf(http.http_refer) ?? '',
          'cs-user-agent': textOf(http.http_user_agent) ?? '',
        }
      : null,
    brief: [json.proto, json.app_proto, json.dest_port, json.payload_printable].filter(Boolean).join(' '),
    alert: isAlert ? (textOf(alert.signature) ?? '') : undefined,
    flow: json.flow_id === undefined ? undefined : String(json.flow_id),
  }
}
