import { isObject, type JsonObject } from '@/lib/base/json'
import { listOf, textOf, textsOf, timeOf } from '@/lib/base/loose-json'
import type { Origin } from '@/lib/evidence/model/vulnerability'
import { claimsOfListed } from '../claims'
import { blankRecord, type Reading, ratingIn } from '../reading'
import { aliasesAmong, badMember } from '../record-ids'
import type { Row } from '../store'

// ThreatBook publishes no schema, so a member is looked for under its known names, in any group of the item.

function membersOf(item: JsonObject, names: string[], depth = 2): unknown[] {
  const groups = depth > 0 ? Object.values(item).filter(isObject) : []
  return [
    ...names.flatMap((name) => listOf(item[name])),
    ...groups.flatMap((group) => membersOf(group, names, depth - 1)),
  ]
}

const textIn = (item: JsonObject, ...names: string[]): string | null =>
  textsOf(membersOf(item, names))[0] ?? null

/** Written out, or counted from 1970 in seconds or milliseconds. 0 stands for no time. */
function timeIn(item: JsonObject, ...names: string[]): string | null {
  const times = membersOf(item, names).map((value) => {
    const digits = /^\d{9,13}$/.exec(String(value))?.[0]
    return digits ? new Date(Number(digits) * (digits.length > 10 ? 1 : 1000)).toISOString() : timeOf(value)
  })
  return times.find(Boolean) ?? null
}

function fixIn(item: JsonObject): string | null {
  const texts = membersOf(item, ['solution', 'solutions']).flatMap((each) =>
    textsOf(isObject(each) ? Object.values(each).flat() : each),
  )
  return textOf([...new Set(texts)].join('\n'))
}

export function threatBookRowOf(item: JsonObject): Row {
  const ids = membersOf(item, ['xve_id', 'vuln_id', 'cve_id', 'cnvd_id', 'cnnvd_id'])
  const [first, ...others] = aliasesAmong(ids, '')
  if (!first) throw badMember('ThreatBook', 'xve_id', item.xve_id)
  const updatedAt = timeIn(item, 'update_time', 'vuln_update_time', 'publish_time')
  return { source: 'threatbook', id: first, updatedAt, aliases: others, bodyJson: JSON.stringify(item) }
}

export function readThreatBook(id: string, item: JsonObject, origin: Origin): Reading {
  const title = textIn(item, 'vuln_name', 'vuln_name_zh', 'title')
  const record = {
    ...blankRecord(id, origin),
    title,
    description: textIn(item, 'vuln_description', 'description'),
    publishedAt: timeIn(item, 'publish_time', 'vuln_publish_time'),
    updatedAt: timeIn(item, 'update_time', 'vuln_update_time'),
    notesExploitation: membersOf(item, ['has_kev']).some((value) => /^(true|1)$/.test(String(value))),
  }
  const lines = membersOf(item, ['affected_vendors_products', 'affected_products', 'affects']).flatMap(
    (each) =>
      isObject(each)
        ? (textOf(textsOf([each.vendor, each.product, each.version]).join(' ')) ?? [])
        : textsOf(each),
  )
  const rating = ratingIn(textIn(item, 'risk_level', 'severity'))
  const listing = { source: 'threatbook', id, title, rating, fix: fixIn(item) } as const
  return { source: 'threatbook', record, claims: claimsOfListed('threatbook', id, lines), listing }
}
