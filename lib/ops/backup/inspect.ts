import { createHash, type Hash } from 'node:crypto'
import { constants } from 'node:fs'
import { access, stat } from 'node:fs/promises'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { checksumOf, type Migration, readMigrations } from '@/lib/platform/db/migrations/files'
import { entriesOf, partOf } from './archive-reader'
import { fingerprintOf } from './key'
import {
  BACKUP_FORMAT,
  damaged,
  filePart,
  KEY_ENTRY,
  LABEL_ENTRY,
  labelSchema,
  MANIFEST_ENTRY,
  type Manifest,
  manifestSchema,
  tablePart,
  tooNew,
} from './manifest'
import { requireContained } from './restore-files'

/** A file that was read to its end and found whole, and that this release can restore. */
export interface Backup {
  file: string
  manifest: Manifest
  /** Those that its database had applied. */
  migrations: Migration[]
  key: string | null
}

interface Scan {
  manifest?: Buffer
  key: string | null
  hashes: Map<string, Hash>
}

/** Needs no database, so a bad file is refused before one is opened. */
export async function inspectBackup(file: string): Promise<Backup> {
  await requireReadable(file)
  const { key, hashes, manifest: bytes } = await scan(file)
  if (!bytes) throw damaged('it ends before its manifest')
  const parsed = manifestSchema.safeParse(jsonIn(bytes))
  if (!parsed.success) throw damaged('its manifest cannot be read', parsed.error)
  const manifest = parsed.data
  const migrations = migrationsOf(manifest)
  requireChecksums(manifest, hashes)
  requireContained(manifest.files)
  if ((key && fingerprintOf(key)) !== (manifest.key?.included ? manifest.key.fingerprint : null)) {
    throw damaged('its key is not the one that its manifest names')
  }
  return { file, manifest, migrations, key }
}

async function requireReadable(file: string): Promise<void> {
  try {
    await access(file, constants.R_OK)
    if (!(await stat(file)).isFile()) throw new Error('it is not an ordinary file')
  } catch (cause) {
    const reason =
      (cause as NodeJS.ErrnoException).code === 'ENOENT' ? 'there is no such file' : messageOf(cause)
    throw new AppError('unreadable-file', `${file} cannot be read: ${reason}.`, { cause })
  }
}

async function scan(file: string): Promise<Scan> {
  const found: Scan = { key: null, hashes: new Map() }
  let labelled = false
  try {
    for await (const entry of entriesOf(file)) {
      const part = partOf(entry)
      if (!labelled) {
        const label = labelSchema.safeParse(entry.name === LABEL_ENTRY && jsonIn(entry.bytes)).data
        if (!label) break
        if (label.format > BACKUP_FORMAT) throw tooNew(label.release, `backup format ${label.format}`)
        labelled = true
      } else if (part !== null) {
        found.hashes.set(part, (found.hashes.get(part) ?? createHash('sha256')).update(entry.bytes))
      } else if (entry.name === KEY_ENTRY) found.key = entry.bytes.toString()
      else if (entry.name === MANIFEST_ENTRY) found.manifest = entry.bytes
    }
  } catch (error) {
    if (isAppError(error)) throw error
    const { code = '', message } = error as NodeJS.ErrnoException
    if (code === 'Z_BUF_ERROR' && (await stat(file)).size > 0) throw damaged('it is cut short', error)
    const isBrokenGzip = code === 'Z_DATA_ERROR' && message !== 'incorrect header check'
    if (labelled || isBrokenGzip) throw damaged(`it cannot be unpacked (${message})`, error)
  }
  if (labelled) return found
  const message = `${file} is not a backup made by “paicha backup”. Nothing was changed.`
  throw new AppError('not-a-backup', message)
}

function jsonIn(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString())
  } catch {
    return null
  }
}

function migrationsOf({ migrations, release }: Manifest): Migration[] {
  const known = readMigrations()
  for (const { name, checksum } of migrations) {
    const migration = known.find((each) => each.name === name)
    if (!migration) throw tooNew(release, `the migration ${name}`)
    if (checksumOf(migration) === checksum) continue
    const message = `The backup was made with another version of the migration ${name}. Restore it with the build of Paicha ${release} that made it. Nothing was changed.`
    throw new AppError('migration-edited', message)
  }
  return known.filter(({ name }) => migrations.some((each) => each.name === name))
}

function requireChecksums({ tables, files }: Manifest, hashes: Map<string, Hash>): void {
  const unlisted = new Set(hashes.keys())
  function check(part: string, sha256: string, subject: string): void {
    unlisted.delete(part)
    const found = (hashes.get(part) ?? createHash('sha256')).copy().digest('hex')
    if (found !== sha256) throw damaged(`${subject} does not match its checksum`)
  }
  for (const { name, sha256 } of tables) check(tablePart(name), sha256, `the table ${name}`)
  for (const [index, file] of files.entries()) {
    if (file.type === 'file') check(filePart(index), file.sha256, `the file ${file.path}`)
  }
  for (const part of unlisted) throw damaged(`its manifest does not list ${part}`)
}
