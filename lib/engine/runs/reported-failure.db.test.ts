import { expect, test } from 'vitest'
import { useDatabase } from '@/test/database'
import { drive, startWorkflow } from '@/test/runs'

useDatabase()

test.each([
  [false, 'failed', 'reported-failure'],
  [true, 'succeeded', undefined],
])('a run whose output has workflow_success: %s has %s', async (flag, status, code) => {
  const run = await drive(await startWorkflow({ last: { values: { workflow_success: flag } } }))
  expect([run.status, run.error?.code]).toEqual([status, code])
})
