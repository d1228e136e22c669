import { spawnSync } from 'node:child_process'
import { chownSync, existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { temporaryFolder } from '@/test/folders'
import { withConnection } from '../connect'
import { attachEmbedded } from './attach'

afterEach(() => vi.unstubAllEnvs())

const query = async (url: string, sql: string) =>
  (await withConnection(url, (client) => client.query(sql))).rows
const pidFile = (home: string) => `${home}/postgres/data/postmaster.pid`

async function attach(home: string) {
  const database = await attachEmbedded(home)
  onTestFinished(database.close)
  return database
}

test('users of a new folder share one server, and the last one out stops it', async () => {
  const home = temporaryFolder()
  const [first, second, third] = await Promise.all([attach(home), attach(home), attach(home)])
  await query(first.url, 'create table kept as select 1 as n')
  await Promise.all([first.close(), second.close()])
  expect(await query(third.url, 'table kept')).toEqual([{ n: 1 }])
  await third.close()
  expect(existsSync(pidFile(home))).toBe(false)
  expect(await query((await attach(home)).url, 'table kept')).toEqual([{ n: 1 }])
})

test('works below a private folder, and leaves that folder private', async () => {
  const parent = temporaryFolder()
  const { url } = await attach(`${parent}/数据 folder`)
  expect(await query(url, 'select 1 as n')).toEqual([{ n: 1 }])
  expect(statSync(parent).mode & 0o777).toBe(0o700)
})

test("runs the npm package's Postgres, and will not open its data with another version", async () => {
  const home = temporaryFolder()
  vi.stubEnv('PAICHA_POSTGRES', 'bundled')
  const database = await attach(home)
  expect(await query(database.url, 'show server_version')).toEqual([
    { server_version: expect.stringMatching(/^18\./) },
  ])
  await database.close()
  writeFileSync(`${home}/postgres/data/PG_VERSION`, '9\n')
  await expect(attach(home)).rejects.toThrow('made with PostgreSQL 9')
})

test('a server that goes down while in use comes back at the same address', async () => {
  const home = temporaryFolder()
  const { url } = await attach(home)
  const pid = () => Number.parseInt(readFileSync(pidFile(home), 'utf8'), 10)
  const before = pid()
  process.kill(before, 'SIGQUIT')
  await vi.waitFor(
    async () => {
      expect(pid()).not.toBe(before)
      await query(url, 'select')
    },
    { timeout: 60_000 },
  )
})

test('starts over the lock, half-made cluster and pid file that a crash leaves', async () => {
  const home = temporaryFolder()
  const deadPid = spawnSync('true').pid
  mkdirSync(`${home}/postgres/data.new/base`, { recursive: true })
  mkdirSync(`${home}/postgres.lock`)
  writeFileSync(`${home}/postgres.lock/${deadPid}-0`, '')
  const database = await attach(home)
  const stale = readFileSync(pidFile(home), 'utf8').replace(/^\d+/, String(deadPid))
  await database.close()
  writeFileSync(pidFile(home), stale)
  const { uid, gid } = statSync(`${home}/postgres`)
  chownSync(pidFile(home), uid, gid)
  expect(await query((await attach(home)).url, 'select 1 as n')).toEqual([{ n: 1 }])
})

test('a copy of a stopped data folder opens with its data', async () => {
  const [home, copy] = [temporaryFolder(), temporaryFolder()]
  const original = await attach(home)
  await query(original.url, 'create table kept as select 1 as n')
  await original.close()
  spawnSync('cp', ['-R', `${home}/.`, copy])
  expect(await query((await attach(copy)).url, 'table kept')).toEqual([{ n: 1 }])
})

test.runIf(process.getuid?.() === 0)("root does not take over another user's database", async () => {
  const home = temporaryFolder({ 'postgres/password': '' })
  chownSync(`${home}/postgres`, 1234, 1234)
  await expect(attach(home)).rejects.toThrow('belongs to user 1234')
  expect(statSync(`${home}/postgres`).uid).toBe(1234)
})
