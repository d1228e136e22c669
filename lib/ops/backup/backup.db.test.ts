import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import {
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { gunzipSync, gzipSync } from 'node:zlib'
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest'
import { startWorker } from '@/lib/engine/runs/worker'
import { openDatabase } from '@/lib/ops/cli/with-database'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import { installationSecret } from '@/lib/platform/config/secret'
import { db } from '@/lib/platform/db/client'
import { openConnection, withConnection } from '@/lib/platform/db/connect'
import { readMigrations } from '@/lib/platform/db/migrations/files'
import { migrate } from '@/lib/platform/db/migrations/migrate'
import { openWorkflowFolder } from '@/lib/platform/sandbox/python/folder'
import { SEALED_PLACES } from '@/lib/platform/secrets/seal'
import { openSecrets } from '@/lib/platform/secrets/secrets'
import { useDatabase } from '@/test/database'
import { moveToEmptyInstallation, restoreFile } from '@/test/fixtures/installation'
import { buildSample, EVERY_BYTE, SAMPLE_SECRET, sha256 } from '@/test/fixtures/sample'
import { fillEmptyTables, wholeState } from '@/test/fixtures/whole-state'
import { temporaryFolder } from '@/test/folders'
import { lacksPrograms } from '@/test/programs'
import { ANALYST, EVENTUALLY, startWorkflow } from '@/test/runs'
import { entriesOf } from './archive-reader'
import { writeArchive } from './archive-writer'
import { createBackup } from './create-backup'
import { markInUse, requireSoleUse } from './in-use'
import { inspectBackup } from './inspect'

useDatabase()

const folder = mkdtempSync(`${tmpdir()}/paicha-test-`)
const [FILE, WITH_KEY] = [`${folder}/plain.tar.gz`, `${folder}/with-key.tar.gz`]
let saved: Awaited<ReturnType<typeof wholeState>>
let key: string
let sample: Awaited<ReturnType<typeof buildSample>>

beforeAll(async () => {
  sample = await buildSample()
  await fillEmptyTables(process.env.DATABASE_URL)
  const { home } = await openWorkflowFolder('odd')
  writeFileSync(`${home}/large`, randomBytes(1_200_000))
  writeFileSync(`${home}/empty`, '', { mode: 0o755 })
  utimesSync(`${home}/empty`, 1e9, 1e9)
  writeFileSync(Buffer.from(`${home}/\xff\n..`, 'latin1'), EVERY_BYTE)
  symlinkSync('../../../secret', `${home}/link`)
  key = installationSecret()
  saved = await wholeState({ url: process.env.DATABASE_URL, home: process.env.PAICHA_HOME })
  await createBackup(COMMAND_LINE, FILE)
  await createBackup(COMMAND_LINE, WITH_KEY, { withKey: true })
})
afterAll(() => rmSync(folder, { recursive: true }))

const query = async (sql) =>
  (await withConnection(process.env.DATABASE_URL, (client) => client.query(sql))).rows
const newFile = () => `${temporaryFolder()}/backup.tar.gz`
const refusal = (code, text = '') => ({ code, message: expect.stringContaining(text) })

/** A copy of the backup after `change(manifest, entries)`. */
async function altered(change) {
  const entries = new Map()
  for await (const { name, bytes } of entriesOf(FILE)) entries.set(name, bytes)
  const manifest = JSON.parse(entries.get('manifest.json'))
  change(manifest, entries)
  entries.set('manifest.json', JSON.stringify(manifest))
  const file = newFile()
  await writeArchive(file, false, async (archive) => {
    for (const [name, bytes] of entries) await archive.addEntry(name, bytes)
  })
  return file
}

const tableIn = (manifest, name) => manifest.tables.find((table) => table.name === name)

it('restores every table, sequence and file into an empty database, as its mere owner', async () => {
  expect(Object.keys(saved.tables).filter((name) => saved.tables[name].length === 0)).toEqual([])
  const target = await moveToEmptyInstallation()
  expect(await restoreFile(FILE)).toMatchObject({ replaced: false, migrated: [], files: 5 })
  const [last] = await query(`DELETE FROM "AuditEvent" WHERE action = 'backup.restored' RETURNING *`)
  expect(last).toMatchObject({ subjectId: 'plain.tar.gz', actorName: 'Command line' })
  await query(`SELECT setval('"AuditEvent_id_seq"', ${last.id} - 1)`)
  expect(await wholeState(target)).toEqual(saved)
  expect(await query(`SELECT reltuples FROM pg_class WHERE relname = 'Attachment'`)).toEqual([
    { reltuples: 1 },
  ])
  expect(await migrate(target.url)).toEqual([])
})

describe('a backup', () => {
  it('is private and audited, and replaces a file only when told to', async () => {
    expect(statSync(FILE).mode & 0o777).toBe(0o600)
    expect(
      await db().auditEvent.count({ where: { action: 'backup.created', subjectId: 'plain.tar.gz' } }),
    ).toBe(1)
    const place = temporaryFolder({ mine: 'precious' })
    await expect(createBackup(ANALYST, `${place}/new`)).rejects.toMatchObject(refusal('forbidden'))
    await expect(createBackup(COMMAND_LINE, `${place}/mine`)).rejects.toMatchObject(refusal('file-exists'))
    await expect(createBackup(COMMAND_LINE, `${place}/no/file`)).rejects.toMatchObject(
      refusal('cannot-write'),
    )
    expect(readFileSync(`${place}/mine`, 'utf8')).toBe('precious')
    await createBackup(COMMAND_LINE, `${place}/mine`, { overwrite: true })
    expect((await inspectBackup(`${place}/mine`)).key).toBeNull()
    expect(readdirSync(place)).toEqual(['mine'])
  })

  it.skipIf(lacksPrograms('prlimit'))('says why the disk took no more, and leaves no file', async () => {
    const place = temporaryFolder()
    const limitFiles = (bytes) => execFileSync('prlimit', [`--pid=${process.pid}`, `--fsize=${bytes}:`])
    limitFiles(500_000)
    await expect(
      createBackup(COMMAND_LINE, `${place}/a`).finally(() => limitFiles('unlimited')),
    ).rejects.toMatchObject(refusal('backup-failed', 'EFBIG'))
    expect(readdirSync(place)).toEqual([])
  })

  it('sees one moment while others write', async () => {
    const writer = await openConnection(process.env.DATABASE_URL)
    onTestFinished(() => writer.end())
    await writer.query(
      `BEGIN; LOCK "Unit"; INSERT INTO "Unit" (id, name, key) VALUES ('late', 'late', 'late')`,
    )
    const file = newFile()
    const backup = createBackup(COMMAND_LINE, file)
    const waiting = `SELECT FROM pg_locks WHERE relation = '"Unit"'::regclass AND NOT granted`
    await expect.poll(() => query(waiting), EVENTUALLY).toHaveLength(1)
    await writer.query('COMMIT')
    await backup
    expect(tableIn((await inspectBackup(file)).manifest, 'Unit').rows).toBe(saved.tables.Unit.length)
  })

  it('names a pipe that code has left, and does not wait on it', async () => {
    const pipe = `${(await openWorkflowFolder('odd')).home}/pipe`
    execFileSync('mkfifo', [pipe])
    onTestFinished(() => rmSync(pipe))
    expect((await createBackup(COMMAND_LINE, newFile())).warnings).toEqual([
      expect.stringContaining('odd/home/pipe'),
    ])
  })

  it('leaves no file when there is no data, or the data is of a newer release', async () => {
    const { url } = await moveToEmptyInstallation()
    const place = temporaryFolder()
    await expect(createBackup(COMMAND_LINE, `${place}/a`)).rejects.toMatchObject(
      refusal('nothing-to-back-up'),
    )
    await migrate(url, [
      ...readMigrations().slice(0, 1),
      { name: '99_future', sql: 'CREATE TABLE future (); CREATE SCHEMA pgboss CREATE TABLE future ()' },
    ])
    await expect(createBackup(COMMAND_LINE, `${place}/a`)).rejects.toMatchObject(refusal('database-too-new'))
    expect(readdirSync(place)).toEqual([])
    // The way back from an upgrade.
    await restoreFile(FILE, { replace: true })
    expect(await migrate(url)).toEqual([])
    expect(await query(`SELECT FROM pg_tables WHERE tablename = 'future'`)).toEqual([])
  })

  it('of an earlier release does not migrate it, and is brought up to date by the restore', async () => {
    const [first, ...later] = readMigrations()
    await migrate((await moveToEmptyInstallation()).url, [first])
    await query(`INSERT INTO "User" (id, name, email, "updatedAt") VALUES ('u', '张', 'z@example.test', now());
      CREATE TABLE "Their ""own""; --" AS SELECT 1 AS "a""b"`)
    const file = newFile()
    await createBackup(COMMAND_LINE, file)
    expect(await query('SELECT FROM _prisma_migrations')).toHaveLength(1)

    const target = await moveToEmptyInstallation()
    expect(await restoreFile(file)).toMatchObject({
      migrated: later.map(({ name }) => name),
      warnings: [expect.stringContaining('Their "own"; --')],
    })
    expect(await db().user.findMany()).toMatchObject([{ name: '张', deactivatedAt: null }])
    expect((await wholeState(target)).structure).toEqual(saved.structure)
  })
})

describe('a bad file', () => {
  const flipped = (bytes) => bytes.fill(bytes.at(-5000) ^ 1, bytes.length - 5000, bytes.length - 4999)
  it.each([
    ['empty', () => '', 'not-a-backup', ''],
    ['text', () => '{"start": "a"}', 'not-a-backup', ''],
    ['other gzip', () => gzipSync('CREATE TABLE a ();'.repeat(99)), 'not-a-backup', ''],
    ['cut at the start', (bytes) => bytes.subarray(0, 30), 'backup-damaged', 'cut short'],
    ['cut in half', (bytes) => bytes.subarray(0, bytes.length / 2), 'backup-damaged', 'cut short'],
    ['one byte short', (bytes) => bytes.subarray(0, -1), 'backup-damaged', 'cut short'],
    ['one bit off', flipped, 'backup-damaged', ''],
    [
      'cut, then packed',
      (bytes) => gzipSync(gunzipSync(bytes).subarray(0, 1024)),
      'backup-damaged',
      'manifest',
    ],
  ])('is refused: %s', async (_, spoil, code, text) => {
    const file = newFile()
    writeFileSync(file, spoil(readFileSync(FILE)))
    await expect(inspectBackup(file)).rejects.toMatchObject(refusal(code, text))
  })

  const folderAt = (path) => (manifest) => manifest.files.push({ type: 'folder', path })
  it.each([
    [
      'backup-too-new',
      'format 2',
      (_, all) => all.set('paicha-backup.json', '{"format":2,"release":"9.0.0"}'),
    ],
    ['backup-too-new', '99_future', ({ migrations }) => migrations.push({ name: '99_future', checksum: '' })],
    ['migration-edited', '_init', ({ migrations }) => Object.assign(migrations[0], { checksum: '' })],
    ['backup-damaged', 'table User', (_, entries) => entries.delete('tables/User/00000000')],
    ['backup-damaged', 'not list', ({ tables }) => tables.pop()],
    ['backup-damaged', 'its key', (_, entries) => entries.set('secret', 'x'.repeat(32))],
    ['backup-damaged', 'not inside', folderAt('../out')],
    ['backup-damaged', 'not inside', folderAt('/out')],
    ['backup-damaged', 'not inside', folderAt('odd/..')],
    ['backup-damaged', 'not inside', folderAt('odd/home/link/out')],
  ])('is refused with %s: %s (%#)', async (code, text, change) => {
    await expect(inspectBackup(await altered(change))).rejects.toMatchObject(refusal(code, text))
  })
})

describe('the target', () => {
  it('may have been started, but not be running; and an interrupted run goes on there', async () => {
    const runId = await startWorkflow({ a: { values: { done: true } } })
    const lease = { status: 'running', leaseId: 'gone', leaseUntil: new Date('2999-01-01') } as const
    await db().run.update({ where: { id: runId }, data: lease })
    const file = newFile()
    await createBackup(COMMAND_LINE, file, { withKey: true })

    await moveToEmptyInstallation()
    const close = await openDatabase()
    await (await startWorker()).stop()
    await expect(restoreFile(file, { replace: true })).rejects.toMatchObject(refusal('database-in-use'))
    await close()
    expect(await restoreFile(file)).toMatchObject({ replaced: false })
    const worker = await startWorker()
    onTestFinished(() => worker.stop())
    await expect
      .poll(() => db().run.findUnique({ where: { id: runId } }), EVENTUALLY)
      .toMatchObject({ status: 'succeeded' })
  })

  it('cannot be opened during a restore, and is still in use after a lost connection', async () => {
    const { url } = await moveToEmptyInstallation()
    await withConnection(url, async (client) => {
      await client.query('BEGIN')
      await requireSoleUse(client)
      await expect(openDatabase()).rejects.toMatchObject(refusal('restore-running'))
      await client.query('ROLLBACK')
    })
    onTestFinished(await markInUse(url))
    const holders = `FROM pg_locks JOIN pg_database d ON d.oid = database
      WHERE locktype = 'advisory' AND datname = current_database()`
    const [{ pid }] = await query(`SELECT pid, pg_terminate_backend(pid) ${holders}`)
    await expect.poll(() => query(`SELECT ${holders} AND pid <> ${pid}`), EVENTUALLY).toHaveLength(1)
  })

  it("is never another program's database", async () => {
    await moveToEmptyInstallation()
    await query('CREATE TABLE theirs ()')
    await expect(restoreFile(FILE, { replace: true })).rejects.toMatchObject(
      refusal('database-not-ours', 'theirs'),
    )
  })

  it.each([
    ['encoding LATIN1', "ENCODING 'LATIN1' LOCALE 'C'"],
    ['may not create tables', "ENCODING 'UTF8'"],
  ])('is refused, as at a first start, with: %s', async (cause, options) => {
    const { url } = await moveToEmptyInstallation()
    const asAdmin = (sql) => withConnection(inject('postgres').serverUrl, (client) => client.query(sql))
    const name = new URL(url).username
    await asAdmin(`DROP DATABASE ${name}`)
    await asAdmin(`CREATE DATABASE ${name} ${options} TEMPLATE template0`)
    await expect(restoreFile(FILE)).rejects.toMatchObject(refusal('database-unfit', cause))
    await expect(migrate(url)).rejects.toMatchObject(refusal('database-unfit', cause))
  })

  it.runIf(process.getuid?.() === 0)("is not another user's data folder, for root", async () => {
    const { home } = await moveToEmptyInstallation()
    installationSecret()
    chownSync(`${home}/secret`, 1234, 1234)
    await expect(restoreFile(WITH_KEY)).rejects.toMatchObject(refusal('unusable-home', 'user 1234'))
  })

  it('keeps its data until a whole backup is told to replace it', async () => {
    const target = await moveToEmptyInstallation()
    await migrate(target.url)
    await createTokenFor(COMMAND_LINE, { email: 'here@example.test' })
    writeFileSync(`${(await openWorkflowFolder('here')).home}/mine`, 'mine')
    mkdirSync(`${target.home}/workflows/.restore-killed`)
    const before = await wholeState(target)
    await expect(restoreFile(FILE)).rejects.toMatchObject(
      refusal('database-not-empty', 'ApiToken, User; files'),
    )

    const withUsers = (rows) => (manifest, entries) => {
      entries.set('tables/User/00000000', rows)
      Object.assign(tableIn(manifest, 'User'), { rows: 0, sha256: sha256(rows) })
    }
    for (const [text, change] of [
      ['foreign key', withUsers('')],
      ['missing data', withUsers('one column\n')],
      ['and not 99', (manifest) => Object.assign(tableIn(manifest, 'Workflow'), { rows: 99 })],
      ['columns of User', (manifest) => tableIn(manifest, 'User').columns.push('x") FROM STDIN; --')],
    ]) {
      const failing = restoreFile(await altered(change), { replace: true })
      await expect(failing).rejects.toMatchObject(refusal('backup-damaged', text))
    }
    expect(await wholeState(target)).toEqual(before)

    expect(await restoreFile(FILE, { replace: true })).toMatchObject({ replaced: true })
    const { tables, files } = await wholeState(target)
    expect([tables.User, files]).toEqual([saved.tables.User, saved.files])
    expect(Object.keys(files)).toContain(sample.everyNode.workflowId)
  })
})

describe('the key', () => {
  it('and the secrets are not in a backup by default', () => {
    const text = gunzipSync(readFileSync(FILE)).toString('latin1')
    expect([key, SAMPLE_SECRET, 'SIEM_TOKEN'].map((each) => text.includes(each))).toEqual([
      false,
      false,
      true,
    ])
  })

  it('is missed by name, in every place that holds sealed values, and can be supplied afterwards', async () => {
    const sealing = await query(
      `SELECT table_name FROM information_schema.columns WHERE column_name ~* '^sealed'`,
    )
    expect(Object.keys(SEALED_PLACES)).toEqual(expect.arrayContaining(sealing.map((row) => row.table_name)))
    const { home } = await moveToEmptyInstallation()
    const { locked, warnings } = await restoreFile(FILE)
    expect(locked).toEqual([
      'secret SIEM_TOKEN',
      'key of the model sample',
      'webhook notification channel',
      'key of the webhook Alerts',
      'MCP server tickets',
      'key of the source intel-source:nvd',
    ])
    expect(warnings).toEqual([expect.stringContaining(`Copy it to ${home}/secret`)])
    writeFileSync(`${home}/secret`, key, { flag: 'wx' })
    expect(await openSecrets(['SIEM_TOKEN'])).toMatchObject([{ value: SAMPLE_SECRET }])
  })

  it("in a backup takes the place of the data folder's, which is kept, but not of PAICHA_SECRET", async () => {
    const { home } = await moveToEmptyInstallation()
    const theirs = installationSecret()
    vi.stubEnv('PAICHA_SECRET', 'x'.repeat(32))
    expect((await restoreFile(WITH_KEY)).warnings).toEqual([expect.stringContaining('Set PAICHA_SECRET')])
    expect((await createBackup(COMMAND_LINE, newFile())).warnings).toEqual([
      expect.stringContaining('SIEM_TOKEN'),
    ])
    vi.stubEnv('PAICHA_SECRET', '')
    expect(installationSecret()).toBe(theirs)

    const { locked, warnings } = await restoreFile(WITH_KEY, { replace: true })
    expect([locked, installationSecret(), statSync(`${home}/secret`).mode & 0o777]).toEqual([[], key, 0o600])
    expect(readFileSync(/kept as (.*)\.$/.exec(warnings[0])[1], 'utf8').trim()).toBe(theirs)
    expect(existsSync(`${home}/secret.new`)).toBe(false)
  })
})

it('has no migration that adds an enum value, which Postgres 15 cannot use in the transaction of a restore', () => {
  // Create the type anew and convert its columns instead.
  expect(readMigrations().filter(({ sql }) => /ALTER TYPE .* ADD VALUE/i.test(sql))).toEqual([])
})
