import { statSync } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import pg from 'pg'
import { from as copyFrom } from 'pg-copy-streams'
import { AppError } from '@/lib/base/errors'
import { readMigrations } from '@/lib/platform/db/migrations/files'
import { appliedChecksums, requireFitDatabase } from '@/lib/platform/db/migrations/migrate'
import type { ReadPart } from './archive-reader'
import { listSequences, listTables, withoutConstraints } from './catalog'
import { keyFile } from './key'
import { damaged, type Manifest, type SavedTable, tablePart } from './manifest'
import { hasWorkflowFiles } from './restore-files'
import { workflowsFolder } from './save-files'
import { copyTarget } from './session'

/** A first start writes to these, and a person can only with an account, which does count as data. */
const WRITTEN_BY_A_START = ['AuditEvent', 'Setting', 'SignInTry', 'WorkerBeat', 'WorkflowRevision']

/** Refuses another program's database always, and Paicha's own data unless `replace`. Says whether there is any. */
export async function checkTarget(client: pg.Client, replace: boolean): Promise<boolean> {
  requireOwnFolder()
  await requireFitDatabase(client)
  const tables = (await listTables(client)).map(({ name }) => name)
  const applied = await appliedChecksums(client)
  const isOurs = readMigrations().some(({ name }) => applied.has(name))
  if (!isOurs && tables.length > 0) {
    const message = `The database holds tables that are not Paicha's, such as ${tables[0]}. Restore into an empty database. Nothing was changed.`
    throw new AppError('database-not-ours', message)
  }
  const filled: string[] = []
  for (const name of tables.filter((each) => !WRITTEN_BY_A_START.includes(each))) {
    const condition = name === 'Workflow' ? '"shippedRevision" IS DISTINCT FROM revision' : 'true'
    const { rowCount } = await client.query(
      `SELECT FROM ${pg.escapeIdentifier(name)} WHERE ${condition} LIMIT 1`,
    )
    if (rowCount) filled.push(name)
  }
  const found = [
    ...(filled.length > 0 ? [`rows in ${filled.join(', ')}`] : []),
    ...(hasWorkflowFiles() ? [`files in ${workflowsFolder()}`] : []),
  ]
  if (found.length === 0 || replace) return found.length > 0
  const message = `This installation already holds data: ${found.join('; ')}. Restore into an empty one, or back this one up and add --replace to delete its data. Nothing was changed.`
  throw new AppError('database-not-empty', message)
}

/** Root's default data folder is also the sample service's, whose user could not read what root restores. */
function requireOwnFolder(): void {
  if (process.getuid?.() !== 0) return
  for (const file of [keyFile(), workflowsFolder()]) {
    const owner = statSync(file, { throwIfNoEntry: false })?.uid
    if (!owner) continue
    const message = `${file} belongs to user ${owner}, who would lose access to it. Restore as that user, not as root. Nothing was changed.`
    throw new AppError('unusable-home', message)
  }
}

/** Fills a schema that is at the backup's level. Returns the backup's tables that no migration makes. */
export async function loadTables(client: pg.Client, manifest: Manifest, read: ReadPart): Promise<string[]> {
  const tables = await listTables(client)
  for (const { name, columns } of tables) {
    const saved = manifest.tables.filter((each) => each.name === name)
    if (saved.length !== 1) throw damaged(`it does not hold the table ${name} exactly once`)
    if (JSON.stringify(saved[0]?.columns.toSorted()) !== JSON.stringify(columns.toSorted())) {
      throw damaged(`the columns of ${name} are not those that its migrations make`)
    }
  }
  const strangers: string[] = []
  await withoutConstraints(client, async () => {
    // A migration may have added rows, which the backup has too.
    await client.query(tables.map(({ name }) => `DELETE FROM ${pg.escapeIdentifier(name)}`).join(';'))
    for (const table of manifest.tables) {
      const rows = read(tablePart(table.name), table.sha256)
      if (tables.some(({ name }) => name === table.name)) await loadTable(client, table, rows)
      else {
        strangers.push(table.name)
        while (!(await rows.next()).done);
      }
    }
  })
  for (const name of await listSequences(client)) {
    const saved = manifest.sequences.find((each) => each.name === name)
    if (!saved) throw damaged(`it lacks the sequence ${name}`)
    await client.query('SELECT setval($1, $2, $3)', [pg.escapeIdentifier(name), saved.value, saved.used])
  }
  return strangers
}

async function loadTable(client: pg.Client, table: SavedTable, rows: AsyncIterable<Buffer>): Promise<void> {
  const copy = client.query(copyFrom(`COPY ${copyTarget(table)} FROM STDIN`))
  await pipeline(rows, copy)
  if (copy.rowCount !== table.rows) {
    throw damaged(`the table ${table.name} has ${copy.rowCount} rows, and not ${table.rows}`)
  }
}
