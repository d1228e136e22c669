import { afterEach, expect, it } from 'vitest'
import { runnableAt } from '@/lib/engine/library/runnable'
import { publishWorkflow } from '@/lib/engine/library/workflows'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { getRun } from '@/lib/report/runs/get-run'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, answer, drive, EVENTUALLY, startWorkflow, storeRevision } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { callDriver, localWorker, offerLocalWorker, withHandOff } from './hand-off'
import { waitForRun } from './read/progress'
import { startRun } from './start-run'
import { startWorker } from './worker'

useDatabase()

let offered = new AbortController()
afterEach(() => offered.abort())

/** A worker that notes what it is handed and then, like one that has died, does nothing. */
function deafWorker(hasRoom = true) {
  const taken = []
  offered = new AbortController()
  offerLocalWorker(
    { hasRoom: () => hasRoom, take: (id) => taken.push(id), driving: () => undefined },
    offered.signal,
  )
  return taken
}

async function jobsFor(runId) {
  return (await db().$queryRaw`SELECT 1 FROM pgboss.job WHERE data->>'runId' = ${runId}`).length
}

it('hands a new or answered run to the worker in this process, with no job', async () => {
  const worker = await startWorker()
  try {
    const id = await startWorkflow({ ask: ASK })
    expect(await waitForRun(id, 60)).toBe(true)
    await answer(id, 'ask', { finding: 'yes' })
    expect(await waitForRun(id, 60)).toBe(true)
    expect((await getRun(id)).status).toBe('succeeded')
    expect(await jobsFor(id)).toBe(0)
  } finally {
    await worker.stop()
  }
  expect(localWorker()).toBeUndefined()
})

it('sends a job when there is no worker here, or it is busy', async () => {
  expect(await jobsFor(await startWorkflow({ a: {} }))).toBe(1)
  const taken = deafWorker(false)
  expect(await jobsFor(await startWorkflow({ a: {} }))).toBe(1)
  expect(taken).toEqual([])
})

it('hands nothing over from a transaction that fails', async () => {
  const taken = deafWorker()
  const change = withHandOff(async (tx) => {
    await callDriver(tx, 'never')
    throw new Error('undone')
  })
  await expect(change).rejects.toThrow('undone')
  expect(taken).toEqual([])
})

it('leaves a run to any other worker if the one that it was handed to dies', async () => {
  const taken = deafWorker()
  const id = await startWorkflow({ a: {} })
  expect([taken, await jobsFor(id)]).toEqual([[id], 0])
  const worker = await startWorker()
  try {
    await expect.poll(async () => (await getRun(id)).status, EVENTUALLY).toBe('succeeded')
  } finally {
    await worker.stop()
  }
})

it('shares a revision between its runs, unchangeably, and takes a newly published one at once', async () => {
  const first = await drive(await startWorkflow({ a: { values: { list: [1] } } }))
  const { workflowId } = first
  const { definition } = await runnableAt(workflowId, 1)
  expect(() => definition.nodes[0].values.list.push(2)).toThrow(TypeError)
  await storeRevision(workflowId, workflow({ a: { values: { list: [3] } } }))
  await publishWorkflow(COMMAND_LINE, workflowId)
  const second = await drive(await startRun(ANALYST, workflowId, {}))
  expect([first.output, second.output]).toEqual([{ list: [1] }, { list: [3] }])
})
