import type { Origin, VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { type Row, saveRows } from '../store'
import { readCveAliases, readCveHeader, readCveRecord } from './read-record'

export type CveRow = Row

export interface StoredCve {
  record: VulnerabilityRecord
  json: unknown
  fetchedAt: Date
}

export function cveRowOf(json: unknown): CveRow {
  const { id, state, updatedAt } = readCveHeader(json)
  const aliases = state === 'PUBLISHED' ? readCveAliases(json) : []
  return { source: 'cve', id, updatedAt, aliases, bodyJson: JSON.stringify(json) }
}

export async function loadCve(id: string): Promise<StoredCve | null> {
  const row = await db().intelRecord.findUnique({ where: { source_id: { source: 'cve', id } } })
  if (!row) return null
  const json: unknown = JSON.parse(row.bodyJson)
  return { record: readCveRecord(json, row.origin as Origin), json, fetchedAt: row.fetchedAt }
}

/** Stores each row unless the same or a newer copy is there, and counts those it wrote. */
export async function saveCves(rows: CveRow[], origin: 'live' | 'import'): Promise<number> {
  return (await saveRows(rows, origin)).get('cve') ?? 0
}
