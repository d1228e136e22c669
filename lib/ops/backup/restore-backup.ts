import path from 'node:path'
import pg from 'pg'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { environment, prepareHome } from '@/lib/platform/config/environment'
import { databaseUrl } from '@/lib/platform/db/client'
import { applyMigrations } from '@/lib/platform/db/migrations/engine'
import { readMigrations } from '@/lib/platform/db/migrations/files'
import { listSealedValues, lockedAmong } from '@/lib/platform/secrets/seal'
import { withParts } from './archive-reader'
import { dropEverything, listTables } from './catalog'
import { withCleanUp } from './clean-up'
import { requireSoleUse } from './in-use'
import type { Backup } from './inspect'
import { currentKey, installKey, keyFile } from './key'
import { type Contents, contentsOf, damaged, KEY_ENTRY } from './manifest'
import { type StagedFiles, withStagedFiles } from './restore-files'
import { auditIn, withCopySession } from './session'
import { checkTarget, loadTables } from './target'

export interface RestoreResult extends Contents {
  file: string
  replaced: boolean
  /** The migrations that brought an older backup up to this release. */
  migrated: string[]
  /** The stored values that this installation's key does not open. */
  locked: string[]
  warnings: string[]
}

/** Builds the schema anew and fills it in one transaction, so a failure or a crash leaves what was there. */
export async function restoreBackup(
  actor: Actor,
  backup: Backup,
  { replace = false }: { replace?: boolean } = {},
): Promise<RestoreResult> {
  requireRole(actor, 'admin')
  prepareHome(environment().home)
  const arrivingKey = process.env.PAICHA_SECRET ? null : backup.key
  const key = arrivingKey ?? currentKey()?.text ?? null
  return withCopySession(databaseUrl(), async (client) => {
    await client.query('BEGIN')
    await requireSoleUse(client)
    const replaced = await checkTarget(client, replace)
    return withStagedFiles(async (staged) => {
      const { migrated, strangers, tables } = await rebuild(client, backup, staged)
      const locked = lockedAmong(await listSealedValues(client, tables), key)
      const outcome = { ...contentsOf(backup.manifest), replaced, migrated, locked }
      await auditIn(client, actor, 'backup.restored', path.basename(backup.file), outcome)
      const keptAs = await commit(client, staged, arrivingKey)
      const warnings = [
        ...strangers.map((name) => `The table ${name} is not Paicha's, and was left in the backup.`),
        ...(keptAs ? [`The backup's key is now in use. The one that was here is kept as ${keptAs}.`] : []),
        ...(locked.length > 0 ? [lockedWarning(backup, locked)] : []),
      ]
      return { file: backup.file, ...outcome, warnings }
    })
  }).catch((error: unknown) => {
    throw explained(error)
  })
}

async function rebuild(
  client: pg.Client,
  { file, manifest, migrations }: Backup,
  staged: StagedFiles,
): Promise<{ migrated: string[]; strangers: string[]; tables: string[] }> {
  // Another program, such as psql in a transaction, may hold a table.
  await client.query(`SET LOCAL lock_timeout = '10s'`)
  await dropEverything(client)
  await applyMigrations(client, migrations)
  const strangers = await withParts(file, async (read) => {
    const left = await loadTables(client, manifest, read)
    await staged.unpack(manifest.files, read)
    return left
  })
  const all = readMigrations()
  const migrated = all
    .map(({ name }) => name)
    .filter((name) => !migrations.some((each) => each.name === name))
  if (migrated.length > 0) await applyMigrations(client, all)
  // Their drivers are not here, and this server's clock may be behind the one that set the time.
  await client.query('UPDATE "Run" SET "leaseUntil" = now() WHERE "leaseUntil" > now()')
  const tables = (await listTables(client)).map(({ name }) => name)
  await client.query(`ANALYZE ${tables.map(pg.escapeIdentifier).join(', ')}`)
  return { migrated, strangers, tables }
}

/** The files and the key go first, since they can be put back and a commit cannot. Returns where the old key is. */
function commit(client: pg.Client, staged: StagedFiles, key: string | null): Promise<string | null> {
  const undo: (() => void)[] = []
  const putBack = (): void => {
    for (const step of undo.toReversed()) step()
  }
  return withCleanUp(putBack, async () => {
    staged.swapIn(undo)
    const installed = key === null ? null : installKey(key)
    if (installed) undo.push(installed.undo)
    await client.query('COMMIT')
    undo.length = 0
    return installed?.keptAs ?? null
  })
}

function lockedWarning({ manifest, key }: Backup, locked: string[]): string {
  const whence = key
    ? `The backup holds it; “tar -xzOf FILE ${KEY_ENTRY}” prints it.`
    : `Where the backup was made, it was in ${manifest.key?.source ?? "the server's PAICHA_SECRET or data folder"}.`
  const remedy = process.env.PAICHA_SECRET
    ? 'Set PAICHA_SECRET to it'
    : `Copy it to ${keyFile()} or set PAICHA_SECRET to it`
  return [
    'These were restored, but cannot be opened without the key that they were saved with:',
    ...locked.map((label) => `  ${label}`),
    `${whence} ${remedy}, then start Paicha; there is no need to restore again. Without that key, enter each of them anew.`,
  ].join('\n')
}

function explained(error: unknown): AppError {
  if (isAppError(error)) return error
  const { code = '', detail } = error as Partial<pg.DatabaseError>
  // SQLSTATE classes 22 and 23: a value that is not of its type, or rows that break a constraint.
  if (/^2[23]/.test(code)) return damaged(`the database refused its rows (${messageOf(error)})`, error)
  const message = `The restore failed and nothing was changed: ${messageOf(error)}${detail ? ` (${detail})` : ''}`
  return new AppError('restore-failed', message, { cause: error })
}
