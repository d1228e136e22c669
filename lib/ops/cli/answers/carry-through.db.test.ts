import { expect, it, vi } from 'vitest'
import { useDatabase } from '@/test/database'
import { ASK, EVENTUALLY, openQuestions, startWorkflow, timePasses } from '@/test/runs'
import { printProgress } from '../output'
import { driveToQuestion } from './carry-through'

vi.mock('../output')
useDatabase()

it('says that it waits for a long timer, and goes on after it with no worker', async () => {
  const id = await startWorkflow({ pause: { type: 'wait', seconds: 600 }, ask: ASK }, ['pause>ask'])
  const driving = driveToQuestion(id)
  await expect
    .poll(() => printProgress, EVENTUALLY)
    .toHaveBeenCalledWith(expect.stringContaining('waits until'))
  await timePasses(id)
  expect(openQuestions(await driving)).toEqual(['ask'])
})
