import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { closeQuestions } from '@/lib/engine/runs/answers'
import { db } from '@/lib/platform/db/client'
import { setNotice } from '@/lib/triage/cases/change-case'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { useDatabase } from '@/test/database'
import { ANALYST, drive, person } from '@/test/runs'
import { confirmNotice, none, openNodes } from '@/test/sent-notice'
import { answerFlaws } from './answer-flaws'
import { correctNotice } from './correct-notice'
import { correctTriageFacts } from './correct-triage'
import { buildGrid } from './grid'
import { mergeFlaws } from './merge-flaws'
import { getNotice } from './notices'
import { sendNotice } from './send-notice'

useDatabase()

const ASSET = 'ask_asset_check'
const LEDGER = 'host,product,version\ngate-1,Acme Gate,2.1'
let east: string

beforeAll(async () => {
  await installBuiltIns()
  await addUnits(ANALYST, { text: '东区' })
  east = (await listUnits())[0].id
})

const flawsOf = async (id) => (await getNotice(id)).items.map(({ flaw }) => flaw)
const changeFirst = async (id, change) => {
  const [first, ...rest] = await flawsOf(id)
  return correctNotice(ANALYST, id, { flaws: [{ ...first, ...change, from: [0] }, ...rest] })
}
const states = async (id) =>
  buildGrid(await getNotice(id), { now: new Date(), timeZone: 'UTC' }).rows.map(({ cells }) =>
    cells.map(({ state }) => state),
  )
const yes = (id, runId) => answerFlaws(ANALYST, id, { answers: [{ runId, values: { finding: 'yes' } }] })

/** The organisation and one unit have both said that nothing is affected. */
async function cleared(options = {}) {
  const { id, runIds } = await confirmNotice(options)
  await sendNotice(ANALYST, id, { unitIds: [east] })
  for (const unitId of [null, east]) await answerFlaws(ANALYST, id, { unitId, answers: none(runIds) })
  for (const runId of runIds) await drive(runId)
  expect((await states(id)).flat()).toEqual(Array(6).fill('not_affected'))
  return { id, runIds }
}

test('a corrected heading reaches every triage, also one that is still queued, and is audited', async () => {
  const { id, runIds } = await confirmNotice({ driven: false })
  await drive(runIds[0])
  const notice = { issuer: '示例省网信办', deadline: '2099-05-01' }
  expect(await correctNotice(ANALYST, id, { notice })).toEqual({ revision: 0, runIds, widened: [] })
  for (const runId of runIds) await drive(runId)
  const { confirmed, items } = await getNotice(id)
  for (const each of [confirmed, ...items.map(({ triage }) => triage)])
    expect(each.notice).toMatchObject({ ...notice, title: 'Three flaws' })
  expect(await db().auditEvent.count({ where: { subjectId: id, action: 'notice.corrected' } })).toBe(1)
})

test('a range that is widened while its run is queued is the one that is matched', async () => {
  const { id, runIds } = await confirmNotice({ driven: false, ledger: LEDGER })
  await changeFirst(id, { versions: '< 2.5' })
  await drive(runIds[0])
  expect((await states(id))[0][0]).toBe('affected')
})

test.each([
  ['a higher end', { versions: '< 2.5' }],
  ['its end included', { versions: '<= 2.0' }],
  ['another product', { product: 'Acme Gate\nAcme Relay' }],
  ['no versions at all', { versions: null }],
  ['words that cannot be read', { versions: '< 2.0\n部分定制版本' }],
])('a flaw with %s is asked again of all who had ruled it out', async (_, change) => {
  const { id, runIds } = await cleared()
  expect(await changeFirst(id, change)).toMatchObject({ revision: 1, widened: [runIds[0]] })
  expect(await states(id)).toEqual(Array(2).fill(['waiting', 'not_affected', 'not_affected']))
  expect(await openNodes(runIds, east)).toEqual([[ASSET], [], []])
  for (const unitId of [null, east]) await answerFlaws(ANALYST, id, { unitId, answers: none([runIds[0]]) })
  expect((await states(id)).flat()).toEqual(Array(6).fill('not_affected'))
})

test.each([
  ['a narrower range', { versions: '1.2 <= Acme Gate < 1.9' }],
  ['a further condition', { conditions: 'Only with writes enabled\n仅在开启写入时' }],
  ['other advice', { fix: '升级', fixedIn: '2.0', name: 'Acme Gate RCE' }],
])('%s asks nobody again', async (_, change) => {
  const { id } = await cleared()
  expect(await changeFirst(id, change)).toMatchObject({ revision: 1, widened: [] })
  expect((await getNotice(id)).items[0].triage.facts).toMatchObject(change)
  expect((await states(id)).flat()).toEqual(Array(6).fill('not_affected'))
})

test('a range that comes to start with its whole branch asks again', async () => {
  const { id, runIds } = await cleared()
  await changeFirst(id, { versions: '1.5 <= Acme Gate < 2.0' })
  expect((await changeFirst(id, { versions: '1.x <= Acme Gate < 2.0' })).widened).toEqual([runIds[0]])
})

test('taking a condition back asks again', async () => {
  const { id, runIds } = await cleared()
  await changeFirst(id, { conditions: '仅在开启写入时' })
  expect((await changeFirst(id, { conditions: null })).widened).toEqual([runIds[0]])
})

test.each(['open', 'finished', 'without its inventory'])(
  'a host that was cleared is affected under a wider range, in a triage that is %s',
  async (how) => {
    const { id, runIds } = await cleared({ ledger: LEDGER })
    if (how === 'finished') {
      await closeQuestions(ANALYST, runIds[0])
      expect((await drive(runIds[0])).status).toBe('succeeded')
    }
    if (how === 'without its inventory') await db().inventory.deleteMany({ where: { name: id } })
    await changeFirst(id, { versions: '< 2.5' })
    expect((await getNotice(id)).items[0].triage.hosts).toMatchObject([
      { host: 'gate-1', status: 'affected' },
    ])
    expect((await states(id))[0][0]).toBe('affected')
    expect((await yes(id, runIds[0])).flaws[0].outcome).toBe('answered')
    expect((await openNodes(runIds))[0]).toContain('ask_remediation')
  },
)

test('a product that is added is matched, also after the triage has finished', async () => {
  const { id, runIds } = await cleared({ ledger: 'host,product,version\nrelay-1,Dune Relay,1.0' })
  await closeQuestions(ANALYST, runIds[0])
  await drive(runIds[0])
  await changeFirst(id, { product: 'Acme Gate\nDune Relay' })
  expect((await getNotice(id)).items[0].triage.hosts).toMatchObject([{ host: 'relay-1', status: 'affected' }])
})

test('a range that is widened on a triage’s page corrects the notice', async () => {
  const { id, runIds } = await cleared()
  await correctTriageFacts(ANALYST, runIds[0], { product: 'Acme Gate', versions: '< 3.0', score: 9 })
  const { revision, items } = await getNotice(id)
  expect([revision, items[0].flaw.versions, items[0].triage.facts.score]).toEqual([1, '< 3.0', 9])
  expect((await states(id))[1][0]).toBe('waiting')
})

test('a flaw that gets another id keeps its triage, which is looked up again', async () => {
  const { id, runIds } = await cleared()
  await changeFirst(id, { ids: ['cve-2026-40887'] })
  const [{ runId, triage }] = (await getNotice(id)).items
  expect([runId, triage.id, triage.intelligence.id]).toEqual([runIds[0], 'CVE-2026-40887', 'CVE-2026-40887'])
})

test('a flaw that is added is triaged and reaches the units that have the notice', async () => {
  const { id } = await cleared()
  const { runIds } = await correctNotice(ANALYST, id, {
    flaws: [...(await flawsOf(id)), { name: 'Dune flaw' }],
  })
  await drive(runIds[3])
  expect((await states(id)).map((row) => row[3])).toEqual(['waiting', 'waiting'])
})

test('dropping a flaw takes a reason once it has findings, and cancels its triage', async () => {
  const { id, runIds } = await confirmNotice()
  await correctNotice(ANALYST, id, { flaws: (await flawsOf(id)).slice(0, 2) })
  await yes(id, runIds[0])
  const flaws = (await flawsOf(id)).slice(1)
  for (const reason of [undefined, '无'])
    await expect(
      correctNotice(ANALYST, id, { flaws, reason, notice: { title: 'Lost' } }),
    ).rejects.toMatchObject({
      code: 'reason-needed',
    })
  await correctNotice(ANALYST, id, { flaws, reason: '上级已撤回' })
  const { items, confirmed } = await getNotice(id)
  expect([items.map(({ runId }) => runId), confirmed.notice.title]).toEqual([[runIds[1]], 'Three flaws'])
  expect(confirmed.dropped).toMatchObject([
    { reason: null },
    { label: 'Acme Gate flaw', reason: '上级已撤回' },
  ])
  expect(await db().run.count({ where: { id: { in: runIds }, status: 'cancelled' } })).toBe(2)
})

async function mergeFirstTwo(id) {
  const { reading, items } = await getNotice(id)
  const [a, b, c] = items.map(({ flaw }) => flaw)
  return correctNotice(ANALYST, id, { flaws: [{ ...mergeFlaws(a, b, reading), from: [0, 1] }, c] })
}

test('of two flaws that are merged, the triage with a reported risk goes on, with the hosts of both', async () => {
  const { id, runIds } = await confirmNotice({
    ledger: 'host,product,version\ng,Acme Gate,1.0\nm,Borg Mail,1.0',
  })
  await yes(id, runIds[1])
  expect((await mergeFirstTwo(id)).runIds).toEqual([runIds[1], runIds[2]])
  const { hosts } = (await getNotice(id)).items[0].triage
  expect(hosts.map(({ host, status }) => [host, status]).sort()).toEqual([
    ['g', 'affected'],
    ['m', 'affected'],
  ])
})

test('a merge that would lose a reported risk is refused', async () => {
  const { id, runIds } = await confirmNotice()
  for (const runId of runIds) await yes(id, runId)
  await expect(mergeFirstTwo(id)).rejects.toThrow(/merging would lose/)
  expect(await flawsOf(id)).toHaveLength(3)
})

test('a merge that would lose an affected host is refused', async () => {
  const { id } = await confirmNotice({ ledger: 'host,product,version\ng,Acme Gate,1.0\nm,Borg Mail,1.0' })
  const [first, , third] = await flawsOf(id)
  await expect(correctNotice(ANALYST, id, { flaws: [{ ...first, from: [0, 1] }, third] })).rejects.toThrow(
    /Borg Mail flaw affects m,/,
  )
})

test('what is sent back as it was read changes nothing', async () => {
  const { id } = await confirmNotice({ unstarted: 2 })
  expect((await correctNotice(ANALYST, id, { flaws: await flawsOf(id) })).revision).toBe(0)
  expect((await getNotice(id)).correctedAt).toBeNull()
})

test('of two corrections of one revision, only one is stored', async () => {
  const { id } = await confirmNotice()
  const flaws = await flawsOf(id)
  const results = await Promise.allSettled(
    ['A', 'B'].map((name) => correctNotice(ANALYST, id, { revision: 0, flaws: [...flaws, { name }] })),
  )
  expect(results.map(({ reason }) => reason?.code).sort()).toEqual(['changed-since', undefined])
  expect(await flawsOf(id)).toHaveLength(4)
})

test.each([
  [ANALYST, { flaws: [] }, 'invalid-notice'],
  [ANALYST, { notice: { deadline: 'soon' } }, 'invalid-notice'],
  [ANALYST, { flaws: [{ name: 'A', from: [7] }] }, 'invalid-notice'],
  [ANALYST, { flaws: [{ ids: ['CVE-2026-1'] }] }, 'malformed-id'],
  [person('viewer'), { notice: { title: 'A' } }, 'forbidden'],
])('a bad correction is refused (%#)', async (actor, correction, code) => {
  const { id } = await confirmNotice({ driven: false })
  await expect(correctNotice(actor, id, correction)).rejects.toMatchObject({ code })
})

test('what release 0.1.0 corrected on a triage is carried over to its notice', async () => {
  const { id, runIds } = await confirmNotice()
  const { revision: _, ...released } = (await getNotice(id)).confirmed
  await db().notice.update({ where: { id }, data: { confirmedJson: JSON.stringify(released) } })
  await setNotice(ANALYST, runIds[1], { ...released.notice, number: '81号' })
  await correctNotice(ANALYST, id, { notice: { title: 'Later' } })
  expect((await getNotice(id)).confirmed.notice).toMatchObject({ number: '81号', title: 'Later' })
})
