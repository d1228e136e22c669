import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { db } from '@/lib/platform/db/client'
import { loadCase } from '@/lib/triage/cases/load-case'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { getBoard } from '@/lib/triage/units/board'
import { removeUnit } from '@/lib/triage/units/send'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { useDatabase } from '@/test/database'
import { ANALYST, drive, person } from '@/test/runs'
import { confirmNotice, none, openNodes } from '@/test/sent-notice'
import { answerFlaws } from './answer-flaws'
import { listHeldAnswers } from './held-answers'
import { sendNotice } from './send-notice'
import { startFlaw } from './start-notice'

useDatabase()
let [north, south] = ['', '']
beforeAll(async () => {
  await installBuiltIns()
  await addUnits(ANALYST, { text: 'North\nSouth' })
  ;[north, south] = (await listUnits()).map(({ id }) => id)
})

const LEDGER = 'host,product,version\ngate-01,Acme Gate,1.0'
const LATER = ['ask_exposure', 'ask_attack_traces', 'ask_compromise', 'ask_remediation']
const outcomes = async (id, input) =>
  (await answerFlaws(ANALYST, id, input)).flaws.map(({ outcome, error }) => error?.code ?? outcome)
const statusOf = async (runId) => assess(await loadCase(runId)).verdict.status

test('“none” rules out each flaw but the matched one, which needs a justification', async () => {
  const { id, runIds } = await confirmNotice({ ledger: LEDGER })
  expect(await outcomes(id, { answers: none(runIds) })).toEqual([
    'justification-needed',
    'answered',
    'answered',
  ])
  for (const runId of runIds) await drive(runId)
  expect(await openNodes(runIds)).toEqual([['ask_asset_check'], ['ask_report'], ['ask_report']])
  expect(await Promise.all(runIds.map(statusOf))).toEqual(['affected', 'not_affected', 'not_affected'])
  const answers = [...none([runIds[0]], { justification: 'Switched off in March' }), ...none([runIds[1]])]
  expect(await outcomes(id, { answers })).toEqual(['answered', 'unchanged'])
  expect((await loadCase(runIds[0])).hosts).toMatchObject([{ status: 'not_affected' }])
})

test.each([{}, { justification: 'We run none of these' }])(
  'an answer given before the run asks is stored then, unless matching contradicts it (%o)',
  async (rest) => {
    const { id, runIds } = await confirmNotice({ ledger: LEDGER, driven: false })
    expect(await outcomes(id, { answers: none(runIds, rest) })).toEqual(['held', 'held', 'held'])
    expect(await listHeldAnswers(runIds)).toHaveLength(3)
    for (const runId of runIds) await drive(runId)
    expect(await openNodes(runIds)).toEqual([['ask_asset_check'], ['ask_report'], ['ask_report']])
    expect(await listHeldAnswers(runIds)).toMatchObject([
      { runId: runIds[0], refusal: { en: expect.stringContaining('gate-01') } },
    ])
    expect(await statusOf(runIds[0])).toBe('affected')
    expect((await loadCase(runIds[1])).questions[0].answer).toMatchObject({ finding: 'no', by: 'Zhang' })
  },
)

test('the organisation answers a flaw’s later questions in the same call', async () => {
  const { id, runIds } = await confirmNotice()
  const [runId] = runIds
  const exposure = { runId, question: 'exposure', values: { finding: 'no' } }
  expect(await outcomes(id, { answers: [exposure] })).toEqual(['not-asked'])
  const asset = { runId, values: { finding: 'yes', hosts: ['gate-02'] } }
  expect(await outcomes(id, { answers: [asset, exposure] })).toEqual(['answered'])
  await drive(runId)
  expect(await openNodes([runId])).toEqual([LATER.slice(1)])
})

test('a flaw’s answers are stored all or none, and a preview stores nothing', async () => {
  const { id, runIds } = await confirmNotice()
  await sendNotice(ANALYST, id, { unitIds: [north] })
  const answers = runIds.slice(0, 2).flatMap((runId, at) => [
    { runId, values: { finding: 'yes', hosts: ['a-01'] } },
    {
      runId,
      question: 'traces',
      values: { finding: 'no', ...(at === 1 && { checked: 'Access logs of April' }) },
    },
  ])
  const input = { unitId: north, answers, respondent: { name: '李工', phone: '010-5550100' } }
  expect(await outcomes(id, { ...input, preview: true })).toEqual(['invalid-answer', 'answered'])
  expect(await openNodes(runIds, north)).toEqual(runIds.map(() => ['ask_asset_check']))
  expect(await outcomes(id, input)).toEqual(['invalid-answer', 'answered'])
  expect((await openNodes(runIds, north)).map(({ length }) => length)).toEqual([1, 3, 1])
  expect((await loadCase(runIds[0])).units[0].hosts).toEqual([])
  expect(await db().noticeUnit.findFirst({ where: { noticeId: id } })).toMatchObject({
    respondentName: '李工',
  })
})

test('a standing answer goes only by a correction, and a reported risk only with a reason', async () => {
  const { id, runIds } = await confirmNotice()
  await sendNotice(ANALYST, id, { unitIds: [north] })
  const [unitId, first] = [north, runIds.slice(0, 1)]
  await outcomes(id, { unitId, answers: none(first, { finding: 'yes' }) })
  expect(await outcomes(id, { unitId, answers: none(first) })).toEqual(['already-answered'])
  expect(await outcomes(id, { unitId, answers: none(first), correct: true })).toEqual(['reason-needed'])
  const answers = none(first, { notes: 'It was another product' })
  expect(await outcomes(id, { unitId, answers, correct: true })).toEqual(['corrected'])
  expect(await openNodes(first, north)).toEqual([[]])
})

test('what is not the notice’s, the unit’s or the caller’s to answer is refused', async () => {
  const [{ id, runIds }, other] = [await confirmNotice(), await confirmNotice()]
  await cancelRun(ANALYST, runIds[1])
  const answers = [...none([other.runIds[0], runIds[1]]), { ...none(runIds)[2], question: 'ask_report' }]
  expect(await outcomes(id, { answers })).toEqual(['flaw-not-found', 'run-ended', 'not-a-finding'])
  expect(await outcomes(id, { unitId: south, answers: none([runIds[0]]) })).toEqual(['unit-not-in-triage'])
  await db().question.updateMany({ where: { runId: runIds[0] }, data: { assignee: 'admin' } })
  expect(await outcomes(id, { answers: none([runIds[0]]) })).toEqual(['not-assignee'])
  await expect(answerFlaws(person('viewer'), id, { answers })).rejects.toMatchObject({ code: 'forbidden' })
})

test('a notice is sent once, by its deadline, and reaches flaws that are queued or started later', async () => {
  const { id, runIds } = await confirmNotice({ driven: false, unstarted: 2 })
  await drive(runIds[0])
  const sent = await Promise.all(
    [1, 2].map(() => sendNotice(ANALYST, id, { unitIds: [north, south, north] })),
  )
  expect(sent.map((each) => each.sent).sort()).toEqual([0, 2])
  runIds[2] = await startFlaw(ANALYST, id, 2)
  for (const runId of runIds) await drive(runId)
  expect(await openNodes(runIds, south)).toEqual(runIds.map(() => ['ask_asset_check']))
  for (const runId of runIds)
    expect((await getBoard(runId)).units.map(({ dueAt }) => dueAt)).toEqual(
      Array(2).fill('2099-04-24T09:00:00.000Z'),
    )

  await removeUnit(ANALYST, runIds[0], south, { reason: 'It has no network' })
  await sendNotice(ANALYST, id, { unitIds: [south] })
  expect((await getBoard(runIds[0])).removed).toHaveLength(1)
})

test('sending needs a due date and listed units, or sends nothing', async () => {
  const { id, runIds } = await confirmNotice({ deadline: null })
  await expect(sendNotice(ANALYST, id, { unitIds: [north] })).rejects.toThrow('no deadline')
  await expect(sendNotice(ANALYST, id, { unitIds: [north, 'x'], due: '2099-01-01' })).rejects.toMatchObject({
    code: 'unit-not-found',
  })
  expect(await openNodes(runIds, north)).toEqual([[], [], []])
})
