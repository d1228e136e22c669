import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { setHosts } from '@/lib/triage/cases/change-case'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { useDatabase } from '@/test/database'
import { ANALYST, drive } from '@/test/runs'
import { confirmNotice, none } from '@/test/sent-notice'
import { host } from '@/test/triage-cases'
import { answerFlaws } from './answer-flaws'
import { buildGrid } from './grid'
import { getNotice } from './notices'
import { sendNotice } from './send-notice'

useDatabase()

const LEDGER = [
  'unit,host,product,version,exposed',
  ',own-1,Acme Gate,1.0,yes',
  ',own-2,Borg Mail,1.0,no',
  ',own-3,Borg Mail,,',
  '东区,east-1,Acme Gate,1.5,no',
  '东区,east-2,Cobalt Wiki,1.5,no',
].join('\n')
let [east, west] = []

beforeAll(async () => {
  await installBuiltIns()
  await addUnits(ANALYST, { text: '东区\n西区' })
  ;[east, west] = (await listUnits()).map(({ id }) => id)
})

const gridOf = async (id, now = new Date()) => buildGrid(await getNotice(id), { now, timeZone: 'UTC' })
const states = ({ rows }) =>
  Object.fromEntries(
    rows.map(({ unit, cells }) => [unit?.name ?? 'own', cells.map(({ state }) => state).join(' ')]),
  )
const hits = ({ rows }) => rows.map(({ cells }) => cells.map(({ hosts }) => hosts.hit))

test('a unit’s hosts are in its own row, before and after it is asked, and count once', async () => {
  const { id } = await confirmNotice({ ledger: LEDGER })
  const before = await gridOf(id)
  expect(states(before)).toEqual({ own: 'affected affected affected', 东区: 'not_sent not_sent not_sent' })
  expect(hits(before)).toEqual([
    [1, 1, 0],
    [1, 0, 1],
  ])
  expect(before.rows[0].cells[2]).toMatchObject({ forUnits: 1 })
  expect(before.rows[0].cells[2].offered).toEqual({})

  await sendNotice(ANALYST, id, { unitIds: [east, west] })
  const after = await gridOf(id)
  expect(states(after)).toEqual({
    own: 'affected affected waiting',
    东区: 'affected waiting affected',
    西区: 'waiting waiting waiting',
  })
  expect(hits(after)).toEqual([...hits(before), [0, 0, 0]])
  expect(after.flaws.map(({ hosts }) => hosts.hit)).toEqual([2, 1, 1])
  // The organisation's own affected host is in no total of units.
  expect(after.flaws[0].totals).toMatchObject({ affected: 1, waiting: 1 })
  expect(after.totals).toMatchObject({ affected: 4, waiting: 5, not_affected: 0 })
})

test('it offers what the table shows, and no "no" while a host is in doubt', async () => {
  const { id } = await confirmNotice({ ledger: LEDGER })
  await sendNotice(ANALYST, id, { unitIds: [east] })
  expect((await gridOf(id)).rows.map(({ cells }) => cells.map(({ offered }) => offered))).toEqual([
    [{ asset: 'yes', exposure: 'yes', remediation: 'no' }, { asset: 'yes', remediation: 'no' }, {}],
    [
      { asset: 'yes', exposure: 'no', remediation: 'no' },
      {},
      { asset: 'yes', exposure: 'no', remediation: 'no' },
    ],
  ])
})

test('silence is waiting and then late, "unknown" is unknown, and only what is settled needs no attention', async () => {
  const { id, runIds } = await confirmNotice()
  await sendNotice(ANALYST, id, { unitIds: [east, west] })
  await answerFlaws(ANALYST, id, { unitId: east, answers: none(runIds) })
  await answerFlaws(ANALYST, id, {
    unitId: west,
    answers: [{ runId: runIds[0], values: { finding: 'unknown' } }],
  })
  const grid = await gridOf(id, new Date('2100-01-01'))
  expect(states(grid)).toEqual({
    own: 'late late late',
    东区: 'not_affected not_affected not_affected',
    西区: 'unknown late late',
  })
  expect(grid.rows.map(({ needsAttention }) => needsAttention)).toEqual([true, false, true])
})

test('a conflict, a cancelled triage and a flaw with none are never not affected', async () => {
  const { id, runIds } = await confirmNotice({ unstarted: 2 })
  await answerFlaws(ANALYST, id, { answers: none(runIds.slice(0, 2)) })
  for (const runId of runIds.slice(0, 2)) await drive(runId)
  const { hostsVersion } = (await getNotice(id)).items[0].triage
  await setHosts(ANALYST, runIds[0], [host('affected')], hostsVersion)
  await cancelRun(ANALYST, runIds[1])
  expect(states(await gridOf(id))).toEqual({ own: 'conflict unknown unknown' })
})
