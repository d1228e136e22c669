import type pg from 'pg'
import { jsonObjectSchema } from '@/lib/base/schemas'
import type { SourceName } from '@/lib/evidence/model/sources'
import { epssScoreSchema, type Origin } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'

/** KEV is stored as a whole catalog, the rest record by record, and so are Sigma's rules. */
export type StoredSource = Exclude<SourceName, 'kev'> | 'sigma'

/** Records are kept as published, so that a better reader improves those already stored. */
export interface Row {
  source: StoredSource
  id: string
  updatedAt: string | null
  aliases: string[]
  bodyJson: string
}

export interface StoredRow extends Omit<Row, 'updatedAt'> {
  origin: Origin
  updatedAt: Date | null
  fetchedAt: Date
}

// A column comes as lines of one text, which need no escaping. Rows are locked in id order, so that two
// imports cannot deadlock. Each change is noted for the watch, but for scores and rules, which match no asset.
const SAVE_ROWS = `
  WITH written AS (
    INSERT INTO "IntelRecord" AS stored (source, id, "bodyJson", aliases, origin, "updatedAt", "fetchedAt")
    SELECT source, id, body, string_to_array(coalesce(aliases, ''), ' '), $6::text,
           nullif(updated, '')::timestamptz, $7::text::timestamptz
    FROM unnest(
      string_to_array($1, chr(10)), string_to_array($2, chr(10)), string_to_array($3, chr(10)),
      string_to_array($4, chr(10)), string_to_array($5, chr(10))
    ) AS incoming (source, id, body, aliases, updated)
    ORDER BY source, id
    ON CONFLICT (source, id) DO UPDATE
    SET "bodyJson" = excluded."bodyJson", aliases = excluded.aliases, origin = excluded.origin,
        "updatedAt" = excluded."updatedAt", "fetchedAt" = excluded."fetchedAt"
    WHERE coalesce(excluded."updatedAt", '-infinity') >= coalesce(stored."updatedAt", '-infinity')
      AND (excluded."bodyJson" <> stored."bodyJson" OR excluded.aliases IS DISTINCT FROM stored.aliases)
    RETURNING source, id, aliases),
  noted AS (
    INSERT INTO "IntelChange" (source, id, aliases)
    SELECT source, id, aliases || (
      SELECT aliases FROM "IntelRecord" old WHERE old.source = written.source AND old.id = written.id)
    FROM written WHERE source NOT IN ('epss', 'sigma'))
  SELECT source, count(*)::int AS count FROM written GROUP BY source`

export const storedIntel = {
  /** As its publisher wrote it. Each source's reader takes what it can. */
  record: jsonColumn('IntelRecord.bodyJson', jsonObjectSchema),
  epss: jsonColumn('IntelRecord.bodyJson of EPSS', epssScoreSchema),
}

/**
 * Stores each row unless the same or a newer copy is there, and counts by source those that it wrote.
 * No two may share both source and id. An import brings its own `connection`, because Prisma copies a raw
 * query's values several times and holds on to them.
 */
export async function saveRows(
  rows: Row[],
  origin: 'live' | 'import',
  connection?: pg.Client,
): Promise<Map<StoredSource, number>> {
  const columns = [
    rows.map((row) => row.source),
    rows.map((row) => row.id),
    rows.map((row) => row.bodyJson),
    rows.map((row) => row.aliases.join(' ')),
    rows.map((row) => row.updatedAt ?? ''),
  ]
  const values = [...columns.map((cells) => cells.join('\n')), origin, new Date().toISOString()]
  const written: { source: StoredSource; count: number }[] = connection
    ? (await connection.query(SAVE_ROWS, values)).rows
    : await db().$queryRawUnsafe(SAVE_ROWS, ...values)
  return new Map(written.map(({ source, count }) => [source, count]))
}

/** Stores a service's reply, or renews the copy that it repeats. False when the stored copy is newer. */
export async function saveReply(row: Row): Promise<boolean> {
  const { source, id, bodyJson } = row
  if ((await saveRows([row], 'live')).size > 0) return true
  const data = { origin: 'live', fetchedAt: new Date() }
  return (await db().intelRecord.updateMany({ where: { source, id, bodyJson }, data })).count > 0
}

/** The records of `source` that have one of `ids`, or give it as an alias. */
export async function loadRows(source: StoredSource, ids: string[]): Promise<StoredRow[]> {
  // Materialized, or a table without statistics has all of the source's rows read in place of the index.
  return db().$queryRaw<StoredRow[]>`
    WITH naming AS MATERIALIZED (SELECT * FROM "IntelRecord" WHERE aliases && ${ids}::text[])
    SELECT * FROM naming WHERE source = ${source} AND id <> ALL(${ids}::text[])
    UNION ALL
    SELECT * FROM "IntelRecord" WHERE source = ${source} AND id = ANY(${ids}::text[])
    ORDER BY id`
}

export async function holdsAny(source: StoredSource): Promise<boolean> {
  const first = db().intelRecord.findFirst({
    where: { source },
    orderBy: { id: 'asc' },
    select: { id: true },
  })
  return (await first) !== null
}
