import { isAppError, messageOf } from '@/lib/base/errors'
import { type Phrase, verbatim } from '@/lib/base/language'
import { isCveId } from '@/lib/evidence/model/ids'
import { findIssuer, type SourceName } from '@/lib/evidence/model/sources'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { claimsOfCve } from './claims/cve'
import { readCveRecord } from './cve/read-record'
import { mergeReadings } from './merge'
import { cvesOf } from './record-ids'
import { readKevEntry } from './sources/kev-catalog'
import { ROW_SOURCES } from './sources/list'
import type { Reading } from './sources/source'
import { type StoredRow, storedIntel } from './store'

type Row = Pick<StoredRow, 'id' | 'aliases' | 'bodyJson' | 'origin'> & { source: SourceName }

export type StoredFlaw =
  | { intelligence: Intelligence }
  /** The id is another name for these flaws. */
  | { filedUnder: string[] }
  | { failure: Phrase }

/**
 * What a look-up of stored records gives for matching, for many ids in two queries. It says nothing of the
 * sources, nor what absence from KEV means.
 */
export async function loadStoredFlaws(ids: string[]): Promise<(id: string) => Promise<StoredFlaw>> {
  const first = await loadNaming(ids)
  const asked = new Set(ids)
  const further = first
    .filter(isSpecific)
    .flatMap(namesOf)
    .filter((id) => !asked.has(id))
  const rows = new Map(
    [...first, ...(await loadNaming(further))].map((row) => [`${row.source} ${row.id}`, row]),
  )
  const byName = new Map<string, Row[]>()
  for (const row of rows.values()) {
    for (const name of namesOf(row)) byName.set(name, [...(byName.get(name) ?? []), row])
  }
  return async (id) => {
    const naming = byName.get(id) ?? []
    const kin = naming
      .filter(isSpecific)
      .flatMap(namesOf)
      .flatMap((name) => byName.get(name) ?? [])
    const filedUnder = isCveId(id) ? [id] : findMainIds(id, [...naming, ...kin])
    if (!filedUnder.includes(id)) return { filedUnder }
    const group = new Set([
      ...naming,
      ...kin.filter((row) => row.source === 'osv' && cvesOf(row).length === 0),
    ])
    try {
      return { intelligence: await read(id, [...group]) }
    } catch (error) {
      // Whatever is wrong with one record must not hold up the others.
      return { failure: isAppError(error) ? error.phrase : verbatim(messageOf(error)) }
    }
  }
}

const namesOf = ({ id, aliases }: Row): string[] => [id, ...aliases]
const isSpecific = (row: Row): boolean => cvesOf(row).length <= 1

/** Its CVEs. A flaw that has none goes by the same one of its records' ids, whichever was asked for. */
function findMainIds(id: string, rows: Row[]): string[] {
  const cves = [rows.filter((row) => row.id === id), rows]
    .map((some) => some.flatMap(cvesOf))
    .find((all) => all.length > 0)
  if (cves) return [...new Set(cves)]
  const ids = rows
    .filter(({ source }) => source === findIssuer(id))
    .map((row) => row.id)
    .sort()
  return [ids.find((each) => each.startsWith('GHSA-')) ?? ids[0] ?? id]
}

async function loadNaming(ids: string[]): Promise<Row[]> {
  if (ids.length === 0) return []
  const sources = ['cve', 'kev', ...Object.keys(ROW_SOURCES).filter((source) => source !== 'epss')]
  // A probe of each index for each id, since a table that was just imported has no statistics to plan by.
  return db().$queryRaw`
    SELECT found.* FROM unnest(${[...new Set(ids)]}::text[]) AS asked(name), LATERAL (
      SELECT source, id, aliases, "bodyJson", origin FROM "IntelRecord"
      WHERE source = ANY(${sources}::text[]) AND id = name OFFSET 0) found
    UNION ALL
    (WITH naming AS MATERIALIZED (
      SELECT source, id, aliases, "bodyJson", origin FROM "IntelRecord" WHERE aliases && ${ids}::text[])
    SELECT * FROM naming WHERE source = ANY(${sources}::text[]) AND id <> ALL(${ids}::text[]))`
}

async function read(id: string, rows: Row[]): Promise<Intelligence> {
  const readings: Reading[] = []
  let kevEntry = null
  for (const { source, aliases, origin, ...row } of rows.toSorted((a, b) => a.id.localeCompare(b.id))) {
    if ((source === 'cve' || source === 'kev') && row.id !== id) continue
    const json = storedIntel.record.read(row.bodyJson)
    if (source === 'kev') kevEntry = readKevEntry(json)
    else if (source === 'cve')
      readings.push({ source, record: readCveRecord(json, origin), claims: claimsOfCve(json) })
    else {
      const reading = await ROW_SOURCES[source].read?.(row.id, json, origin)
      if (reading) readings.push({ ...reading, record: { ...reading.record, aliases } })
    }
  }
  const { record, standing, aliases } = mergeReadings(id, isCveId(id) ? id : null, readings)
  return {
    id,
    lookedUpAt: new Date().toISOString(),
    record,
    kev: kevEntry ? true : null,
    kevEntry,
    sources: [],
    claims: standing.flatMap(({ claims }) => claims),
    aliases,
    listings: standing.flatMap(({ listing }) => listing ?? []),
  }
}
