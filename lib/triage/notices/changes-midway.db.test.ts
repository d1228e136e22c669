import { beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { getPublished } from '@/lib/engine/library/workflows'
import { queueRun } from '@/lib/engine/runs/start-run'
import { db } from '@/lib/platform/db/client'
import { exportFormsZip } from '@/lib/report/forwarding/forms-zip'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { setHosts } from '@/lib/triage/cases/change-case'
import { compareInventories } from '@/lib/triage/cases/compare'
import { loadCase } from '@/lib/triage/cases/load-case'
import { importForms } from '@/lib/triage/forms/import-batch'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { listNoticeLinks } from '@/lib/triage/inbox/unit-links'
import { confirmOffers } from '@/lib/triage/memory/confirm-offers'
import { recall } from '@/lib/triage/memory/recall'
import { listRemembered } from '@/lib/triage/memory/statements'
import { hostsByUnit } from '@/lib/triage/rules/units'
import { removeUnit } from '@/lib/triage/units/send'
import { resolveNames } from '@/lib/triage/units/unit-names'
import { updateUnit } from '@/lib/triage/units/units'
import { useDatabase } from '@/test/database'
import { fillReply, unzipForms } from '@/test/forms'
import { addLedger, listUnit, receiveNotice } from '@/test/remembered'
import { ANALYST, drive } from '@/test/runs'
import { none } from '@/test/sent-notice'
import { answerFlaws } from './answer-flaws'
import { correctNotice } from './correct-notice'
import { getNotice } from './notices'
import { sendNotice } from './send-notice'

// A notice, its ledger or its units change while answers are on their way.

useDatabase()

const ACME = { product: 'Acme Gate' }
const BORG = { product: 'Borg Mail' }
let [north, south, units] = []

beforeAll(async () => {
  await installBuiltIns()
  units = [await listUnit('North'), await listUnit('South')]
  ;[north, south] = units
})
beforeEach(async () => {
  await db().notice.deleteMany()
  await db().run.deleteMany()
  await db().inventory.deleteMany()
  await db().unitAlias.deleteMany()
})

const ledger = async (...lines) => [await addLedger(['unit,host,product,version', ...lines].join('\n'))]
const places = async (runId) =>
  hostsByUnit(await loadCase(runId))
    .map(({ unit, host, status }) => `${unit} ${host} ${status}`)
    .sort()
const flawsOf = async ({ id }) => (await getNotice(id)).items.map(({ flaw }) => flaw)
const download = async ({ id }) => unzipForms((await exportFormsZip(id, { lang: 'zh' })).bytes)
async function drop({ id }, bytes, options?) {
  const [file] = (await importForms(ANALYST, id, [{ fileName: 'a.xlsx', bytes: await bytes }], options)).files
  return file.problem?.code ?? file.state
}
async function confirmAll({ id }) {
  const { items } = await getNotice(id)
  const offerIds = (await recall(items)).offers.map((offer) => offer.id)
  if (offerIds.length > 0) await confirmOffers(ANALYST, async () => items, { offerIds })
}

describe('a returned form', () => {
  it('does not clear a match that came after it was made', async () => {
    const inventoryIds = await ledger('North,a,Acme Gate,1.0', 'Northern,b,Acme Gate,1.0')
    const notice = await receiveNotice([ACME], { units, inventoryIds })
    const flaws = { Acme: { affected: '否', justification: 'Host a was scrapped' } }
    const early = fillReply((await download(notice)).North, { flaws })
    await resolveNames(ANALYST, { names: [{ name: 'Northern', means: north.id }] })
    for (const preview of [true, false]) expect(await drop(notice, early, { preview })).toBe('form-outdated')
    expect(await places(notice.runIds[0])).toEqual(['North a affected', 'North b affected'])
    expect(await drop(notice, fillReply((await download(notice)).North, { flaws }))).toBe('imported')
  })

  it('does not bring back a host that has gone to another unit since', async () => {
    await resolveNames(ANALYST, { names: [{ name: 'Annex', means: north.id }] })
    const notice = await receiveNotice([ACME], { units, inventoryIds: await ledger('Annex,a,Acme Gate,1.0') })
    const form = fillReply((await download(notice)).North, { flaws: { Acme: { affected: '不确定' } } })
    await resolveNames(ANALYST, { names: [{ name: 'Annex', means: south.id }] })
    expect(await drop(notice, form)).toBe('imported')
    expect(await places(notice.runIds[0])).toEqual(['South a affected'])
  })

  it('does not undo a fix that was entered after it was made, unless that fix was its own', async () => {
    const notice = await receiveNotice([ACME], { units, inventoryIds: await ledger('North,a,Acme Gate,1.0') })
    const [runId] = notice.runIds
    const fill = (form, listed) => fillReply(form, { flaws: { Acme: { affected: '是', listed } } })
    const unfixed = { status: '受影响', version: '1.0' }
    const form = (await download(notice)).North
    expect(await drop(notice, fill(form, { status: '已修复', version: '2.1' }))).toBe('imported')
    expect(await drop(notice, fill(form, unfixed))).toBe('imported')

    const early = fill((await download(notice)).North, { ...unfixed, owner: 'Li' })
    const [{ hosts, hostsVersion }] = (await loadCase(runId)).units
    const fixed = hosts.map((host) => ({ ...host, status: 'fixed', version: '2.1' }))
    await setHosts(ANALYST, runId, fixed, hostsVersion, { unitId: north.id })
    expect(await drop(notice, early)).toBe('form-outdated')
    expect(await places(runId)).toEqual(['North a fixed'])
  })
})

describe('a correction', () => {
  it('that takes a condition back lifts what was cleared by it', async () => {
    const notice = await receiveNotice([{ ...ACME, conditions: 'Only with writes enabled' }], {
      units,
      inventoryIds: await ledger('North,a,Acme Gate,1.0'),
    })
    const hosts = [{ host: 'typed', product: 'Acme Gate', version: '1.1' }]
    await notice.say(north, { asset: { finding: 'no', justification: 'Writes are off', hosts } })
    const [flaw] = await flawsOf(notice)
    await correctNotice(ANALYST, notice.id, { flaws: [{ ...flaw, conditions: null }] })
    expect(await places(notice.runIds[0])).toEqual(['North a affected', 'North typed affected'])
    await expect(notice.say(north, { asset: { finding: 'no' } })).rejects.toThrow(/justification/)
  })

  it('does not merge away a host for its namesake in another unit', async () => {
    const inventoryIds = await ledger('North,srv,Acme Gate,1.0', 'South,srv,Borg Mail,1.0')
    const notice = await receiveNotice([ACME, BORG], { units, inventoryIds })
    const flaws = [{ ...(await flawsOf(notice))[0], from: [0, 1] }]
    await expect(correctNotice(ANALYST, notice.id, { flaws })).rejects.toThrow(/affects srv/)
  })

  it('does not merge away a host whose inventory is gone', async () => {
    const notice = await receiveNotice([ACME, BORG], { inventoryIds: await ledger('North,m,Borg Mail,1.0') })
    await notice.say(null, { asset: { finding: 'yes' } })
    await db().inventory.deleteMany()
    const flaws = [{ ...(await flawsOf(notice))[0], product: 'Acme Gate\nBorg Mail', from: [0, 1] }]
    await expect(correctNotice(ANALYST, notice.id, { flaws })).rejects.toThrow(/affects m/)
  })

  it('matches an added or merged flaw against a ledger that came after the notice', async () => {
    const notice = await receiveNotice([ACME, BORG], { units })
    const inventoryIds = await ledger('North,m,Borg Mail,1.0', 'South,w,Cobalt Wiki,1.0')
    await compareInventories(ANALYST, notice.runIds[1], inventoryIds)
    await notice.say(null, { asset: { finding: 'yes' } })
    const merged = { ...(await flawsOf(notice))[0], product: 'Acme Gate\nBorg Mail', from: [0, 1] }
    const added = { name: 'Cobalt flaw', product: 'Cobalt Wiki', versions: '< 2.0' }
    const { runIds } = await correctNotice(ANALYST, notice.id, { flaws: [merged, added] })
    await drive(runIds[1])
    expect(await Promise.all(runIds.map(places))).toEqual([['North m affected'], ['South w affected']])
  })
})

describe('memory', () => {
  const SAME = { ...ACME, ids: ['CNVD-2099-00007'] }
  const FORTI = { product: 'Fortinet FortiOS' }

  it.each([
    ['an inventory', () => ledger('North,fw,FortiOS,9.0')],
    [
      'an answer',
      async () => (await receiveNotice([FORTI], { units })).say(north, { asset: { finding: 'yes' } }),
    ],
  ])('of the whole organisation lapses when %s of a unit contradicts it', async (_, contradict) => {
    await (await receiveNotice([FORTI])).say(null, { asset: { finding: 'no', notes: 'We run no Fortinet' } })
    expect((await listRemembered()).items).toMatchObject([{ kind: 'vendor', end: null }])
    await contradict()
    expect((await listRemembered()).items).toMatchObject([{ end: { how: 'lapsed' } }])
  })

  it('does not carry the head office’s fix into a unit whose new ledger disputes it', async () => {
    const first = await receiveNotice([SAME], { inventoryIds: await ledger('North,a,Acme Gate,1.0') })
    await first.say(null, {
      asset: { finding: 'yes', hosts: [{ host: 'a', status: 'fixed', version: '2.1' }] },
    })
    const again = await receiveNotice([SAME], { units, inventoryIds: await ledger('North,a,Acme Gate,1.0') })
    await confirmAll(again)
    expect(await places(again.runIds[0])).toEqual(['North a affected'])
  })

  it.each(['before', 'after'])(
    'does not pass the head office’s “no” for a unit’s, confirmed %s the sending',
    async (when) => {
      const inventoryIds = await ledger('North,a,Acme Gate,1.0')
      const first = await receiveNotice([SAME], { inventoryIds })
      await first.say(null, { asset: { finding: 'no', justification: 'Head office has it off' } })
      const again = await receiveNotice([SAME], { inventoryIds })
      if (when === 'before') await confirmAll(again)
      await sendNotice(ANALYST, again.id, { unitIds: [north.id], due: '2099-01-01' })
      await confirmAll(again)
      expect(await places(again.runIds[0])).toEqual(['North a affected'])
    },
  )
})

it('a host in doubt goes to its right unit without the wrong one’s clearance', async () => {
  const notice = await receiveNotice([ACME], { units, inventoryIds: await ledger('Annex,a,Acme Gate,') })
  await resolveNames(ANALYST, { names: [{ name: 'Annex', means: north.id }] })
  await notice.say(north, { asset: { finding: 'no', hosts: ['a'] } })
  await resolveNames(ANALYST, { names: [{ name: 'Annex', means: south.id }] })
  expect(await places(notice.runIds[0])).toEqual(['South a unknown'])
})

it('a unit cannot take the name of the organisation itself', async () => {
  const { id } = await listUnit('West')
  await expect(updateUnit(ANALYST, id, { name: '本级' })).rejects.toMatchObject({ code: 'unit-name-taken' })
})

it('a unit that is sent one flaw again has one due date for all', async () => {
  const { runIds } = await receiveNotice([ACME, BORG], { units: [north] })
  await removeUnit(ANALYST, runIds[0], north.id, { reason: 'By mistake' })
  await sendToUnits(ANALYST, runIds[0], { unitIds: [north.id], due: '2099-02-02T08:00' })
  const where = { unitId: north.id }
  const dated = [
    ...(await db().noticeUnit.findMany({ where })),
    ...(await db().question.findMany({ where: { ...where, state: 'open' } })),
  ]
  expect(dated.map(({ dueAt }) => dueAt.toISOString())).toEqual(Array(3).fill('2099-02-02T00:00:00.000Z'))
})

it('a test run that takes up a triage does not take its place in the notice', async () => {
  const { id, runIds } = await receiveNotice([ACME], { units })
  const input = { text: 'Acme Gate flaw', earlierRunId: runIds[0] }
  const workflow = { workflowId: VULN_TRIAGE, ...(await getPublished(VULN_TRIAGE)) }
  const testRunId = await queueRun(ANALYST, { ...workflow, input, purpose: 'test' })
  await drive(testRunId)
  expect((await loadCase(testRunId)).earlierRunId).toBe(runIds[0])
  expect((await getNotice(id)).items.map(({ runId }) => runId)).toEqual(runIds)
})

it('sending, answering, importing, correcting and renaming at once all end, with each host once', async () => {
  const east = await listUnit('East')
  const inventoryIds = await ledger('North,a,Acme Gate,1.0', 'East,a,Acme Gate,1.0', 'Annex,b,Acme Gate,1.0')
  const notice = await receiveNotice([ACME, BORG, { product: 'Cobalt Wiki' }], { units, inventoryIds })
  const { id, runIds } = notice
  const form = await fillReply((await download(notice)).South, { rest: '否' })
  const flaws = (await flawsOf(notice)).map((flaw) => ({ ...flaw, fixedIn: '2.0' }))
  await Promise.all([
    sendNotice(ANALYST, id, { unitIds: [east.id], due: '2099-01-01' }),
    sendToUnits(ANALYST, runIds[2], { unitIds: [east.id], due: '2099-01-02' }),
    answerFlaws(ANALYST, id, { unitId: north.id, answers: none(runIds.toReversed()) }),
    answerFlaws(ANALYST, id, { answers: none(runIds) }),
    drop(notice, form),
    correctNotice(ANALYST, id, { flaws, notice: { title: 'Corrected' } }),
    resolveNames(ANALYST, { names: [{ name: 'Annex', means: east.id }] }),
    updateUnit(ANALYST, east.id, { name: 'Far East' }),
    compareInventories(ANALYST, runIds[0], inventoryIds),
    listNoticeLinks(ANALYST, id),
  ])
  expect(await places(runIds[0])).toEqual(['Far East a affected', 'Far East b affected', 'North a affected'])
})
