import { expect, it, vi } from 'vitest'
import { closeDb, db } from '@/lib/platform/db/client'
import { closeQueue } from '@/lib/platform/db/queue'
import { getRun } from '@/lib/report/runs/get-run'
import { useDatabase } from '@/test/database'
import {
  ASK,
  answer,
  answerAll,
  drive,
  EFFECT,
  expireLease,
  heldTool,
  startWorkflow,
  stepStatuses,
} from '@/test/runs'
import { driveRun, driveToRest } from './drive-run'
import { Journal } from './journal'
import { claimRun } from './lease'

useDatabase()

const YES = { finding: 'yes' }

it('keeps a waiting run over a restart, and does not repeat its effects', async () => {
  const nodes = { call: EFFECT, ask: ASK, end: { values: { seen: '{{ result }} {{ ask.values.finding }}' } } }
  const before = await drive(await startWorkflow(nodes, ['call>ask', 'ask>end']), async () => 'once')
  await closeQueue()
  await closeDb()
  expect(await getRun(before.id)).toEqual({ ...before, status: 'waiting' })
  expect((await answerAll(before.id, { ask: YES })).output).toEqual({ seen: 'once yes' })
})

it('gives a run to one of several drivers', async () => {
  const id = await startWorkflow({ call: EFFECT })
  const tool = vi.fn(async () => 1)
  const drove = await Promise.all([1, 2, 3, 4].map(() => driveRun(id, tool)))
  expect(drove.filter(Boolean)).toHaveLength(1)
  expect(tool).toHaveBeenCalledTimes(1)
})

it('takes over an expired lease, repeats the open effect under its key, and ignores the old driver', async () => {
  const [old, tool] = [heldTool(), vi.fn(async () => 'new')]
  const id = await startWorkflow({ a: {}, call: EFFECT, z: { values: { seen: '{{ result }}' } } }, [
    'a>call',
    'call>z',
  ])
  const stale = driveRun(id, old.call)
  const { idempotencyKey } = await old.started
  expect(await driveRun(id, tool)).toBe(false)
  // The old driver is alive, and may renew its lease between the two calls.
  do await expireLease(id)
  while (!(await driveRun(id, tool)))
  old.finish('old')
  await stale
  const run = await getRun(id)
  expect(tool.mock.calls.map(([, , context]) => context.idempotencyKey)).toEqual([idempotencyKey])
  expect(run.output).toEqual({ seen: 'new' })
  expect(run.steps).toEqual(['a', 'call', 'z'].map((nodeId) => ({ nodeId, pass: 1, status: 'succeeded' })))
  expect(await db().auditEvent.count({ where: { subjectId: id, action: 'run.succeeded' } })).toBe(1)
})

it('gives each pass of an effect a key of its own', async () => {
  const keys = []
  const nodes = { call: EFFECT, more: { type: 'branch' }, end: {} }
  const id = await startWorkflow(nodes, ['call>more', 'more>call:1', 'more>end:2'])
  await driveRun(id, async (_name, _args, { idempotencyKey }) => keys.push(idempotencyKey))
  expect(keys).toEqual([`${id}:call:1`, `${id}:call:2`])
})

it('lets a stale driver commit nothing while its successor is at work', async () => {
  const id = await startWorkflow({ a: {} })
  const stale = new Journal(await claimRun(id), [])
  await expireLease(id)
  await claimRun(id)
  const before = await getRun(id)
  stale.finish({ nodeId: 'a', pass: 1 }, { outputJson: '{}' })
  expect(await stale.commit({ ending: { status: 'succeeded', output: {} }, leaving: null })).toBeNull()
  expect(await getRun(id)).toEqual({ ...before, status: 'running', steps: [] })
})

it('does not let go of a run whose answer came just before', async () => {
  const { id } = await drive(await startWorkflow({ start: {}, a: ASK, b: ASK }, ['start>a', 'start>b']))
  await answer(id, 'a', YES)
  const journal = new Journal(await claimRun(id), await db().step.findMany({ where: { runId: id } }))
  journal.finish({ nodeId: 'a', pass: 1 }, { outputJson: '{}' })
  await answer(id, 'b', YES)
  expect(await journal.commit({ ending: null, leaving: { wakeAt: null } })).toMatchObject({
    questions: [{ nodeId: 'b' }],
  })
  expect((await getRun(id)).status).toBe('running')
})

it('loses none of many answers that race their drivers', async () => {
  const asks = [...'abcdefgh']
  const nodes = { start: {}, ...Object.fromEntries(asks.map((name) => [name, ASK])), join: {} }
  const edges = asks.flatMap((name) => [`start>${name}`, `${name}>join`])
  const { id } = await drive(await startWorkflow(nodes, edges))
  await Promise.all(asks.map((name) => answer(id, name, YES).then(() => driveRun(id))))
  const run = await getRun(id)
  expect(run.status).toBe('succeeded')
  expect(Object.values(stepStatuses(run))).toEqual(Array(10).fill('succeeded'))
})

it('brings a run to rest from the command line after its driver has died', async () => {
  const id = await startWorkflow({ ask: ASK })
  await claimRun(id)
  const resting = driveToRest(id)
  await expireLease(id)
  await resting
  expect((await getRun(id)).status).toBe('waiting')
})

it('fails a run that loses driver after driver', async () => {
  const id = await startWorkflow({ a: {} })
  for (let deaths = 0; deaths < 11; deaths++) {
    await claimRun(id)
    await expireLease(id)
  }
  expect(await drive(id)).toMatchObject({ status: 'failed', error: { code: 'worker-lost' } })
})

it('does a step again, and does not fail the run, when the database was away during it', async () => {
  const id = await startWorkflow({ call: EFFECT })
  const cutOff = () => db().$queryRaw`SELECT pg_terminate_backend(pg_backend_pid())`
  await expect(drive(id, cutOff)).rejects.toThrow('database was away')
  await expireLease(id)
  expect(await drive(id, async () => 'back')).toMatchObject({
    status: 'succeeded',
    output: { result: 'back' },
  })
})
