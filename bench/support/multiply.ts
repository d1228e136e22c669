import { withConnection } from '@/lib/platform/db/connect'
import { MARKER, type Original } from './originals'

const DAYS = 1000

/** Ordered by time, as real ids are. */
const newId = (seed: string): string =>
  `(lpad(to_hex((extract(epoch FROM now() - c.age) * 1000)::bigint), 12, '0') || left(md5(c.n || ${seed}), 20))::uuid::text`

/** By table, the columns in which copy `c` differs from its original's row `o`, or `null` for a new default. */
const CHANGES: Record<string, Record<string, string | null>> = {
  Run: { id: 'c.id', inputJson: `replace(o."inputJson", '${MARKER}', 'sensor-' || c.n || '-a')` },
  Step: {},
  RunGate: { position: null },
  Question: { id: newId('o.id') },
  Triage: { serial: null, vulnerabilityId: 'c.flaw' },
  TriageDigest: {},
  FixedHost: { key: 'left(md5(c.flaw || o.key), 22)', date: '(o.date::date - c.age)::date::text' },
  Report: { id: newId('o.id'), idempotencyKey: 'c.id' },
  Edition: { id: newId('o.id'), numberSerial: 'o."numberSerial" + c.n' },
  AuditEvent: { id: null, subjectId: 'c.id' },
}
const RUN_COLUMN: Record<string, string> = { Run: 'id', AuditEvent: 'subjectId' }

/** Copies the originals with all their rows, shuffled over the last years, until there are about `total` runs. */
export function multiply(url: string, originals: Original[], total: number): Promise<void> {
  return withConnection(url, async (client) => {
    // The copies are as consistent as their originals, and checking each row's keys would double the time.
    await client.query('SET session_replication_role = replica; SET synchronous_commit = off')
    await client.query(
      `CREATE TEMPORARY TABLE copies AS
      SELECT *, ${newId('original')} AS id, 'CVE-2025-' || 10000 + n / 20 AS flaw FROM (
        SELECT *, interval '${DAYS} days' * (1 - n::float8 / count(*) OVER ()) AS age FROM (
          SELECT original, row_number() OVER (ORDER BY md5(copy || ' ' || kind))::int AS n
          FROM unnest($1::text[], $2::int[]) WITH ORDINALITY AS o(original, count, kind), generate_series(2, count) copy
        ) numbered) c`,
      [originals.map(({ run }) => run.id), originals.map((original) => countOf(original, total))],
    )
    await client.query('ANALYZE')
    for (const [table, changes] of Object.entries(CHANGES)) {
      const { rows } = await client.query<{ name: string; timed: boolean }>(
        `SELECT attname AS name, atttypid = 'timestamptz'::regtype AS timed FROM pg_attribute
        WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`,
        [`"${table}"`],
      )
      const columns = rows.filter(({ name }) => changes[name] !== null)
      const values = columns.map(
        ({ name, timed }) =>
          changes[name] ?? (name === 'runId' ? 'c.id' : `o."${name}"${timed ? ' - c.age' : ''}`),
      )
      await client.query(
        `INSERT INTO "${table}" (${columns.map(({ name }) => `"${name}"`).join()}) SELECT ${values.join()}
        FROM (SELECT * FROM copies ORDER BY n) c,
          LATERAL (SELECT * FROM "${table}" WHERE "${RUN_COLUMN[table] ?? 'runId'}" = c.original OFFSET 0) o`,
      )
    }
    await client.query(
      `INSERT INTO "ModelCall" (id, at, purpose, model, "runId", "inputTokens", "outputTokens", cost, requests, outcome)
      SELECT id, now() - age, 'node', 'model-' || n % 3, id, 900, 120, 0.001, 1, 'ok' FROM copies WHERE n % 2 = 0`,
    )
    // What autovacuum would have done over those years.
    await client.query('VACUUM ANALYZE')
    await client.query('CHECKPOINT')
  })
}

/** With the original itself. */
export function countOf({ perThousand }: Original, total: number): number {
  return Math.max(1, Math.round((perThousand * total) / 1000))
}
