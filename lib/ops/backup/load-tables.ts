import { pipeline } from 'node:stream/promises'
import pg from 'pg'
import { from as copyFrom } from 'pg-copy-streams'
import type { ReadPart } from './archive-reader'
import { listSequences, listTables, withoutConstraints } from './catalog'
import { damaged, type Manifest, type SavedTable, tablePart } from './manifest'
import { copyTarget } from './session'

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
