import { expect, test, vi } from 'vitest'
import { healthReply } from '@/lib/ops/metrics/probes'
import { db } from '@/lib/platform/db/client'
import { databaseHasRoom } from '@/lib/platform/db/room'
import { useDatabase } from '@/test/database'
import { runCheck } from './check'
import { DISK_CHECK } from './system-checks'

// Filling a real disk takes a mount, which an ordinary user cannot make.
const disk = vi.hoisted(() => ({ now: {} }))
vi.mock('node:fs/promises', async (original) => ({ ...(await original()), statfs: async () => disk.now }))

useDatabase()

const ROOMY = { bsize: 4096, blocks: 1e6, bavail: 1e5, files: 1000, ffree: 10 }

test.each([
  ['has room', {}, 200, undefined, 'green'],
  ['has no room left', { bavail: 100 }, 503, 'disk-full', 'red'],
  ['can take no more files', { ffree: 0 }, 503, 'disk-full', 'red'],
  ['does not count its files', { files: 0, ffree: 0 }, 200, undefined, 'green'],
])('a disk that %s', async (_, change, status, code, verdict) => {
  disk.now = { ...ROOMY, ...change }
  const reply = await healthReply()
  expect([reply.status, (await reply.json()).error?.code]).toEqual([status, code])
  expect((await runCheck(DISK_CHECK, true)).verdict).toBe(verdict)
})

test('a disk that cannot be measured is not counted as passed', async () => {
  disk.now = { ...ROOMY, blocks: 0 }
  expect(await DISK_CHECK.prove({ hasDatabase: true })).toEqual({ checked: 1, failures: [] })
  expect((await runCheck(DISK_CHECK, false)).verdict).not.toBe('green')
})

test('trying the database’s disk changes no setting of the connection', async () => {
  const workMemory = () => db().$queryRaw`SELECT current_setting('work_mem') AS size`
  const before = await workMemory()
  expect([await databaseHasRoom(), await workMemory()]).toEqual([true, before])
})
