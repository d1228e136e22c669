import { beforeAll, expect, it } from 'vitest'
import { REPORT_TOOL } from '@/lib/assistant/tools/report-tool'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { db } from '@/lib/platform/db/client'
import { issueEdition } from '@/lib/report/editions/issue'
import { editionFile } from '@/lib/report/editions/view'
import { getRun } from '@/lib/report/runs/get-run'
import { loadCase } from '@/lib/triage/cases/load-case'
import { addNotice } from '@/lib/triage/notices/notices'
import { startNotice } from '@/lib/triage/notices/start-notice'
import { BLANK_HOST } from '@/lib/triage/rules/hosts/host-table'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { findMissedHosts } from '@/lib/triage/rules/verdict/conflicts'
import { correctAnswer } from '@/lib/triage/runs/correct-answer'
import { useDatabase } from '@/test/database'
import { asFromEarlierRelease, storeHosts } from '@/test/earlier-rules'
import { editionIn, seen } from '@/test/editions'
import { publishFlaw, uploadAssets } from '@/test/evidence'
import { ANALYST, answerAll, drive, openTriage, questionId } from '@/test/runs'
import { dismissFlag, listFlags, startFromFlag } from './flags'
import { sweep } from './sweep'

useDatabase()
beforeAll(() => installBuiltIns())

const NIL = {
  ask_asset_check: { finding: 'no' },
  ask_report: { decision: 'report', scope: 'All hosts', summary: 'Nothing runs it.' },
}
const TYPED = { ...BLANK_HOST, host: 'web', product: 'gatekeeper', version: '2.4.0', status: 'not_affected' }

let count = 0
async function newFlaw(options = {}) {
  const id = `CVE-2099-${1000 + count++}`
  await publishFlaw(id, options)
  return id
}

async function finish(id, input = {}) {
  return (await answerAll((await openTriage(id, input)).id, NIL)).id
}

async function flagOn(runId) {
  await sweep()
  const [flag] = await listFlags({ runId })
  return flag && { ...flag, text: flag.lines.map(({ en }) => en).join(' ') }
}

it('says nothing of a triage that the new rules leave as it was', async () => {
  const inventoryId = await uploadAssets(['safe,gatekeeper,2.10.0,,'])
  const runId = await finish(await newFlaw(), { inventoryId })
  await asFromEarlierRelease(runId)
  expect(await flagOn(runId)).toBeUndefined()
  expect((await getRun(runId)).reports).toMatchObject([{ outdated: false }])
  expect((await loadCase(runId)).report.summary).toBe(NIL.ask_report.summary)
})

it('does not take a correction for new rules, now or at the next release', async () => {
  const runId = await finish(await newFlaw())
  await correctAnswer(ANALYST, await questionId(runId, 'ask_asset_check'), { finding: 'yes' })
  expect(await flagOn(runId)).toBeUndefined()
  await db().triage.update({ where: { runId }, data: { changedUnder: 'earlier' } })
  await db().setting.delete({ where: { key: 'watch-swept' } })
  expect(await flagOn(runId)).toBeUndefined()
})

it('flags an all-clear that the rules overturn, outdates its report, and leaves its edition alone', async () => {
  const runId = await finish(await newFlaw())
  const editionId = await editionIn('approved', runId)
  await issueEdition(ANALYST, editionId, await seen(editionId, { serial: 1 }))
  const issued = await editionFile(editionId)
  await storeHosts(runId, () => [TYPED])
  await asFromEarlierRelease(runId)

  const flag = await flagOn(runId)
  expect(flag.text).toMatch(
    /the verdict is “affected, risk provisionally high”; “not affected, risk none” is on record/,
  )
  expect((await getRun(runId)).reports).toMatchObject([{ outdated: true }])
  expect((await loadCase(runId)).report).toMatchObject({ scope: 'All hosts', summary: null })
  expect(await editionFile(editionId)).toEqual(issued)
  expect((await REPORT_TOOL.run({ runId }, { actor: ANALYST })).changedSince[0]).toContain('from “none”')

  await dismissFlag(ANALYST, flag.id)
  await newFlaw()
  expect(await flagOn(runId)).toBeUndefined()
})

it('flags an old triage behind 200 newer ones of the same flaw, with no import since the last sweep', async () => {
  const id = await newFlaw()
  const runId = await finish(id)
  const long = new Date('2026-01-01')
  await db().run.update({ where: { id: runId }, data: { finishedAt: long } })
  const { id: _, ...run } = await db().run.findUniqueOrThrow({ where: { id: runId } })
  const { serial, ...triage } = await db().triage.update({ where: { runId }, data: { changedAt: long } })
  const newer = await db().run.createManyAndReturn({ data: Array(201).fill(run) })
  await db().triage.createMany({ data: newer.map((each) => ({ ...triage, runId: each.id })) })
  await storeHosts(runId, () => [TYPED])
  expect(await flagOn(runId)).toBeUndefined()
  await asFromEarlierRelease(runId)
  expect((await flagOn(runId)).text).toContain('“not affected, risk none” is on record')
  await db().run.deleteMany({ where: { id: { in: newer.map((each) => each.id) } } })
})

/** As a matcher that cleared one host in the range and lost another would have left the table. */
async function misMatched(product) {
  const inventoryId = await uploadAssets([`cleared,${product},2.4.0,,`, `lost,${product},2.5.0,,`])
  const { id } = await openTriage(await newFlaw({ product }), { inventoryId })
  const status = 'not_affected'
  await storeHosts(id, ([row]) => [{ ...row, status, match: { ...row.match, status } }])
  return { id, inventoryId }
}

it('flags hosts that earlier matching cleared or lost, and reopens the triage with them', async () => {
  const { id } = await misMatched('alphagate')
  await answerAll(id, NIL)
  await asFromEarlierRelease(id)
  const flag = await flagOn(id)
  expect(flag).toMatchObject({ open: false, text: expect.stringContaining('Newly found affected: 2 hosts.') })
  expect((await getRun(id)).warnings).toContainEqual(expect.objectContaining({ code: 'flagged' }))
  expect((await REPORT_TOOL.run({ runId: id }, { actor: ANALYST })).newsToPassOn).toContain(
    'Newly found affected: 2 hosts.',
  )
  const reopened = await drive(await startFromFlag(ANALYST, flag.id))
  expect((await loadCase(reopened.id)).hosts).toMatchObject([{ status: 'affected' }, { status: 'affected' }])
  expect(assess(await loadCase(reopened.id)).conflicts).toEqual([])
  expect(await flagOn(id)).toBeUndefined()
})

it('withdraws an all-clear that rests on earlier matching, also when its flag is dismissed', async () => {
  const { id } = await misMatched('deltagate')
  await answerAll(id, NIL)
  await asFromEarlierRelease(id)
  expect((await getRun(id)).verdict.status).toBe('not_affected')
  await dismissFlag(ANALYST, (await flagOn(id)).id)
  await newFlaw()
  expect(await flagOn(id)).toBeUndefined()
  const run = await getRun(id)
  expect(run).toMatchObject({ verdict: { status: 'under_investigation' }, reports: [{ outdated: true }] })
  expect(JSON.stringify(run.warnings)).toMatch(/lost, cleared may be affected/)
  const row = { ...BLANK_HOST, product: 'deltagate', status: 'not_affected' }
  const listMissed = async (hosts) =>
    findMissedHosts({ ...(await loadCase(id)), hosts }).map(({ host }) => host)
  expect(await listMissed([{ ...row, host: 'lost' }])).toEqual(['lost', 'cleared'])
  expect(await listMissed([{ ...row, host: 'lost', justification: 'Not loaded' }])).toEqual(['cleared'])
  expect(await listMissed([{ ...row, host: 'cleared', status: 'fixed' }])).toEqual(['lost'])
})

it('flags a cleared host whose inventory has been deleted', async () => {
  const { id, inventoryId } = await misMatched('betagate')
  await answerAll(id, NIL)
  await db().inventory.delete({ where: { id: inventoryId } })
  await asFromEarlierRelease(id)
  expect((await flagOn(id)).text).toContain('Newly found affected: 1 host.')
})

it('flags a triage that is still open, and matches it again in place', async () => {
  const { id } = await misMatched('gammagate')
  await asFromEarlierRelease(id)
  const flag = await flagOn(id)
  expect(flag.open).toBe(true)
  expect(await startFromFlag(ANALYST, flag.id)).toBe(id)
  expect([(await getRun(id)).verdict.status, await flagOn(id)]).toEqual(['affected', undefined])
})

it('flags a host that was cleared by one range of a notice that has two', async () => {
  const id = `CVE-2099-${1000 + count++}`
  const text = `关于星桥网关命令执行漏洞（${id}）的通报\n影响产品：星桥网关\n影响版本：\n3.0.0 <= 星桥网关 < 3.2.5\n4.0.0 <= 星桥网关 < 4.1.0`
  const {
    id: noticeId,
    proposal,
    ...read
  } = await addNotice(ANALYST, { fileName: null, bytes: Buffer.from(text) })
  const inventoryIds = [await uploadAssets(['gate,星桥网关,4.0.3,,'])]
  const { runIds } = await startNotice(ANALYST, noticeId, { ...proposal, inventoryIds })
  const runId = (await drive(runIds[0])).id
  const [versions] = proposal.flaws[0].versions.split('\n')
  read.reading.passages = undefined
  await db().notice.update({ where: { id: noticeId }, data: { readingJson: JSON.stringify(read) } })
  const facts = { ...(await loadCase(runId)).facts, versions, unaffected: undefined, unread: undefined }
  await db().triage.update({ where: { runId }, data: { factsJson: JSON.stringify(facts) } })
  await storeHosts(runId, ([row]) => [
    { ...row, status: 'not_affected', match: { ...row.match, status: 'not_affected' } },
  ])
  await answerAll(runId, NIL)
  await asFromEarlierRelease(runId)

  const reopened = await drive(await startFromFlag(ANALYST, (await flagOn(runId)).id))
  expect((await loadCase(reopened.id)).hosts).toMatchObject([{ host: 'gate', status: 'unknown' }])
})
