import { afterAll, beforeAll, expect, it } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { getRun } from '@/lib/report/runs/get-run'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, answer, EFFECT, EVENTUALLY, expireLease, startWorkflow } from '@/test/runs'
import { claimRun } from './drive/lease'
import { startRun } from './start-run'
import { startWorker } from './worker'

useDatabase()

let worker: Awaited<ReturnType<typeof startWorker>>
let orphan: string
beforeAll(async () => {
  orphan = await startWorkflow({ a: {} })
  await claimRun(orphan)
  await db().run.update({ where: { id: orphan }, data: { leaseUntil: new Date(Date.now() + 3_600_000) } })
  worker = await startWorker()
})
afterAll(() => worker.stop())

const statusOf = (id) => expect.poll(async () => (await getRun(id)).status, EVENTUALLY)

it('drives a run from the queue, and again once it is answered', async () => {
  const id = await startWorkflow({ ask: ASK })
  await statusOf(id).toBe('waiting')
  await answer(id, 'ask', { finding: 'yes' })
  await statusOf(id).toBe('succeeded')
  expect((await getRun(id)).output.ask.values).toEqual({ finding: 'yes' })
})

it('times a question out, and goes on', async () => {
  const id = await startWorkflow({ ask: { ...ASK, timeout_s: 0.01 } })
  await statusOf(id).toBe('succeeded')
  expect((await getRun(id)).output.ask).toMatchObject({ state: 'timed_out', values: { finding: 'unknown' } })
})

it('has room for a run while more than it can drive pause before a retry', async () => {
  const first = await startWorkflow({ call: { ...EFFECT, retry: { max_retries: 1, delay_s: 59 } } })
  const { workflowId } = await getRun(first)
  for (let count = 0; count < 34; count++) await startRun(ANALYST, workflowId, {})
  await statusOf(await startWorkflow({ a: {} })).toBe('succeeded')
  expect(await db().run.count({ where: { workflowId, status: { in: ['failed', 'waiting'] } } })).toBe(0)
})

it('leaves a held run alone, and comes back for it when the lease runs out', async () => {
  expect(await getRun(orphan)).toMatchObject({ status: 'running', steps: [] })
  await expireLease(orphan)
  await statusOf(orphan).toBe('succeeded')
})
