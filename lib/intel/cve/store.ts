import { db } from '@/lib/db/client'
import type { Origin, VulnerabilityRecord } from '@/lib/triage/vulnerability'
import { readCveHeader, readCveRecord } from './read-record'

export interface CveRow {
  id: string
  updatedAt: string | null
  bodyJson: string
}

export interface StoredCve {
  record: VulnerabilityRecord
  fetchedAt: Date
}

/** Records are kept as published, so that a better reader improves those already stored. */
export function cveRowOf(json: unknown): CveRow {
  const { id, updatedAt } = readCveHeader(json)
  return { id, updatedAt, bodyJson: JSON.stringify(json) }
}

export async function loadCve(id: string): Promise<StoredCve | null> {
  const row = await db().intelRecord.findUnique({ where: { source_id: { source: 'cve', id } } })
  if (!row) return null
  return { record: readCveRecord(JSON.parse(row.bodyJson), row.origin as Origin), fetchedAt: row.fetchedAt }
}

/** Stores each row unless a newer copy is there, and counts those it wrote. Ids must be distinct. */
export async function saveCves(rows: CveRow[], origin: 'live' | 'import'): Promise<number> {
  // Rows are locked in id order, so that two imports cannot deadlock.
  return db().$executeRaw`
    INSERT INTO "IntelRecord" AS stored (source, id, "bodyJson", origin, "updatedAt", "fetchedAt")
    SELECT 'cve', id, body, ${origin}, updated::timestamptz, ${new Date()}
    FROM unnest(
      ${rows.map((row) => row.id)}::text[],
      ${rows.map((row) => row.bodyJson)}::text[],
      ${rows.map((row) => row.updatedAt)}::text[]
    ) AS incoming (id, body, updated)
    ORDER BY id
    ON CONFLICT (source, id) DO UPDATE
    SET "bodyJson" = excluded."bodyJson", origin = excluded.origin,
        "updatedAt" = excluded."updatedAt", "fetchedAt" = excluded."fetchedAt"
    WHERE coalesce(excluded."updatedAt", '-infinity') >= coalesce(stored."updatedAt", '-infinity')
      AND (excluded.origin = 'live' OR excluded."bodyJson" <> stored."bodyJson")`
}
