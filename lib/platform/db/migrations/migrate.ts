import type pg from 'pg'
import { AppError, messageOf } from '@/lib/base/errors'
import { withConnection } from '../connect'
import { checksumOf, type Migration, readMigrations } from './files'

/** The key that Prisma's own tools lock. Taken first, because the engine waits only 10 s for it. */
export const MIGRATION_LOCK = 72707369

/** Brings the database up to date and returns the names of the migrations that this took. */
export function migrate(url: string, migrations: Migration[] = readMigrations()): Promise<string[]> {
  return withConnection(url, async (client) => {
    await client.query('select pg_advisory_lock($1)', [MIGRATION_LOCK])
    const pending = await pendingMigrations(client, migrations)
    if (pending.length === migrations.length) await requireFitDatabase(client)
    for (const migration of pending) {
      // Loaded only now, which keeps an ordinary start fast.
      const { applyMigrations } = await import('./engine')
      try {
        // With its record in the same transaction, a failed or killed migration can simply run again.
        await client.query('begin')
        await applyMigrations(client, migrations.slice(0, migrations.indexOf(migration) + 1))
        await client.query('commit')
      } catch (cause) {
        const message = `The database migration ${migration.name} failed and was undone: ${messageOf(cause)}`
        throw new AppError('migration-failed', message, { cause })
      }
    }
    return pending.map(({ name }) => name)
  })
}

/** Refuses a database that these migrations did not make. */
export async function pendingMigrations(client: pg.Client, migrations: Migration[]): Promise<Migration[]> {
  const applied = await appliedChecksums(client)
  for (const [name, checksum] of applied) {
    const known = migrations.find((migration) => migration.name === name)
    if (!known) {
      throw new AppError(
        'database-too-new',
        `The database has the migration ${name}, which this release does not know. It was last used by a newer release: upgrade Paicha, or go back to an earlier backup with “paicha restore FILE --replace”. Nothing was changed.`,
      )
    }
    if (checksumOf(known) !== checksum) {
      throw new AppError(
        'migration-edited',
        `The migration ${name} was edited after this database applied it. Restore the file and put the change in a new migration.`,
      )
    }
  }
  return migrations.filter(({ name }) => !applied.has(name))
}

export async function appliedChecksums(client: pg.Client): Promise<Map<string, string>> {
  const table = await client.query<{ name: string | null }>(
    `select to_regclass('_prisma_migrations') as name`,
  )
  if (!table.rows[0]?.name) return new Map()
  const { rows } = await client.query<{ migration_name: string; checksum: string }>(
    'select migration_name, checksum from _prisma_migrations where finished_at is not null and rolled_back_at is null',
  )
  return new Map(rows.map((row) => [row.migration_name, row.checksum]))
}

/** Refuses a new database that would fail later, with an error that hides the cause. */
export async function requireFitDatabase(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{
    name: string
    user: string
    encoding: string
    mayCreate: boolean | null
  }>(`
    SELECT current_database() AS name, current_user AS user, getdatabaseencoding() AS encoding,
      has_schema_privilege(current_schema(), 'CREATE') AS "mayCreate"`)
  for (const { name, user, encoding, mayCreate } of rows) {
    // SQL_ASCII stores whatever bytes it is given.
    if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
      throw unfit(
        `The database ${name} has the encoding ${encoding}, which cannot hold all text. Create one with ENCODING 'UTF8' TEMPLATE template0.`,
      )
    }
    if (!mayCreate) {
      throw unfit(`The user ${user} may not create tables in the database ${name}. Make that user its owner.`)
    }
  }
}

function unfit(message: string): AppError {
  return new AppError('database-unfit', `${message} Nothing was changed.`)
}
