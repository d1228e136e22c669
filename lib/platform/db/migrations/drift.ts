import { readFileSync } from 'node:fs'
import path from 'node:path'
import { withConnection } from '../connect'
import { scratchDatabase } from '../scratch'
import { diffToSchema } from './engine'
import { readMigrations } from './files'
import { migrate } from './migrate'

/** The SQL that the migrations in `folder` lack to match its schema.prisma, found in a scratch database. */
export async function missingSql(serverUrl: string, folder: string): Promise<string | null> {
  const schema = readFileSync(path.join(folder, 'schema.prisma'), 'utf8')
  const scratch = await scratchDatabase(serverUrl)
  try {
    await migrate(scratch.url, readMigrations(folder))
    return await withConnection(scratch.url, (client) => diffToSchema(client, schema))
  } finally {
    await scratch.close()
  }
}
