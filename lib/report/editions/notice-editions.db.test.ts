import { readdirSync, readFileSync } from 'node:fs'
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { answerQuestion } from '@/lib/engine/runs/answers'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { deleteInventory, importInventory } from '@/lib/evidence/inventory/inventories'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { blockText } from '@/lib/report/document/model'
import { getRun } from '@/lib/report/runs/get-run'
import { compareInventories } from '@/lib/triage/cases/compare'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { correctNotice } from '@/lib/triage/notices/correct-notice'
import { matchNewerInventories } from '@/lib/triage/notices/newer-inventories'
import { addNotice, getNotice } from '@/lib/triage/notices/notices'
import { startNotice } from '@/lib/triage/notices/start-notice'
import { correctAnswer } from '@/lib/triage/runs/correct-answer'
import { removeOldRuns, setRetention } from '@/lib/triage/runs/retention'
import { setLetterhead } from '@/lib/triage/settings'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { useDatabase } from '@/test/database'
import { APPROVER, editionIn, seen } from '@/test/editions'
import { noticeLines, THREE_FLAWS } from '@/test/notices'
import { ANALYST, answer, answerAll, drive, openTriage, person, questionId } from '@/test/runs'
import { confirmNotice } from '@/test/sent-notice'
import { LETTERHEAD } from '@/test/triage-cases'
import { prepareEdition, prepareNoticeEdition, writeEdition } from './draft'
import { getInbox } from './inbox'
import { issueEdition } from './issue'
import { listEditions, listIssuedEditions } from './list'
import { decideEdition, submitEdition } from './review'
import { editionFile, viewEdition } from './view'

useDatabase()
beforeAll(async () => {
  await installBuiltIns()
  await setLetterhead(COMMAND_LINE, LETTERHEAD)
})

const [YES, NO] = [{ finding: 'yes' }, { finding: 'no' }]
const refusal = (code) => expect.objectContaining({ code })
const textOf = ({ model }) => model.body.map(blockText).join('\n')
const states = async (filter) =>
  (await listEditions(filter)).items.map(({ kind, state }) => `${kind} ${state}`)

/** A notice of three flaws, of which the first `cleared` are ruled out. */
async function openNotice(cleared = 3) {
  const bytes = Buffer.from(noticeLines({ flaws: THREE_FLAWS }).join('\n'))
  const { id, proposal } = await addNotice(ANALYST, { fileName: '通知.txt', bytes })
  const { runIds } = await startNotice(ANALYST, id, proposal)
  for (const runId of runIds) await drive(runId)
  for (const runId of runIds.slice(0, cleared)) await answerAll(runId, { ask_asset_check: NO })
  return { noticeId: id, runIds }
}

async function approve(id) {
  await submitEdition(ANALYST, id, await seen(id))
  await decideEdition(APPROVER, id, await seen(id, { approve: true }))
  return id
}

async function issue(id, rest = {}) {
  await issueEdition(
    ANALYST,
    id,
    await seen(id, { serial: (await viewEdition(id)).suggestedSerial, ...rest }),
  )
  return viewEdition(id)
}

it('issues one nil report on all flaws with nothing typed, which ends their triages and keeps them', async () => {
  const { noticeId, runIds } = await openNotice()
  const unreported = async () => (await getInbox(ANALYST)).unreported.map((each) => each.noticeId)
  await openNotice(2)
  expect(await unreported()).toEqual([noticeId])
  const ids = await Promise.all([
    prepareNoticeEdition(ANALYST, noticeId),
    ...runIds.map((runId) => prepareEdition(ANALYST, runId)),
  ])
  expect([new Set(ids).size, await unreported()]).toEqual([1, []])
  const issued = await issue(await approve(ids[0]), { endTriages: true })
  expect(issued).toMatchObject({ noticeId, kind: 'final', state: 'issued', outdated: false })
  expect(issued.vulnerabilityIds).toHaveLength(3)
  expect(JSON.stringify(issued.model)).not.toMatch(/草稿|××/)
  expect((await listIssuedEditions([noticeId, 'other'])).get(noticeId)).toMatchObject([
    { number: issued.model.number },
  ])

  for (const runId of runIds) expect((await drive(runId)).status).toBe('succeeded')
  expect(await states({ runId: runIds[2] })).toEqual(['final issued'])
  expect((await viewEdition(ids[0])).outdated).toBe(false)

  const other = await answerAll((await openTriage('CVE-2026-40887')).id, {
    ask_asset_check: NO,
    ask_report: { decision: 'no_report' },
  })
  await db().run.updateMany({ where: { status: 'succeeded' }, data: { finishedAt: new Date(0) } })
  await setRetention(COMMAND_LINE, { days: 1, triages: true })
  await removeOldRuns()
  expect(await db().run.count({ where: { id: { in: runIds } } })).toBe(3)
  expect(await db().run.count({ where: { id: other.id } })).toBe(0)
})

it('drafts one follow-up when any flaws change, says what changed in each, and brings it to the inbox', async () => {
  const { noticeId, runIds } = await openNotice(1)
  const first = await issue(await editionIn('approved', runIds[0]))
  const { bytes } = await editionFile(first.id)
  await Promise.all([answer(runIds[1], 'ask_asset_check', YES), answer(runIds[2], 'ask_asset_check', NO)])
  expect(await states({ noticeId })).toEqual(['follow_up draft', 'initial issued'])
  for (const runId of runIds) await drive(runId)
  expect((await viewEdition(first.id)).outdated).toBe(true)

  const id = await prepareNoticeEdition(ANALYST, noticeId)
  const drafts = async (actor) => (await getInbox(actor)).drafts.filter((each) => each.id === id)
  expect([(await drafts(APPROVER)).length, (await drafts(person('viewer'))).length]).toEqual([1, 0])
  const changes = textOf(await viewEdition(id))
    .split('\n')
    .find((line) => line.includes(first.model.number))
  expect(changes).toMatch(/泛微.*有无资产受影响由“尚未核实”变为“是”.*用友NC.*风险等级由“暂定高”变为“无”/)
  expect(changes).not.toContain('CVE-2026-40887')

  await editionIn('review', runIds[1])
  expect(await drafts(ANALYST)).toEqual([])
  await decideEdition(APPROVER, id, await seen(id, { approve: false, comment: '写明时限' }))
  expect(await drafts(ANALYST)).toMatchObject([{ returned: { by: 'Li', comment: '写明时限' } }])
  expect(await drafts(APPROVER)).toEqual([])
  expect(Buffer.compare((await editionFile(first.id)).bytes, bytes)).toBe(0)
})

it.each([
  [
    'is answered otherwise',
    async (runId) => correctAnswer(ANALYST, await questionId(runId, 'ask_asset_check'), YES),
  ],
  ['is cancelled', (runId) => cancelRun(ANALYST, runId)],
])('does not issue an all-clear once the last flaw %s', async (_, change) => {
  const { noticeId, runIds } = await openNotice()
  const id = await approve(await prepareNoticeEdition(ANALYST, noticeId))
  await change(runIds[2])
  expect((await viewEdition(id)).outdated).toBe(true)
  await expect(issue(id)).rejects.toMatchObject({
    code: 'report-outdated',
    message: expect.stringContaining('用友NC'),
  })
})

describe('an inventory that comes later', () => {
  async function upload(row) {
    const bytes = Buffer.from(`host,product,version\n${row}`)
    const { id } = await importInventory(ANALYST, { name: '五月台账', fileName: 'a.csv', bytes })
    onTestFinished(() => deleteInventory(ANALYST, id))
    return id
  }
  async function clear(runIds) {
    for (const runId of runIds) await drive(runId)
    for (const runId of runIds) await answerAll(runId, { ask_asset_check: NO })
  }
  const unmatched = { code: 'inventory-unmatched', message: expect.stringContaining('五月台账') }

  it.each(['1.0', ''])('stops an approved all-clear when it has the version “%s”', async (version) => {
    const { id: noticeId, runIds } = await confirmNotice()
    await clear(runIds)
    const id = await editionIn('approved', runIds[0])
    await upload(`wiki-1,Cobalt Wiki,${version}`)
    await expect(issue(id)).rejects.toMatchObject(unmatched)
    await matchNewerInventories(ANALYST, noticeId)
    await expect(issue(id)).rejects.toEqual(refusal('report-outdated'))
  })

  it('counts although it came before the runs got going', async () => {
    const { id, runIds } = await confirmNotice({ driven: false })
    await upload('wiki-1,Cobalt Wiki,1.0')
    await clear(runIds)
    await expect(approve(await prepareNoticeEdition(ANALYST, id))).rejects.toMatchObject(unmatched)
  })

  it('holds nothing up if it puts no host at risk', async () => {
    const { runIds } = await confirmNotice()
    await clear(runIds)
    await upload('wiki-1,Cobalt Wiki,2.1')
    const text = textOf(await issue(await editionIn('approved', runIds[0])))
    expect(text).toContain('据核查人员答复')
    expect(text).not.toContain('台账')
  })

  it('can be matched into a finished triage that has no notice', async () => {
    const { id } = await answerAll((await openTriage('CVE-2026-40887')).id, {
      ask_asset_check: NO,
      ask_report: { decision: 'no_report' },
    })
    const inventoryId = await upload('shop-1,Vendure,3.5.6')
    await expect(editionIn('review', id)).rejects.toMatchObject(unmatched)
    await compareInventories(ANALYST, id, [inventoryId], { late: true })
    expect((await getRun(id)).verdict.status).toBe('affected')
  })
})

it('credits the notice with its versions only while they are as it gave them', async () => {
  const bytes = Buffer.from('关于星桥网关命令执行漏洞的通报\n影响产品：星桥网关\n影响版本：星桥网关 < 2.4.1')
  async function start(change = {}) {
    const { id, proposal } = await addNotice(ANALYST, { fileName: '通知.txt', bytes })
    const flaws = [{ ...proposal.flaws[0], ...change }]
    await drive((await startNotice(ANALYST, id, { ...proposal, flaws })).runIds[0])
    return id
  }
  const credit = async (id) =>
    /据(.*?)，该漏洞涉及/.exec(
      textOf(await viewEdition(await prepareNoticeEdition(ANALYST, id)))
        .split('。')
        .findLast((each) => each.includes('该漏洞涉及')),
    )[1]
  const id = await start()
  const [{ flaw }] = (await getNotice(id)).items
  await correctNotice(ANALYST, id, { flaws: [{ ...flaw, fix: '升级' }] })
  expect(await credit(id)).toBe('通知')
  await correctNotice(ANALYST, id, { flaws: [{ ...flaw, versions: '星桥网关 < 2.5.0' }] })
  expect(await credit(id)).toBe('分析人员掌握的情况')
  expect(await credit(await start({ versions: '星桥网关 < 2.5.0' }))).toBe('分析人员掌握的情况')
})

it('issues with a silent unit, which the completeness notice names, whatever is left out', async () => {
  const { runIds } = await openNotice()
  await addUnits(ANALYST, { text: '东区分局' })
  const units = await listUnits()
  await sendToUnits(ANALYST, runIds[1], { unitIds: [units[0].id], due: '2099-01-01' })
  const wording = { omit: ['basics', 'work'], secrecy: 'confidential', copyNumber: 3, urgency: 'urgent' }
  await expect(editionIn('review', runIds[0], { ...wording, omit: ['completeness'] })).rejects.toEqual(
    refusal('invalid-input'),
  )
  const issued = await issue(await editionIn('approved', runIds[0], wording))
  expect(textOf(issued)).toMatch(/报告完整性提示\n.*东区分局/)

  // A follow-up must not lose its classification.
  const next = await viewEdition(await prepareEdition(ANALYST, runIds[0]))
  expect(next.wording).toMatchObject({ ...wording, nextSteps: null })
})

it('never issues a conflict in any flaw', async () => {
  const { runIds } = await openNotice(2)
  await answerAll(runIds[2], { ask_asset_check: { finding: 'unknown' }, ask_exposure: YES })
  const id = await editionIn('approved', runIds[0])
  await correctAnswer(ANALYST, await questionId(runIds[2], 'ask_asset_check'), NO)
  await expect(issue(id)).rejects.toThrow(/conflict.*用友NC/)
  await expect(editionIn('approved', runIds[0]).then(issue)).rejects.toThrow(/conflict|gates/)
})

it('starts from what a program answered on one last question, and leaves the others open to it', async () => {
  const { noticeId, runIds } = await openNotice()
  const values = { decision: 'report', scope: '全部生产系统', recipient: '示例省网信办' }
  await answerQuestion(person('analyst', 'Wang'), await questionId(runIds[1], 'ask_report'), values)
  const issued = await issue(await approve(await prepareNoticeEdition(ANALYST, noticeId)))
  expect(issued.authorKeys).toContain('Wang')
  expect([issued.model.recipient, textOf(issued)]).toEqual([
    '示例省网信办：',
    expect.stringContaining('全部生产系统'),
  ])
  expect((await answerAll(runIds[0], { ask_report: values })).status).toBe('succeeded')
  expect((await getRun(runIds[2])).status).toBe('waiting')
})

it('finds an edition by any flaw, product or notice, and by any part of its number', async () => {
  const id = await approve(await prepareNoticeEdition(ANALYST, (await openNotice()).noticeId))
  const { model } = await issue(id, { serial: 731 })
  const year = /\d{4}/.exec(model.number)[0]
  const finds = async (search) => (await listEditions({ search })).items.some((each) => each.id === id)
  const hits = [
    'vendure',
    'E-COLOGY',
    '用友 反序列化',
    'cve-2026-40887',
    '示网办',
    '示数',
    model.number,
    `示数[${year}]731号`,
  ]
  for (const search of [...hits, `示数（${year}）`, '731', '731号', '示数731'])
    expect(await finds(search), search).toBe(true)
  for (const search of ['tomcat', '%', '别字〔2026〕731号', '示数〔1999〕731号', '示数732'])
    expect(await finds(search), search).toBe(false)
})

describe('editions that release 0.1.0 made for each flaw', () => {
  const folder = readdirSync('prisma/migrations').find((name) => name.endsWith('_notice_editions'))
  const sql = readFileSync(`prisma/migrations/${folder}/migration.sql`, 'utf8')

  it('join their notice unchanged, can be finished, and are what its next edition follows', async () => {
    const { noticeId, runIds } = await openNotice(1)
    // With the link out of the way, they are made as they were then.
    const flaws = await db().noticeFlaw.findMany({ where: { noticeId } })
    await db().noticeFlaw.deleteMany({ where: { noticeId } })
    const first = await issue(await editionIn('approved', runIds[0], { recipient: '甲' }))
    const second = await editionIn('draft', runIds[1])
    await db().noticeFlaw.createMany({ data: flaws })
    await db().edition.update({ where: { id: second }, data: { keywords: '' } })
    const { bytes } = await editionFile(first.id)
    await db().$executeRawUnsafe(sql.slice(sql.indexOf('DO $$')))

    expect(await states({ noticeId })).toEqual(['initial draft', 'final issued'])
    expect(await states({ noticeId, search: 'e-cology' })).toEqual(['initial draft'])
    expect(await states({ runId: runIds[2] })).toEqual([])
    expect(await viewEdition(first.id)).toEqual({ ...first, noticeId })
    expect(Buffer.compare((await editionFile(first.id)).bytes, bytes)).toBe(0)
    expect(await prepareEdition(ANALYST, runIds[1])).toBe(second)
    const finished = await issue(await approve(second))
    expect(finished.vulnerabilityIds).toHaveLength(1)

    await answerAll(runIds[1], { ask_asset_check: NO })
    const next = await viewEdition(await prepareNoticeEdition(ANALYST, noticeId))
    expect(next).toMatchObject({ kind: 'follow_up', sequence: 3 })
    const changes = textOf(next)
      .split('\n')
      .find((line) => line.includes(`${first.model.number}、${finished.model.number}`))
    expect(changes).toMatch(/泛微.*变为“无”.*用友NC.*首次报告/)
    await expect(
      writeEdition(ANALYST, next.id, await seen(next.id, { kind: 'initial', language: 'zh' })),
    ).rejects.toEqual(refusal('not-the-first'))
  })
})
