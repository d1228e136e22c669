import { beforeAll, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { answerQuestion, closeQuestion, closeQuestions } from '@/lib/engine/runs/answers'
import { cancelRun, endRun } from '@/lib/engine/runs/end-run'
import { retryRun } from '@/lib/engine/runs/retry-run'
import { startFile } from '@/lib/engine/runs/start-run'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import { db } from '@/lib/platform/db/client'
import { getReportFile, storeReport } from '@/lib/report/files/reports'
import { viewReport } from '@/lib/report/files/view'
import { getRun } from '@/lib/report/runs/get-run'
import { VULN_TRIAGE_WORKFLOW } from '@/lib/triage/cases/built-in'
import { setHosts } from '@/lib/triage/cases/change-case'
import { exportHostSheet, importHostSheet } from '@/lib/triage/cases/exchange'
import { loadCase } from '@/lib/triage/cases/load-case'
import { listOpenQuestions } from '@/lib/triage/inbox/list'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { correctAnswer } from '@/lib/triage/runs/correct-answer'
import { withCurrentSummary } from '@/lib/triage/runs/current-output'
import { listOpenTriages } from '@/lib/triage/runs/list-runs'
import { ok, refused, send } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, drive, openTriage, person } from '@/test/runs'
import { host } from '@/test/triage-cases'
import { readSheets, workbook } from '@/test/workbooks'
import { getBoard } from './board'
import { removeUnit } from './send'
import { addUnits, listUnits } from './units'

useDatabase()

const ID = 'CVE-2024-90001'
const ASSET = 'ask_asset_check'
const FOUR = ['ask_exposure', 'ask_attack_traces', 'ask_compromise', 'ask_remediation']
const [YES, NO] = [{ finding: 'yes' }, { finding: 'no' }]
let [east, west, api] = []

beforeAll(async () => {
  await installBuiltIns()
  await addUnits(ANALYST, { text: '东区\n西区' })
  ;[east, west] = (await listUnits()).map(({ id }) => id)
  const { token } = await createTokenFor(COMMAND_LINE, { email: 'analyst@example.com', role: 'analyst' })
  api = { as: null, headers: { authorization: `Bearer ${token}` } }
})

const standing = async (id, unit) =>
  (await getRun(id)).questions.filter(({ unitId, superseded }) => unitId === unit && !superseded)
const open = async (id, unit = null) =>
  (await standing(id, unit)).filter(({ state }) => state === 'open').map(({ nodeId }) => nodeId)
const idOf = async (id, unit, nodeId = ASSET) =>
  (await standing(id, unit)).find((each) => each.nodeId === nodeId).id
const reply = async (id, unit, values, nodeId = ASSET) =>
  answerQuestion(ANALYST, await idOf(id, unit, nodeId), values)
const correct = async (id, unit, values, nodeId = ASSET) =>
  correctAnswer(ANALYST, await idOf(id, unit, nodeId), values)
const statuses = ({ hosts }) => hosts.map(({ status }) => status)

async function sent(unitIds = [east, west]) {
  const { id } = await openTriage(ID)
  await sendToUnits(ANALYST, id, { unitIds, due: '2020-01-01' })
  return id
}

async function finishWithNo(id) {
  await reply(id, null, NO)
  await drive(id)
  await reply(id, null, { decision: 'report', summary: '均不受影响' }, 'ask_report')
  return drive(id)
}

it('a silent unit keeps a finished triage open and high, until it answers', async () => {
  const id = await sent([east])
  const again = await ok(`POST /runs/${id}/units`, {
    ...api,
    json: { unitIds: [east, west], due: '2020-01-01' },
  })
  expect([again.sent, await open(id, east), await open(id, west)]).toEqual([1, [ASSET], [ASSET]])
  await reply(id, east, NO)
  const run = await finishWithNo(id)
  expect(run).toMatchObject({
    status: 'succeeded',
    verdict: { status: 'under_investigation', level: 'high' },
  })
  expect((await getBoard(id)).units).toMatchObject([
    { state: 'answered', lateMinutes: null, verdict: { level: 'none' } },
    { state: 'silent', lateMinutes: expect.any(Number) },
  ])
  expect((await listOpenTriages()).items).toMatchObject([{ id, openQuestions: 1 }])
  expect((await listOpenQuestions(ANALYST)).items).toMatchObject([{ unit: { name: '西区' } }])

  const stored = await getReportFile(run.reports[0].id)
  await reply(id, west, { ...YES, hosts: ['web-1'] })
  expect(await open(id, west)).toEqual(FOUR)
  const triage = await loadCase(id)
  expect([triage.hosts, statuses(triage.units[1]), triage.closedAt > run.finishedAt]).toEqual([
    [],
    ['affected'],
    true,
  ])
  const view = await viewReport(id, triage, 'zh')
  expect(view.stored).toEqual({ url: run.reports[0].url, outdated: true })
  expect(JSON.stringify(view.model)).not.toContain('均不受影响')
  expect((await getReportFile(run.reports[0].id)).bytes).toEqual(stored.bytes)

  const mistaken = { ...NO, notes: '填错了单位' }
  await expect(correct(id, west, NO)).rejects.toMatchObject({ code: 'reason-needed' })
  await expect(correct(id, west, mistaken)).rejects.toMatchObject({ code: 'answer-contradicts-hosts' })
  await correct(id, west, { ...mistaken, hosts: ['web-1'] })
  expect([(await getRun(id)).verdict.level, (await listOpenTriages()).total]).toEqual(['none', 0])
  await setHosts(ANALYST, id, [host('unknown')], 0, { unitId: east })
  expect(await open(id, east)).toEqual(FOUR)

  const reopened = await openTriage(ID, { earlierRunId: id })
  expect((await getBoard(reopened.id)).units).toMatchObject(
    Array(2).fill({ state: 'silent', hosts: { total: 1 } }),
  )
  expect([await open(id, east), await open(reopened.id, east)]).toEqual([[], [ASSET]])
})

it('a unit is taken off only with a reason, and can come back', async () => {
  const id = await sent([east])
  await refused(
    send(`POST /runs/${id}/units/${east}/removal`, { ...api, json: { reason: ' ' } }),
    422,
    'invalid-input',
  )
  await expect(removeUnit(person('viewer'), id, east, { reason: 'x' })).rejects.toMatchObject({
    code: 'forbidden',
  })
  await removeUnit(ANALYST, id, east, { reason: '已撤销' })
  expect(await getBoard(id)).toMatchObject({ units: [], removed: [{ name: '东区', reason: '已撤销' }] })
  expect(await db().auditEvent.count({ where: { subjectId: id, action: 'unit.removed' } })).toBe(1)
  expect(await open(id, east)).toEqual([])
  await sendToUnits(ANALYST, id, { unitIds: [east], due: '2030-01-01' })
  expect(await open(id, east)).toEqual([ASSET])
})

it('a unit that has reported a risk cannot be taken off', async () => {
  const id = await sent()
  await reply(id, east, { finding: 'unknown' })
  await reply(id, east, YES, 'ask_compromise')
  await setHosts(ANALYST, id, [host('fixed')], 0, { unitId: west })
  for (const unit of [east, west]) {
    await expect(removeUnit(ANALYST, id, unit, { reason: 'x' })).rejects.toMatchObject({
      code: 'unit-has-findings',
    })
  }
  expect((await getRun(id)).verdict).toMatchObject({ status: 'affected', incident: true })
})

it('a reopened triage keeps each compromise until it is answered anew', async () => {
  const id = await sent([east])
  for (const unit of [null, east]) {
    await reply(id, unit, YES)
    await drive(id)
    await reply(id, unit, YES, 'ask_compromise')
  }
  const compromises = async (runId) => {
    const triage = await loadCase(runId)
    return [triage, ...triage.units].map(({ questions }) => questions[3].answer?.finding)
  }
  const denied = (await openTriage(ID, { earlierRunId: id })).id
  await reply(denied, null, NO)
  expect((await drive(denied)).verdict).toMatchObject({ status: 'under_investigation', incident: true })
  expect([await compromises(denied), await open(denied, east)]).toEqual([['yes', 'yes'], [ASSET]])
  expect(await open(denied)).toContain('ask_exposure')

  const again = (await openTriage(ID, { earlierRunId: denied })).id
  await reply(again, null, YES)
  const asked = (await drive(again)).questions.findLast(({ nodeId }) => nodeId === 'ask_compromise')
  expect([asked.state, await compromises(again)]).toEqual(['open', ['yes', 'yes']])
  await answerQuestion(ANALYST, asked.id, { ...NO, checked: '4月的日志' })
  expect(await compromises(again)).toEqual(['no', 'yes'])
})

it('a report that was stored before a change is not shown as current, though the run goes on', async () => {
  const { id } = await openTriage(ID)
  await reply(id, null, NO)
  const { questions } = await drive(id)
  const suggested = async () =>
    withCurrentSummary(questions.at(-1), await loadCase(id), { input: {} }, 'UTC').form.fields.find(
      ({ key }) => key === 'summary',
    ).suggestion
  const { url } = await storeReport(id, 'zh', `${id}:early`)
  const shown = async () => viewReport(id, await loadCase(id), 'zh')
  expect([(await shown()).url, await suggested()]).toEqual([url, expect.stringContaining('不受影响')])
  await correct(id, null, YES)
  expect([(await shown()).stored.url, await suggested()]).toEqual([
    url,
    expect.stringContaining('确认有资产受影响'),
  ])
})

it('a unit’s questions outlast a retry and “stop waiting”, but not a cancel', async () => {
  const id = await sent([east])
  await db().$transaction((tx) => endRun(tx, ANALYST, id, { status: 'failed' }))
  await retryRun(ANALYST, id)
  await closeQuestions(ANALYST, id)
  expect(await open(id, east)).toEqual([ASSET])
  await cancelRun(ANALYST, id)
  await expect(correct(id, east, YES)).rejects.toMatchObject({ code: 'run-ended' })
})

it('units get an editor’s question, with their own answers in its wording', async () => {
  const file = structuredClone(VULN_TRIAGE_WORKFLOW.definition)
  file.nodes.push({
    id: 'ask_backups',
    ...ASK,
    prompt: '{{ triage.id }}: {{ ask_asset_check.values.finding }}?',
  })
  file.edges.push({ from: 'investigate', to: 'ask_backups' }, { from: 'ask_backups', to: 'collect_results' })
  const { id } = await drive(await startFile(person('editor'), file, { text: ID }))
  await sendToUnits(ANALYST, id, { unitIds: [east], due: '2030-01-01' })
  await reply(id, east, { finding: 'unknown' })
  expect(await open(id, east)).toEqual([...FOUR, 'ask_backups'])
  expect((await standing(id, east)).at(-1).form.prompt.en).toBe(`${ID}: unknown?`)
})

describe('the organisation’s own answers', () => {
  it('are corrected through a door of their own, once, with the earlier one kept', async () => {
    const { id } = await finishWithNo((await openTriage(ID)).id)
    const [first, json] = [await idOf(id, null), { values: { ...YES, hosts: ['a'] } }]
    await refused(send(`POST /questions/${first}/answer`, { ...api, json }), 409, 'already-answered')
    await ok(`POST /questions/${first}/correction`, { ...api, json })
    const run = await ok(`POST /questions/${first}/correction`, { ...api, json })
    expect(run.questions.filter(({ nodeId }) => nodeId === ASSET)).toMatchObject([
      { values: NO, superseded: true },
      { values: YES, superseded: false },
    ])
    expect([run.status, run.verdict.status, await open(id)]).toEqual(['succeeded', 'affected', FOUR])
    await expect(correctAnswer(ANALYST, first, NO)).rejects.toMatchObject({ code: 'question-superseded' })
    await expect(correct(id, null, { decision: 'no_report' }, 'ask_report')).rejects.toMatchObject({
      code: 'not-a-finding',
    })
    await reply(id, null, { ...YES, hosts: ['a'] }, 'ask_remediation')
    await correct(id, null, NO, 'ask_remediation')
    expect(statuses(await loadCase(id))).toEqual(['affected'])
  })

  it('reopen what the engine skips by an answer that was corrected before it got there', async () => {
    const { id } = await openTriage(ID)
    await reply(id, null, NO)
    await correct(id, null, YES)
    await drive(id)
    expect((await open(id)).sort()).toEqual([...FOUR, 'ask_report'].sort())
  })

  it('spare the other questions after a late “no”, until a host puts it in doubt', async () => {
    const { id } = await openTriage(ID)
    await closeQuestion(ANALYST, await idOf(id, null))
    await drive(id)
    await correct(id, null, NO)
    expect([(await drive(id)).verdict.level, await open(id)]).toEqual(['none', ['ask_report']])
    await closeQuestions(ANALYST, id)
    await drive(id)
    const json = { hosts: [host('unknown')], version: 0 }
    await refused(send(`PUT /runs/${id}/hosts`, { ...api, json }), 409, 'run-ended')
    await ok(`PUT /runs/${id}/hosts?late=true`, { ...api, json })
    expect(await open(id)).toEqual(FOUR)
  })
})

it('the host sheet has every part’s rows, and each goes back to its own table', async () => {
  const id = await sent()
  for (const unit of [null, east]) await reply(id, unit, { ...YES, hosts: ['web-1'] })
  const [{ rows }] = await readSheets((await exportHostSheet(id, 'zh')).bytes)
  rows[3][rows[1].indexOf('状态')] = '已修复'
  rows.push(['', '西区', 'db-1'], ['', '北区', 'db-2'])
  const result = await importHostSheet(ANALYST, id, { fileName: 'x', bytes: workbook({ 主机: { rows } }) })
  expect(result).toMatchObject({
    updated: 1,
    added: 1,
    unchanged: 1,
    problems: [{ en: expect.stringContaining('北区') }],
  })
  const triage = await loadCase(id)
  expect([triage, ...triage.units].map(statuses)).toEqual([['affected'], ['fixed'], ['unknown']])
})
