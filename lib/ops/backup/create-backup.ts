import { stat } from 'node:fs/promises'
import path from 'node:path'
import pg from 'pg'
import { to as copyTo } from 'pg-copy-streams'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { environment } from '@/lib/platform/config/environment'
import { databaseUrl } from '@/lib/platform/db/client'
import { lacksCluster } from '@/lib/platform/db/embedded/cluster'
import { checksumOf, type Migration, readMigrations } from '@/lib/platform/db/migrations/files'
import { MIGRATION_LOCK, pendingMigrations } from '@/lib/platform/db/migrations/migrate'
import { listSealedValues, lockedAmong } from '@/lib/platform/secrets/seal'
import product from '@/package.json'
import { type ArchiveWriter, writeArchive } from './archive-writer'
import { listSequences, listTables, type Table } from './catalog'
import { markInUse } from './in-use'
import { currentKey, fingerprintOf } from './key'
import {
  BACKUP_FORMAT,
  type Contents,
  contentsOf,
  KEY_ENTRY,
  LABEL_ENTRY,
  MANIFEST_ENTRY,
  type Manifest,
  type SavedSequence,
  type SavedTable,
  tablePart,
} from './manifest'
import { saveFiles } from './save-files'
import { auditIn, copyTarget, withCopySession } from './session'

export interface BackupOptions {
  withKey?: boolean
  overwrite?: boolean
}

export interface BackupResult extends Contents {
  file: string
  bytes: number
  key: Manifest['key']
  warnings: string[]
}

/** Saves the database as it is, without migrating it, and the workflows' folders. */
export async function createBackup(
  actor: Actor,
  file: string,
  options: BackupOptions = {},
): Promise<BackupResult> {
  requireRole(actor, 'admin')
  const release = await markInUse(databaseUrl())
  try {
    return await withCopySession(databaseUrl(), async (client) => {
      const { manifest, warnings } = await writeArchive(file, options.overwrite ?? false, (archive) =>
        saveEverything(client, archive, options),
      )
      const contents = contentsOf(manifest)
      const detail = { ...contents, keyIncluded: manifest.key?.included ?? false }
      // A database that can no longer be written to is when a backup matters most.
      await auditIn(client, actor, 'backup.created', path.basename(file), detail).catch((error: unknown) => {
        warnings.push(`The backup is whole, but is not in the audit log: ${messageOf(error)}`)
      })
      return { file, bytes: (await stat(file)).size, ...contents, key: manifest.key, warnings }
    })
  } catch (cause) {
    if (isAppError(cause)) throw cause
    throw new AppError('backup-failed', `No backup was written: ${messageOf(cause)}`, {
      cause,
    })
  } finally {
    await release()
  }
}

/** Asked before the embedded server is started, which would fill a mistyped data folder with a new database. */
export function requireInstallation(): void {
  const settings = environment()
  if (!settings.databaseUrl && lacksCluster(settings.home)) throw nothingToBackUp()
}

function nothingToBackUp(): AppError {
  const message = `There is no Paicha data to back up. Check PAICHA_HOME (${environment().home}) and DATABASE_URL.`
  return new AppError('nothing-to-back-up', message)
}

async function saveEverything(
  client: pg.Client,
  archive: ArchiveWriter,
  { withKey = false }: BackupOptions,
): Promise<{ manifest: Manifest; warnings: string[] }> {
  const { migrations, tables, createdAt } = await beginSnapshot(client)
  const key = currentKey()
  const label = { format: BACKUP_FORMAT, release: product.version }
  await archive.addEntry(LABEL_ENTRY, JSON.stringify(label))
  if (key && withKey) await archive.addEntry(KEY_ENTRY, key.text)

  const saved: SavedTable[] = []
  for (const table of tables) saved.push(await saveTable(client, archive, table))
  const sequences = await readSequences(client)
  const names = tables.map(({ name }) => name)
  const locked = lockedAmong(await listSealedValues(client, names), key?.text ?? null)
  const server = await client.query<{ server_version: string }>('SHOW server_version')
  await client.query('COMMIT')

  const { files, skipped } = await saveFiles(archive)
  const manifest: Manifest = {
    ...label,
    createdAt,
    postgres: server.rows[0]?.server_version ?? '',
    migrations: migrations.map((each) => ({ name: each.name, checksum: checksumOf(each) })),
    tables: saved,
    sequences,
    files,
    key: key && { fingerprint: fingerprintOf(key.text), source: key.source, included: withKey },
  }
  await archive.addEntry(MANIFEST_ENTRY, JSON.stringify(manifest, null, 1))
  const warnings = skipped.map((reason) => `Left out ${reason}`)
  if (locked.length > 0) {
    warnings.push(
      `This command does not have the key that opens: ${locked.join(', ')}. Run it with the server's PAICHA_SECRET or data folder, or keep that key yourself.`,
    )
  }
  return { manifest, warnings }
}

/** From here on the session sees one moment. Writers carry on, and only a migration has to wait. */
async function beginSnapshot(
  client: pg.Client,
): Promise<{ migrations: Migration[]; tables: Table[]; createdAt: string }> {
  await client.query('SELECT pg_advisory_lock_shared($1)', [MIGRATION_LOCK])
  await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY')
  const createdAt = new Date().toISOString()
  const known = readMigrations()
  const pending = await pendingMigrations(client, known)
  if (pending.length === known.length) throw nothingToBackUp()
  const tables = await listTables(client)
  await client.query(
    `LOCK ${tables.map(({ name }) => pg.escapeIdentifier(name)).join(', ')} IN ACCESS SHARE MODE`,
  )
  // Every start takes this lock, and must not wait for the whole backup.
  await client.query('SELECT pg_advisory_unlock_shared($1)', [MIGRATION_LOCK])
  return { migrations: known.filter((each) => !pending.includes(each)), tables, createdAt }
}

async function saveTable(client: pg.Client, archive: ArchiveWriter, table: Table): Promise<SavedTable> {
  let rows = 0
  async function* lines(): AsyncGenerator<Buffer> {
    const copy = client.query(copyTo(`COPY ${copyTarget(table)} TO STDOUT`))
    // It reports a lost connection by an event alone, which would not end the loop.
    copy.on('error', (error) => copy.destroy(error))
    for await (const chunk of copy as AsyncIterable<Buffer>) {
      for (let at = chunk.indexOf('\n'); at >= 0; at = chunk.indexOf('\n', at + 1)) rows++
      yield chunk
    }
  }
  const sha256 = await archive.addPart(tablePart(table.name), lines())
  return { ...table, rows, sha256 }
}

/** Sequences are outside the snapshot and may be ahead of its rows, which only leaves a gap. */
async function readSequences(client: pg.Client): Promise<SavedSequence[]> {
  const sequences: SavedSequence[] = []
  for (const name of await listSequences(client)) {
    const { rows } = await client.query<SavedSequence>(
      `SELECT $1::text AS name, last_value::text AS value, is_called AS used FROM ${pg.escapeIdentifier(name)}`,
      [name],
    )
    sequences.push(...rows)
  }
  return sequences
}
