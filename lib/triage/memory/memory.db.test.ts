import { beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { db } from '@/lib/platform/db/client'
import { setHosts } from '@/lib/triage/cases/change-case'
import { loadCase } from '@/lib/triage/cases/load-case'
import { getNotice } from '@/lib/triage/notices/notices'
import { useDatabase } from '@/test/database'
import { addLedger, listUnit, receiveNotice } from '@/test/remembered'
import { ANALYST, drive, person } from '@/test/runs'
import { confirmOffers } from './confirm-offers'
import { recall } from './recall'
import { listRemembered, withdrawStatement } from './statements'

useDatabase()

const LEAD = person('analyst', 'Wang')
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
})

const remember = async ({ id }) => recall((await getNotice(id)).items)
const offered = async (notice) => (await remember(notice)).offers.map(({ unit }) => unit?.name ?? 'own')
const confirm = async (notice, offers?) =>
  confirmOffers(LEAD, async () => (await getNotice(notice.id)).items, {
    offerIds: (offers ?? (await remember(notice)).offers).map(({ id }) => id),
  })
const partOf = async ({ runIds }, unit) => (await loadCase(runIds[0])).units.find(({ id }) => id === unit.id)
const answersOf = ({ questions }) =>
  Object.fromEntries(questions.flatMap(({ topic, answer }) => (answer ? [[topic, answer]] : [])))
const denial = (notes) => ({ asset: { finding: 'no', notes } })

describe('a flaw that comes again', () => {
  const FLAW = { product: 'Acme Gate', ids: ['CVE-2099-0001', 'CNVD-2099-00007'] }
  const LEDGER = 'unit,host,product,version\nSouth,gw-01,Acme Gate,1.5'
  const FIXED = {
    asset: { finding: 'yes' },
    exposure: { finding: 'no' },
    traces: { finding: 'no', checked: 'WAF logs, March' },
    remediation: { finding: 'yes', hosts: [{ host: 'gw-01', version: '2.10' }] },
  }

  it('is found by an alias in any case, and changes nothing until it is confirmed', async () => {
    const inventoryIds = [await addLedger(LEDGER)]
    const first = await receiveNotice([FLAW], { units, inventoryIds })
    await first.say(north, { asset: { finding: 'no', checked: 'Package lists' } })
    await first.say(south, FIXED)
    await first.say(null, { asset: { finding: 'yes', hosts: ['hq-01'] } })
    await first.say(null, { exposure: { finding: 'yes' } })
    await db().question.updateMany({
      where: { state: 'answered', nodeId: 'ask_asset_check' },
      data: { settledAt: new Date('2026-03-04T20:00Z') },
    })
    const again = await receiveNotice([{ ...FLAW, ids: ['cnvd-2099-00007'] }], { units, inventoryIds })
    expect((await remember(again)).earlier).toMatchObject([{ runId: first.runIds[0], widened: false }])
    expect((await remember(first)).earlier).toEqual([])
    expect(await offered(again)).toEqual(['own', 'North', 'South'])
    expect(answersOf(await partOf(again, north))).toEqual({})

    expect(await confirm(again)).toEqual({ confirmed: 3, refused: [] })
    expect(answersOf(await partOf(again, north)).asset).toMatchObject({
      finding: 'no',
      by: 'Wang',
      checked: '沿用2026-03-05 Zhang在CVE-2099-0001排查中的答复：Package lists',
    })
    const part = await partOf(again, south)
    expect(Object.keys(answersOf(part))).toEqual(['asset', 'exposure', 'remediation'])
    expect(part.hosts).toMatchObject([{ host: 'gw-01', status: 'fixed', version: '2.10' }])
    await drive(again.runIds[0])
    expect(Object.keys(answersOf(await loadCase(again.runIds[0])))).toEqual(['asset', 'exposure'])
    expect(await db().auditEvent.count({ where: { action: 'triage.carried-over', actorName: 'Wang' } })).toBe(
      3,
    )
    expect(await offered(again)).toEqual([])

    const third = await receiveNotice([FLAW], { units: [north] })
    await confirm(third)
    expect(answersOf(await partOf(third, north)).asset.checked).toMatch(/^沿用2026-03-05 Zhang[^沿]*$/)
  })

  it('offers no all-clear once the range is wider, or an inventory shows more', async () => {
    const first = await receiveNotice([FLAW], { units, inventoryIds: [await addLedger(LEDGER)] })
    await first.say(north, { asset: { finding: 'no' } })
    await first.say(south, FIXED)
    const findings = async (notice) =>
      (await remember(notice)).offers.map(({ unit, answers, hosts }) => [unit.name, answers, hosts])
    const stillBad = [['South', [{ topic: 'asset', finding: 'yes' }], []]]
    expect(await findings(await receiveNotice([{ ...FLAW, versions: '< 3.0' }], { units }))).toEqual(stillBad)
    const inventoryIds = [await addLedger(`${LEDGER}\nNorth,gw-09,Acme Gate,1.1`)]
    expect(await findings(await receiveNotice([FLAW], { units, inventoryIds }))).toEqual(stillBad)
  })

  it('refuses an offer that someone has overtaken, and takes the others', async () => {
    const first = await receiveNotice([FLAW], { units })
    for (const unit of units) await first.say(unit, { asset: { finding: 'no' } })
    const again = await receiveNotice([FLAW], { units })
    const { offers } = await remember(again)
    await again.say(north, { asset: { finding: 'yes' } })
    expect(await confirm(again, offers)).toMatchObject({ confirmed: 1, refused: [{ offerId: offers[0].id }] })
    expect(answersOf(await partOf(again, north)).asset.finding).toBe('yes')
    await expect(confirmOffers(person('viewer'), async () => [], { offerIds: ['a'] })).rejects.toMatchObject({
      code: 'forbidden',
    })
  })
})

describe('a statement', () => {
  async function denyFortinet() {
    const first = await receiveNotice([{ product: 'FortiOS' }], { units })
    await first.say(north, denial('我单位未使用Fortinet产品。'))
    await first.say(south, denial('We do not run FortiOS'))
    return first
  }

  it('is offered as widely as it was said, and is not made anew by being confirmed', async () => {
    await denyFortinet()
    expect(await offered(await receiveNotice([{ product: 'FortiWeb' }], { units }))).toEqual(['North'])
    expect(await offered(await receiveNotice([{ product: 'FortiOS\nAcme Gate' }], { units }))).toEqual([])
    const next = await receiveNotice([{ product: 'Fortinet FortiOS', versions: '< 9.0' }], { units })
    expect(await confirm(next)).toEqual({ confirmed: 2, refused: [] })
    expect(answersOf(await partOf(next, north)).asset).toMatchObject({
      finding: 'no',
      by: 'Wang',
      checked: expect.stringContaining('未使用Fortinet产品'),
    })
    expect((await listRemembered()).items.map(({ says }) => says.en)).toEqual([
      'Does not run FortiOS',
      'Runs no product of Fortinet',
    ])
    expect((await listRemembered({ kind: 'versions' })).total).toBe(0)
  })

  it('covers only its versions if it was a plain “no”', async () => {
    const first = await receiveNotice([{ product: 'Acme Gate', versions: '>= 1.2, < 2.0' }], { units })
    await first.say(north, { asset: { finding: 'no' } })
    const next = (versions) => receiveNotice([{ product: 'Acme Gate', versions }], { units }).then(offered)
    expect([await next('>= 1.4, < 1.10'), await next('>= 1.2, <= 2.0'), await next('< 1.5')]).toEqual([
      ['North'],
      [],
      [],
    ])
  })

  it('lapses for good when its unit’s inventory contradicts it', async () => {
    await denyFortinet()
    await addLedger(
      'unit,host,product,version\nNorth,waf-01,FortiWeb,7.6\nSouth,waf-01,FortiWeb,7.6\n,fw-01,FortiGate,7.6',
    )
    const next = await receiveNotice([{ product: 'FortiOS', versions: '< 3.0' }], { units })
    expect(await offered(next)).toEqual(['South'])
    await db().inventory.deleteMany()
    expect((await listRemembered({ unitId: north.id })).items).toMatchObject([
      { end: { how: 'lapsed', reason: { en: expect.stringContaining('FortiWeb 7.6 on waf-01') } } },
    ])
  })

  it('ends with a later answer, a correction or a withdrawal', async () => {
    const first = await denyFortinet()
    await (await receiveNotice([{ product: 'FortiMail' }], { units })).say(north, {
      asset: { finding: 'yes' },
    })
    const next = await receiveNotice([{ product: 'FortiOS' }], { units })
    expect(await offered(next)).toEqual(['South'])
    await withdrawStatement(LEAD, (await listRemembered({ unitId: south.id })).items[0].id)
    await first.say(null, denial('未使用该产品'))
    expect(await offered(next)).toEqual(['own'])
    // The head office spoke for itself, and this one would have it speak for all.
    expect(await offered(await receiveNotice([{ product: 'FortiOS' }]))).toEqual([])
    await first.say(null, { asset: { finding: 'unknown' } }, 0, { correct: true })
    expect(await offered(next)).toEqual([])
  })

  it('clears a dismissed name where it is proposed again, until a person finds it affected', async () => {
    const inventoryIds = [
      await addLedger('host,product,version\nweb-01,Acme Gatekeeper Portal,1.0\nweb-02,Acme Studio,1.0'),
    ]
    const receive = () => receiveNotice([{ product: 'Acme Gate' }], { inventoryIds })
    async function edit({ runIds: [runId] }, cells) {
      const { hosts, hostsVersion } = await loadCase(runId)
      await setHosts(
        ANALYST,
        runId,
        hosts.map((row) => (row.host === 'web-01' ? { ...row, ...cells } : row)),
        hostsVersion,
      )
    }
    await edit(await receive(), { status: 'not_affected', justification: '自研系统，与该产品无关' })
    const next = await receive()
    expect(await confirm(next)).toEqual({ confirmed: 1, refused: [] })
    expect((await loadCase(next.runIds[0])).hosts).toMatchObject([
      { host: 'web-01', status: 'not_affected', justification: expect.stringMatching(/^沿用.*自研系统/) },
      { host: 'web-02', status: 'unknown' },
    ])
    await edit(await receive(), { status: 'affected' })
    expect(await offered(await receive())).toEqual([])
  })
})
