import { readFileSync } from 'node:fs'
import { beforeAll, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { startFile } from '@/lib/engine/runs/start-run'
import { db } from '@/lib/platform/db/client'
import { getRun } from '@/lib/report/runs/get-run'
import { VULN_TRIAGE_WORKFLOW } from '@/lib/triage/cases/built-in'
import { loadCase } from '@/lib/triage/cases/load-case'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { getBoard } from '@/lib/triage/units/board'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { formWith, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { fillReply } from '@/test/forms'
import { ANALYST, drive, openTriage, person } from '@/test/runs'
import { returnForm, tell } from '@/test/story'
import { readSheets, workbook } from '@/test/workbooks'
import { exportUnitForm } from './export-forms'
import { importUnitForm } from './import-form'

useDatabase()
setUpApi()

const ID = 'CVE-2024-90001'
const FOUR = ['ask_exposure', 'ask_attack_traces', 'ask_compromise', 'ask_remediation']
let [east, west] = []

beforeAll(async () => {
  await installBuiltIns()
  await addUnits(ANALYST, { text: '东区\n西区' })
  ;[east, west] = (await listUnits()).map(({ id }) => id)
})

async function sent(run?) {
  const { id } = run ?? (await openTriage(ID))
  await sendToUnits(ANALYST, id, { unitIds: [east, west], due: '2020-01-01' })
  const { bytes } = await exportUnitForm(id, east, 'zh')
  const fill = (reply, rest = {}) => fillReply(bytes, { flaws: { [ID]: reply }, ...rest })
  const take = async (file, options?) =>
    importUnitForm(ANALYST, id, east, { fileName: 'form.xlsx', bytes: await file }, options)
  const unit = async () => (await loadCase(id)).units[0]
  const findings = async () => (await unit()).questions.map(({ answer }) => answer?.finding)
  const open = async () =>
    (await getRun(id)).questions
      .filter((each) => each.unitId === east && each.state === 'open')
      .map(({ nodeId }) => nodeId)
  return { id, bytes, fill, take, unit, findings, open }
}

it('a form is taken once, and a later one erases nothing', async () => {
  const { id, bytes, fill, take, unit, findings, open } = await sent()
  expect(await take(bytes)).toMatchObject({ answered: 0, blank: 5 })
  const hosts = [{ host: 'web-1', version: '2.10', status: '受影响' }, { host: 'web-2' }]
  const reply = { affected: '是', notes: '=1+1', exposure: '否', hosts }
  expect(await take(fill(reply))).toEqual({ answered: 2, corrected: 0, unchanged: 0, blank: 3 })
  expect((await unit()).hosts).toMatchObject([{ version: '2.10', status: 'affected' }, { status: 'unknown' }])
  expect([(await unit()).questions[0].answer.notes, await open()]).toEqual(['=1+1', FOUR.slice(1)])
  await tell(id, east, 'exposure', { finding: 'no', notes: '电话核实' })
  expect(await take(fill(reply))).toMatchObject({ answered: 0, corrected: 0 })
  expect(await take(fill({ ...reply, exposure: '', compromise: 'Yes' }))).toMatchObject({
    answered: 1,
    corrected: 0,
  })
  expect(await findings()).toEqual(['yes', 'no', undefined, 'yes', undefined])
})

it('a form corrects an address in its row, as an answer does, and keeps a namesake apart', async () => {
  const { id, fill, take } = await sent()
  const list = (...hosts) => take(fill({ affected: '是', hosts }))
  const row = (host, last, status = '受影响') => ({ host, ip: `192.0.2.${last}`, status })
  const table = async (unit) =>
    (await loadCase(id)).units[unit].hosts.map(({ host, ip, status }) => `${host} ${ip.slice(8)} ${status}`)
  await list(row('web', 1), row('db', 2))
  await list(row('web', 11), row('db', 2))
  expect(await table(0)).toEqual(['web 11 affected', 'db 2 affected'])
  await list(row('web', 11), row('db', 3, '已修复'))
  await list(row('web', 4))
  expect(await table(0)).toEqual(['web 11 affected', 'db 2 affected', 'db 3 fixed', 'web 4 affected'])

  const pasted = (last) => ({ finding: 'yes', hosts: `host,ip\nweb,192.0.2.${last}` })
  await tell(id, west, 'asset', pasted(1))
  await tell(id, west, 'asset', pasted(11))
  await tell(id, west, 'remediation', pasted(1))
  expect(await table(1)).toEqual(['web 11 fixed'])
})

it('a compromise that is reported beside a “no” stays, also when a later form leaves it blank', async () => {
  const { id, fill, take, open } = await sent()
  await take(fill({ affected: '否', compromise: '是' }))
  expect((await getBoard(id)).units[0].verdict).toMatchObject({
    status: 'under_investigation',
    incident: true,
  })
  expect(await open()).toEqual(FOUR.filter((nodeId) => nodeId !== 'ask_compromise'))
  await take(fill({ remediation: '否' }))
  expect((await getRun(id)).verdict.incident).toBe(true)
})

it('a form is refused whole, with every fault and its cell, or if it is another’s', async () => {
  const [{ id, fill }, other] = [await sent(), await sent()]
  const form = await fill({
    affected: '是',
    exposure: '大概',
    traces: '否',
    hosts: [{ host: 'web-1', version: 2.1, status: '还行' }],
  })
  const post = (run, unit, bytes = form) =>
    send(`POST /runs/${run}/units/${unit}/form`, { body: formWith(bytes, 'f.xlsx') })
  const cells = async (bytes) =>
    (await refused(post(id, east, await bytes), 422, 'invalid-form')).faults.map(({ cell }) => cell)
  expect(await cells(form)).toEqual(['涉及主机!G4', '涉及主机!H4', '深入核查!C4', '深入核查!D5'])
  expect(await cells(fill({ affected: '否', hosts: [{ host: 'web-1' }] }))).toEqual(['反馈表!F6'])
  expect(await cells(fill({ mitigated: { notes: '见附件' } }))).toEqual(['深入核查!F8'])
  await refused(post(id, west), 422, 'form-of-another-unit')
  await refused(post(other.id, east), 422, 'form-of-another-triage')
  await refused(post(id, east, 'host,status'), 422, 'not-a-form')
  expect((await getBoard(id)).units[0].state).toBe('silent')
})

it('a form replaces neither a later answer nor its own later copy, unless the analyst says why', async () => {
  const { id, fill, take, findings } = await sent()
  const [first, second] = [await fill({ affected: '不确定' }), await fill({ affected: '否' })]
  await take(first)
  await take(second)
  await expect(take(first)).rejects.toMatchObject({ code: 'form-outdated' })
  await tell(id, east, 'asset', { finding: 'unknown' })
  const third = await fill({ affected: '否', notes: '已再次核对' })
  await expect(take(third)).rejects.toMatchObject({
    code: 'form-outdated',
    message: expect.stringContaining('Zhang'),
  })
  expect((await findings())[0]).toBe('unknown')
  await take(third, { reason: '以盖章的反馈表为准' })
  expect((await findings())[0]).toBe('no')
})

it('an editor’s question gets rows with its own choices, in each unit’s own wording', async () => {
  const file = structuredClone(VULN_TRIAGE_WORKFLOW.definition)
  const fields = [
    { key: 'finding', type: 'finding' },
    { key: 'medium', type: 'choice', options: ['Tape, off site', 'Disk'] },
    { key: 'day', type: 'date' },
  ]
  file.nodes.push({ id: 'backups', type: 'ask', prompt: 'Backups of {{ triage.id }}?', fields })
  file.edges.push({ from: 'investigate', to: 'backups' }, { from: 'backups', to: 'collect_results' })
  const { id, fill, take } = await sent(await drive(await startFile(person('editor'), file, { text: ID })))
  function edit([, , { rows }]) {
    expect(rows[8][1]).toBe(`(6) Backups of ${ID}?`)
    for (const [at, text] of ['有', 'Tape, off site', '2026年4月3日'].entries()) rows[8 + at][2] = text
  }
  await take(fill({ affected: '是' }, { edit }))
  expect((await getRun(id)).questions.find(({ nodeId }) => nodeId === 'backups').values).toEqual({
    finding: 'yes',
    medium: 'Tape, off site',
    day: '2026-04-03',
  })
})

describe('a form that release 0.1.0 sent out', () => {
  async function fillOld(id, answers, hostRows = []) {
    const [questions, hosts] = await readSheets(readFileSync('test/fixtures/releases/0.1.0/form.xlsx'))
    questions.rows[0][3] = `paicha-form/${id}/${east}`
    for (const [key, value] of Object.entries(answers))
      questions.rows.find((cells) => cells[3] === key)[1] = value
    return workbook({ 问题: questions, 主机: { rows: [...hosts.rows, ...hostRows] } })
  }

  it('is read as before', async () => {
    const { id, take, unit, findings } = await sent()
    const answers = {
      'ask_asset_check/finding': '是',
      'ask_compromise/finding': '是',
      'ask_compromise/hosts': 'web-1',
    }
    const form = await fillOld(id, answers, [['web-1', '192.0.2.1', '', '2.10', '受影响', '是']])
    expect(await take(form)).toEqual({ answered: 2, corrected: 0, unchanged: 0, blank: 3 })
    expect(await findings()).toEqual(['yes', undefined, undefined, 'yes', undefined])
    expect((await unit()).hosts).toMatchObject([{ ip: '192.0.2.1', version: '2.10', exposure: 'yes' }])
    const stray = fillOld(id, { [`paicha-form/${id}/${east}`]: '是' })
    await expect(take(stray)).rejects.toMatchObject({ details: { faults: [{ cell: '问题!B1' }] } })
  })

  it('does not replace what a newer form has said', async () => {
    const { id, take, findings } = await sent()
    await returnForm(id, east, { asset: { finding: 'unknown' } })
    const old = take(fillOld(id, { 'ask_asset_check/finding': '否' }))
    await expect(old).rejects.toMatchObject({ code: 'form-outdated' })
    expect((await findings())[0]).toBe('unknown')
  })

  it('undoes no later correction, if that release took it already', async () => {
    const { id, take, findings } = await sent()
    await tell(id, east, 'asset', { finding: 'unknown' })
    const formJson = JSON.stringify({ ask_asset_check: { finding: 'no' } })
    await db().triageUnit.updateMany({ where: { runId: id, unitId: east }, data: { formJson } })
    expect(await take(fillOld(id, { 'ask_asset_check/finding': '否' }))).toMatchObject({ unchanged: 1 })
    expect((await findings())[0]).toBe('unknown')
  })
})
