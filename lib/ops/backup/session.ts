import pg from 'pg'
import { stringifyWithoutSecrets } from '@/lib/base/without-secrets'
import type { Author } from '@/lib/platform/db/audit'
import { withConnection } from '@/lib/platform/db/connect'
import type { Table } from './catalog'

/** Rows must read the same on every server, whatever its defaults, and a long copy must not be cut off. */
const SETTINGS = {
  client_encoding: 'UTF8',
  DateStyle: 'ISO, YMD',
  IntervalStyle: 'postgres',
  TimeZone: 'UTC',
  bytea_output: 'hex',
  extra_float_digits: '3',
  row_security: 'off',
  statement_timeout: '0',
  transaction_timeout: '0',
  idle_in_transaction_session_timeout: '0',
}

/** A transaction that `use` leaves open is rolled back. */
export function withCopySession<T>(url: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  return withConnection(url, async (client) => {
    // Joined with pg_settings, since an older server lacks some.
    await client.query(
      'SELECT set_config(name, value, false) FROM json_each_text($1) JOIN pg_settings ON name = key',
      [SETTINGS],
    )
    return use(client)
  })
}

export function copyTarget({ name, columns }: Table): string {
  return `${pg.escapeIdentifier(name)} (${columns.map(pg.escapeIdentifier).join(', ')})`
}

/** As `audit()`, for a session that Prisma does not hold. */
export async function auditIn(
  client: pg.Client,
  author: Author,
  action: string,
  subjectId: string,
  detail: unknown,
): Promise<void> {
  await client.query(
    'INSERT INTO "AuditEvent" ("actorId", "actorName", action, "subjectId", "detailJson") VALUES ($1, $2, $3, $4, $5)',
    [author.id, author.name, action, subjectId, stringifyWithoutSecrets(detail)],
  )
}
