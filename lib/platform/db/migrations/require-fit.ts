import type pg from 'pg'
import { AppError } from '@/lib/base/errors'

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
