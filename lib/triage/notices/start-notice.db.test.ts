import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { db } from '@/lib/platform/db/client'
import { composeNoticeReport } from '@/lib/report/combined/report'
import { blockText } from '@/lib/report/document/model'
import { useDatabase } from '@/test/database'
import { noticeLines, THREE_FLAWS } from '@/test/notices'
import { ANALYST, answerAll, drive, person } from '@/test/runs'
import { addNotice, getNotice, getNoticeFile, noticeOfRun } from './notices'
import { startFlaw, startNotice } from './start-notice'

useDatabase()
beforeAll(() => installBuiltIns())

const bytes = Buffer.from(noticeLines({ flaws: THREE_FLAWS }).join('\n'))
const add = () => addNotice(ANALYST, { fileName: '通知.txt', bytes })

test('two confirmations at once start one triage per flaw, each with its own facts', async () => {
  const { id, proposal } = await add()
  const [first, second] = await Promise.all([1, 2].map(() => startNotice(ANALYST, id, proposal)))
  expect([first.repeated, second.repeated].sort()).toEqual([false, true])
  expect(second.runIds).toEqual(first.runIds)
  expect(await db().run.count()).toBe(3)
  for (const runId of first.runIds) await drive(runId)
  expect((await getNotice(id)).items.map(({ triage }) => triage)).toMatchObject([
    { id: 'CVE-2026-40887', notice: { rating: 'critical', exploited: false, number: '示网办〔2026〕18号' } },
    { notice: { rating: 'high', exploited: true }, facts: { product: '泛微e-cology' } },
    { notice: { rating: 'medium', deadline: '2026-04-24T17:00' }, facts: { name: '用友NC反序列化漏洞' } },
  ])
  expect(await noticeOfRun(first.runIds[2])).toEqual({ id, flaws: 3 })
  expect(Buffer.from((await getNoticeFile(id)).bytes)).toEqual(bytes)
})

test.each([
  [{ ids: ['CVE-2026-12'] }, 'malformed-id'],
  [{ ids: ['cve-2026-40887'] }, 'invalid-notice'],
  [{ ids: ['CVE-2099-0001', 'CVE-2099-0002'] }, 'invalid-notice'],
  [{}, 'invalid-notice'],
  [{ name: 'A', fix: 'x'.repeat(9e6) }, 'input-too-large'],
])('one bad flaw starts none (%#)', async (flaw, code) => {
  const [{ id, proposal }, before] = [await add(), await db().run.count()]
  await expect(startNotice(ANALYST, id, { flaws: [...proposal.flaws, flaw] })).rejects.toMatchObject({ code })
  expect([await db().run.count(), (await getNotice(id)).confirmed]).toEqual([before, null])
})

test('a viewer neither adds nor starts a notice', async () => {
  const { id, proposal } = await add()
  await expect(addNotice(person('viewer'), { fileName: null, bytes })).rejects.toMatchObject({
    code: 'forbidden',
  })
  await expect(startNotice(person('viewer'), id, proposal)).rejects.toMatchObject({ code: 'forbidden' })
})

test('a cancelled and an unstarted flaw are reported as not verified, and can be started later', async () => {
  const { id, proposal } = await add()
  const flaws = proposal.flaws.map((flaw, index) => ({ ...flaw, start: index < 2 }))
  const { runIds } = await startNotice(ANALYST, id, { ...proposal, flaws })
  for (const runId of runIds.slice(0, 2)) {
    await drive(runId)
    await answerAll(runId, { ask_asset_check: { finding: 'no' } })
  }
  await cancelRun(ANALYST, runIds[1])
  const { model, verdict } = await composeNoticeReport(await getNotice(id), 'zh')
  expect(verdict).toMatchObject({ status: 'under_investigation', level: 'high' })
  expect(blockText(model.body[0])).toContain('是否受其中2个漏洞影响尚未核实')
  expect(model.attachments[0].rows.map((row) => row.at(-1).split('\n')[0])).toEqual([
    '不受影响',
    '尚未核实',
    '尚未核实',
  ])

  const again = await Promise.all([1, 1, 2].map((position) => startFlaw(ANALYST, id, position)))
  expect((await getNotice(id)).items.map(({ runId }) => runId)).toEqual([runIds[0], again[0], again[2]])
  expect([again[1], again[0] === runIds[1]]).toEqual([again[0], false])
})
