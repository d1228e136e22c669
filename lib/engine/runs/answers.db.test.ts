import { expect, it } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { addAttachment, getAttachment } from '@/lib/engine/questions/attachments'
import { db } from '@/lib/platform/db/client'
import { getRun } from '@/lib/report/runs/get-run'
import { useDatabase } from '@/test/database'
import {
  ANALYST,
  ASK,
  answer,
  answerAll,
  drive,
  openQuestions,
  person,
  questionId,
  startWorkflow,
  stepStatuses,
} from '@/test/runs'
import { answerQuestion, closeQuestion, closeQuestions, expireQuestion } from './answers'
import { cancelRun } from './end-run'
import { getStep } from './read/get-step'
import { getProgress } from './read/progress'
import { startFile, startRun } from './start-run'

useDatabase()

const YES = { finding: 'yes' }
const waiting = async (nodes, edges) => (await drive(await startWorkflow(nodes, edges))).id

it('lets the first of several answers at once win, and tells the others whose it was', async () => {
  const id = await waiting({ ask: ASK })
  const people = ['Li', 'Wang', 'Zhao', 'Chen'].map((name) => person('analyst', name))
  const findings = ['yes', 'no', 'unknown', 'no']
  const replies = await Promise.allSettled(
    people.map((actor, index) => answer(id, 'ask', { finding: findings[index] }, actor)),
  )
  const winner = replies.findIndex(({ status }) => status === 'fulfilled')
  const by = people[winner].name
  const told = {
    kind: 'conflict',
    code: 'already-answered',
    message: expect.stringContaining(by),
    details: { by },
  }
  expect(replies.toSpliced(winner, 1)).toMatchObject(Array(3).fill({ reason: told }))
  expect((await drive(id)).output).toEqual({
    ask: {
      state: 'answered',
      responded: true,
      values: { finding: findings[winner] },
      by,
      at: expect.any(String),
    },
  })
  expect(await db().auditEvent.count({ where: { subjectId: id, action: 'question.answered' } })).toBe(1)
})

it('leaves the run exactly as it was after a bad answer', async () => {
  const id = await waiting({ ask: ASK })
  const before = await getRun(id)
  await expect(answer(id, 'ask', { finding: 'maybe' })).rejects.toMatchObject({ code: 'invalid-answer' })
  expect(await getRun(id)).toEqual(before)
})

const timeIsUp = (runId) => db().question.updateMany({ where: { runId }, data: { expiresAt: new Date(0) } })

it('gives unknown on a time-out, which is no failure, and refuses a late answer even with no worker', async () => {
  const fields = [...ASK.fields, { key: 'mitigated', type: 'flag' }]
  const id = await waiting({ ask: { ...ASK, fields, timeout_s: 3600 } })
  await expireQuestion(await questionId(id, 'ask'))
  expect(openQuestions(await getRun(id))).toEqual(['ask'])
  await timeIsUp(id)
  await expect(answer(id, 'ask', YES)).rejects.toThrow('timed out')
  const run = await drive(id)
  expect(run.status).toBe('succeeded')
  expect(run.output.ask).toEqual({
    state: 'timed_out',
    responded: false,
    values: { finding: 'unknown' },
    by: null,
    at: expect.any(String),
  })
})

it('keeps an answer that came before the time-out', async () => {
  const id = await waiting({ ask: { ...ASK, timeout_s: 3600 } })
  await answer(id, 'ask', YES)
  await timeIsUp(id)
  await expireQuestion(await questionId(id, 'ask'))
  expect((await drive(id)).output.ask).toMatchObject({ state: 'answered', values: YES })
})

it('closes later questions too when told to stop waiting, but not when one is closed', async () => {
  const id = await waiting({ a: ASK, b: ASK, c: ASK, d: ASK }, ['a>b', 'b>c', 'c>d'])
  await closeQuestion(ANALYST, await questionId(id, 'a'))
  expect(openQuestions(await drive(id))).toEqual(['b'])
  await answer(id, 'b', YES)
  await closeQuestions(ANALYST, id)
  const run = await drive(id)
  expect(run.questions.map(({ state }) => state)).toEqual(['closed', 'answered', 'closed', 'closed'])
  expect(run.output.d).toMatchObject({ responded: false, values: { finding: 'unknown' } })
})

it('asks afresh on each pass of a loop', async () => {
  const nodes = { ask: ASK, done: { type: 'branch', select_key: 'ask.values.finding' }, end: {} }
  const id = await waiting(nodes, ['ask>done', 'done>ask:no', 'done>end:yes'])
  expect(openQuestions(await answerAll(id, { ask: { finding: 'no' } }))).toEqual(['ask'])
  const run = await answerAll(id, { ask: YES })
  expect(run.status).toBe('succeeded')
  expect(run.questions.map(({ values }) => values.finding)).toEqual(['no', 'yes'])
})

it('cancels a waiting run at once and for good', async () => {
  const id = await waiting({ ask: ASK, after: {} }, ['ask>after'])
  await cancelRun(ANALYST, id)
  await cancelRun(ANALYST, id)
  await closeQuestions(ANALYST, id)
  await expect(answer(id, 'ask', YES)).rejects.toMatchObject({ code: 'question-closed' })
  const run = await drive(id)
  expect(run).toMatchObject({ status: 'cancelled', output: null, questions: [{ state: 'closed' }] })
  expect(stepStatuses(run)).toEqual({ ask: 'failed' })
})

it('does not cancel a run that has ended', async () => {
  await expect(cancelRun(ANALYST, await waiting({ a: {} }))).rejects.toMatchObject({ code: 'run-ended' })
})

it.each([
  [' Li@Example.test', person('editor'), person('analyst', 'Li')],
  ['li@example.test', ANALYST, person('admin')],
  ['editor', ANALYST, person('editor')],
  ['analyst', person('viewer'), person('editor')],
])('keeps a question for “%s” from others (%#)', async (assignee, refused, allowed) => {
  const id = await waiting({ ask: { ...ASK, assignee } })
  await expect(answer(id, 'ask', YES, refused)).rejects.toMatchObject({ kind: 'forbidden' })
  await expect(answer(id, 'ask', YES, allowed)).resolves.toBe(id)
})

it('takes as evidence only this run’s attachments, within the upload limit', async () => {
  const nodes = { ask: { ...ASK, fields: [{ key: 'files', type: 'file' }] } }
  const [id, other] = [await waiting(nodes), await waiting(nodes)]
  const bytes = new Uint8Array([0, 1, 2])
  const file = await addAttachment(ANALYST, id, { name: '日志\0\ud800.txt', bytes })
  expect(await getAttachment(file.id)).toEqual({ fileName: '日志\ufffd\ufffd.txt', bytes })
  const huge = { name: 'huge', bytes: new Uint8Array(LIMITS.uploadBytes + 1) }
  await expect(addAttachment(ANALYST, id, huge)).rejects.toThrow('the limit is 100 MB')
  await expect(answer(other, 'ask', { files: [file.id] })).rejects.toThrow('has no attachment')
  await expect(answer(id, 'ask', { files: [file.id] })).resolves.toBe(id)
})

it('lets a viewer change nothing, and only an editor run a file', async () => {
  const id = await waiting({ ask: ASK })
  const [viewer, before, question] = [person('viewer'), await getRun(id), await questionId(id, 'ask')]
  for (const action of [
    () => startRun(viewer, before.workflowId, {}),
    () => answerQuestion(viewer, question, YES),
    () => closeQuestion(viewer, question),
    () => closeQuestions(viewer, id),
    () => cancelRun(viewer, id),
    () => addAttachment(viewer, id, { name: 'a', bytes: new Uint8Array(1) }),
    () => startFile(ANALYST, { start: 'a', nodes: [{ id: 'a', type: 'set', values: {} }] }, {}),
  ]) {
    await expect(action()).rejects.toMatchObject({ code: 'forbidden' })
  }
  expect(await getRun(id)).toEqual(before)
})

it.each(['absent', 'a\0b', 'a\ud800b'])('finds nothing under the id %j', async (id) => {
  for (const action of [
    () => getRun(id),
    () => getProgress(id),
    () => getStep(id, { nodeId: 'a', pass: 1 }),
    () => getAttachment(id),
    () => startRun(ANALYST, id, {}),
    () => cancelRun(ANALYST, id),
    () => closeQuestions(ANALYST, id),
    () => answerQuestion(ANALYST, id, YES),
  ]) {
    await expect(action()).rejects.toMatchObject({ kind: 'not-found' })
  }
})
