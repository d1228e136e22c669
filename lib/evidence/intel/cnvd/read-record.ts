import type { JsonObject } from '@/lib/base/json'
import { linksOf, textOf, textsOf, timeOf } from '@/lib/base/loose-json'
import type { Origin } from '@/lib/evidence/model/vulnerability'
import { claimsOfListed } from '../claims'
import { blankRecord, type Reading, ratingIn } from '../reading'
import { aliasesAmong, badMember, recordIdOf } from '../record-ids'
import type { Row } from '../store'

/** The texts of one `<vulnerability>`, by element name. */
export type CnvdEntry = Record<string, string[]>

export function cnvdRowOf(entry: CnvdEntry): Row {
  const id = recordIdOf(entry.number?.[0])
  if (!id || !/^CNVD-(C-)?\d{4}-\d+$/.test(id)) throw badMember('CNVD', 'number', entry.number?.[0])
  const cves = (entry.cveNumber ?? []).flatMap((text) => text.match(/CVE-\d{4}-\d{4,19}/gi) ?? [])
  const updatedAt = timeOf(entry.openTime?.[0])
  return { source: 'cnvd', id, updatedAt, aliases: aliasesAmong(cves, id), bodyJson: JSON.stringify(entry) }
}

export function readCnvd(id: string, entry: JsonObject, origin: Origin): Reading {
  const text = (name: string): string | null => textOf(textsOf(entry[name])[0]?.replace(/\r\n?/g, '\n'))
  const [title, openedAt] = [text('title'), timeOf(text('openTime'))]
  const record = {
    ...blankRecord(id, origin),
    title,
    description: text('description'),
    publishedAt: openedAt,
    updatedAt: openedAt,
    references: linksOf(text('referenceLink')?.split(/\s+/)),
  }
  // CNVD spells it so.
  const rating = ratingIn(text('serverity') ?? text('severity'))
  const listing = { source: 'cnvd', id, title, rating, fix: text('formalWay') } as const
  return { source: 'cnvd', record, claims: claimsOfListed('cnvd', id, textsOf(entry.product)), listing }
}
