import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { db } from '@/lib/platform/db/client'
import { issueEdition } from '@/lib/report/editions/issue'
import { addNotice } from '@/lib/triage/notices/notices'
import { listLoneTriages } from '@/lib/triage/runs/list-runs'
import { useDatabase } from '@/test/database'
import { editionIn, seen } from '@/test/editions'
import { noticeLines } from '@/test/notices'
import { listUnit, receiveNotice } from '@/test/remembered'
import { ANALYST, openTriage } from '@/test/runs'
import { readSheets } from '@/test/workbooks'
import { exportRegister, listPunctuality, listRegister } from './register'

useDatabase()

const NO = { asset: { finding: 'no' } }
const HIT = { asset: { finding: 'yes', hosts: ['web-01', 'web-02'] } }
const ADDRESSED = { asset: { finding: 'yes', hosts: [{ host: 'web-01', ip: '10.0.0.1' }, 'WEB-02'] } }
let [busy, quiet, unconfirmed, north] = []

beforeAll(async () => {
  await installBuiltIns()
  const units = [await listUnit('North'), await listUnit('South'), await listUnit('East')]
  north = units[0]
  const notice = {
    title: '=1+1 两个漏洞',
    issuer: '示例市网信办',
    number: '示网办〔2026〕18号',
    deadline: '2026-04-24',
  }
  busy = await receiveNotice(
    [{ product: 'Acme Gate', ids: ['CVE-2099-0001', 'CNVD-2099-00007'] }, { product: 'Borg Mail' }],
    { units, notice },
  )
  for (const at of [0, 1]) {
    await busy.say(units[0], NO, at)
    await busy.say(units[1], NO, at)
    await busy.say(null, at === 0 ? HIT : ADDRESSED, at)
  }
  await busy.say(units[2], NO)
  const due = (unitId, dueAt) => db().triageUnit.updateMany({ where: { unitId }, data: { dueAt } })
  await due(units[1].id, new Date(Date.now() - 4.5 * 3_600_000))
  await due(units[2].id, new Date(0))
  quiet = await receiveNotice([{ product: 'Cobalt Wiki' }], {
    notice: { title: 'Quiet', deadline: '2026-04-24' },
  })
  await quiet.say(null, NO)
  unconfirmed = await addNotice(ANALYST, { fileName: 'a.txt', bytes: Buffer.from(noticeLines().join('\n')) })
})

const found = async (filter) => (await listRegister(filter)).items.map(({ id }) => id)

it('says what was received, replied and is unfixed, and counts a host once', async () => {
  const { items, total } = await listRegister()
  expect(total).toBe(3)
  expect(items).toMatchObject([
    { id: unconfirmed.id, stage: 'unconfirmed', number: '示网办〔2026〕18号', verdict: null },
    { id: quiet.id, verdict: { status: 'not_affected' }, units: { sent: 0 }, unfixedHosts: 0 },
    {
      id: busy.id,
      stage: 'open',
      late: true,
      dueAt: '2026-04-24T15:59:59.000Z',
      units: { sent: 3, replied: 2 },
      unfixedHosts: 2,
      verdict: { status: 'affected' },
      uncounted: false,
    },
  ])
  expect(await listRegister({}, 2)).toEqual({ items: [], total: 3 })
})

it.each(['两个漏洞', 'cve-2099-0001', 'CNVD-2099-00007', 'borg 网信办', '[2026]18号 acme'])(
  'finds a notice by %s',
  async (q) => {
    expect(await found({ q })).toEqual([busy.id])
  },
)

it('filters, and finds nothing by a member’s name or a wildcard', async () => {
  for (const q of ['issuer', '%', '\0']) expect(await found({ q })).toEqual([])
  expect(await found({ show: 'awaiting' })).toEqual([busy.id])
  expect(await found({ show: 'unfixed' })).toEqual([busy.id])
  expect(await found({ show: 'overdue' })).toEqual([quiet.id, busy.id])
  await db().notice.update({ where: { id: busy.id }, data: { createdAt: new Date('2026-04-22T16:30Z') } })
  expect(await found({ from: '2026-04-23', to: '2026-04-23' })).toEqual([busy.id])
  expect(await found({ to: '2026-04-22' })).toEqual([])
})

it('measures each unit by its last flaw, and by its first answer to it', async () => {
  await db().triageUnit.updateMany({ where: { unitId: north.id }, data: { dueAt: new Date() } })
  await busy.say(north, { asset: { finding: 'no', notes: 'Checked again' } }, 0, { correct: true })
  expect((await listPunctuality()).units).toMatchObject([
    { name: 'South', notices: 1, onTime: 0, late: 1, overdue: 0, meanHoursLate: 5 },
    { name: 'East', notices: 1, onTime: 0, late: 0, overdue: 1, meanHoursLate: null },
    { name: 'North', notices: 1, onTime: 1, late: 0, overdue: 0 },
  ])
})

it('exports text as text, and no nought for what is not known', async () => {
  const [{ rows }, units] = await readSheets((await exportRegister({}, 'zh')).bytes)
  const column = (heading) => rows.slice(1).map((row) => row[rows[0].indexOf(heading)])
  expect(column('标题').at(-1)).toBe('=1+1 两个漏洞')
  expect(column('未修复主机数')).toEqual(['待核实', '0', '2'])
  expect(units.rows[1]).toEqual(['South', '1', '0', '1', '0', '0', '5'])
})

it('reads no triage that has not changed, and drops the all-clear of one that is cancelled', async () => {
  const stopped = await receiveNotice([{ product: 'Dune' }])
  await stopped.say(null, NO)
  expect((await listRegister({ q: 'dune' })).items[0].verdict.status).toBe('not_affected')
  await cancelRun(ANALYST, stopped.runIds[0])
  expect((await listRegister({ q: 'dune' })).items[0]).toMatchObject({
    stage: 'closed',
    verdict: { status: 'under_investigation' },
  })
  await db().triage.update({ where: { runId: stopped.runIds[0] }, data: { hostsJson: 'would not parse' } })
  expect((await listRegister({ q: 'dune' })).items[0].uncounted).toBe(false)
})

it('shows the issued report, and that it was late', async () => {
  const id = await editionIn('approved', quiet.runIds[0])
  await issueEdition(ANALYST, id, await seen(id, { serial: 1 }))
  expect((await listRegister({ show: 'issued' })).items).toMatchObject([
    { id: quiet.id, stage: 'issued', late: true, editions: [{ id, number: expect.stringContaining('号') }] },
  ])
  expect(await found({ show: 'overdue' })).toEqual([busy.id])
})

it('lists the triages that have no notice apart', async () => {
  const { id } = await openTriage('CVE-2026-40887')
  await listRegister()
  expect(await listLoneTriages(1, 'VENDURE')).toMatchObject({ total: 1, items: [{ id }] })
  expect((await listLoneTriages()).total).toBe(1)
})
