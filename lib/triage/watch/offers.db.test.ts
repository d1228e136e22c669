import { beforeAll, beforeEach, expect, it, vi } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { loadStoredFlaws } from '@/lib/evidence/intel/read-stored'
import { readKevCatalog, saveKev } from '@/lib/evidence/intel/sources/kev-catalog'
import { saveRows } from '@/lib/evidence/intel/store'
import { listInventories } from '@/lib/evidence/inventory/inventories'
import { db } from '@/lib/platform/db/client'
import { loadCase } from '@/lib/triage/cases/load-case'
import { useDatabase } from '@/test/database'
import { publishFlaw, uploadAssets } from '@/test/evidence'
import { kevJson, osvJson } from '@/test/intel-records'
import { ANALYST, drive, openTriage } from '@/test/runs'
import { Assets } from './assets'
import { markFlawsOf } from './due'
import { dismissFlag, pageOfFlags, startFromFlag } from './flags'
import { hasWork, sweep } from './sweep'

useDatabase()
beforeAll(() => installBuiltIns())
beforeEach(async () => {
  await db().inventory.deleteMany()
  await db().intelRecord.deleteMany()
  await db().intelCatalog.deleteMany()
  await db().watchFlag.deleteMany()
})

async function offers() {
  await sweep()
  expect(await hasWork()).toBe(false)
  return (await pageOfFlags('offers', 1)).flags
}
const offered = async () => (await offers()).map(({ vulnerabilityId }) => vulnerabilityId)

let day = 10
function publishOsv(id, aliases) {
  const bodyJson = JSON.stringify(osvJson(id, aliases))
  return saveRows([{ source: 'osv', id, aliases, updatedAt: `2024-03-${day++}T00:00:00Z`, bodyJson }], 'live')
}

it('ranks by exploitation, exposure, criticality, severity and certainty, in that order', async () => {
  const ranked = [
    ['alphagate', '2.1.0,no,low', 3],
    ['betagate', '2.1.0,yes,low', 3],
    ['gammagate', '2.1.0,,low', 3],
    ['deltagate', '2.1.0,no,critical', 3],
    ['kappagate', ',no,low', 9.8],
    ['sigmagate', '2.1.0,no,low', 5],
    ['omegagate', ',no,low', 5],
    ['safegate', '2.10.0,yes,critical', 9.8],
  ]
  const ids = ranked.map((_, at) => `CVE-2099-100${at}`)
  for (const [at, [product, , score]] of ranked.entries()) await publishFlaw(ids[at], { product, score })
  await saveKev(readKevCatalog(kevJson([ids[0]])), 'import')
  expect(await offered()).toEqual([])
  await uploadAssets(ranked.map(([product, rest]) => `${product}-host,${product},${rest}`))
  expect(await offered()).toEqual(ids.slice(0, -1))
  expect(await pageOfFlags('offers', 2, 5)).toMatchObject({ flags: { length: 2 }, total: 7 })
  await publishFlaw(ids[1], { state: 'REJECTED' })
  expect(await offered()).not.toContain(ids[1])
})

it('keeps a dismissed flaw away until it is worse than it was', async () => {
  const id = 'CVE-2099-2000'
  await publishFlaw(id, { score: 7.5 })
  const hosts = (count) => ['a', 'b', 'c'].slice(0, count).map((host) => `${host},gatekeeper,2.1.0,no,`)
  const replaces = await uploadAssets(hosts(2))
  await dismissFlag(ANALYST, (await offers())[0].id)
  expect(await offered()).toEqual([])
  await publishFlaw(id, { score: 7.6, fixedIn: '2.11.0' })
  for (const count of [1, 2]) {
    await uploadAssets(hosts(count), { replaces })
    expect(await offered()).toEqual([])
  }
  for (const worsen of [
    () => uploadAssets(hosts(3), { replaces }),
    () => publishFlaw(id, { score: 9.8 }),
    () => saveKev(readKevCatalog(kevJson([id])), 'import'),
  ]) {
    await worsen()
    expect(await offered()).toEqual([id])
    await dismissFlag(ANALYST, (await offers())[0].id)
  }
})

it.each([
  ['another host takes the place of one', ['a,gatekeeper,2.1.0,,', 'c,gatekeeper,,,'], 1],
  ['a doubtful host is affected in place of one', ['a,gatekeeper,,,', 'b,gatekeeper,2.1.0,,'], 1],
  ['an affected host is merely in doubt', ['a,gatekeeper,,,', 'b,gatekeeper,,,'], 0],
])('holds a dismissal against its hosts when %s', async (_, rows, count) => {
  await publishFlaw('CVE-2099-2100')
  const replaces = await uploadAssets(['a,gatekeeper,2.1.0,,', 'b,gatekeeper,,,'])
  await dismissFlag(ANALYST, (await offers())[0].id)
  expect(await offered()).toEqual([])
  await uploadAssets(rows, { replaces })
  expect(await offered()).toHaveLength(count)
})

it('does not hide a host that came before a dismissal was looked at', async () => {
  await publishFlaw('CVE-2099-2200')
  const replaces = await uploadAssets(['a,gatekeeper,2.1.0,,'])
  const [{ id }] = await offers()
  await uploadAssets(['b,gatekeeper,2.1.0,,'], { replaces })
  await dismissFlag(ANALYST, id)
  expect(await offered()).toEqual(['CVE-2099-2200'])
})

it('does not let a dismissal from 0.1.0 cover a host that comes after the upgrade', async () => {
  const id = 'CVE-2099-2300'
  const newsJson = JSON.stringify({ title: { en: 'Old', zh: '旧' }, lines: [] })
  await db().watchFlag.create({ data: { key: 'old', vulnerabilityId: id, newsJson, settledAt: new Date() } })
  await publishFlaw(id)
  const replaces = await uploadAssets(['a,gatekeeper,2.10.0,,'])
  expect(await offered()).toEqual([])
  await uploadAssets(['b,gatekeeper,2.1.0,,'], { replaces })
  expect(await offered()).toEqual([id])
})

it('offers a flaw in KEV although its record is rejected', async () => {
  const id = 'CVE-2099-2400'
  await publishFlaw(id, { state: 'REJECTED' })
  await saveKev(readKevCatalog(kevJson([id])), 'import')
  await uploadAssets(['g,Acme Gate,1.0,,'])
  expect(await offered()).toEqual([id])
})

it('goes on past a flaw that cannot be matched, says so though it was dismissed, and tries again', async () => {
  const [failing, sound] = ['CVE-2099-2501', 'CVE-2099-2500']
  await publishFlaw(failing)
  await uploadAssets(['a,gatekeeper,2.1.0,,'])
  await dismissFlag(ANALYST, (await offers())[0].id)
  await sweep()
  for (const id of [failing, sound]) await publishFlaw(id, { score: 5 })
  vi.spyOn(Assets.prototype, 'findAtRisk').mockRejectedValueOnce(new TypeError('Unforeseen'))
  expect(await offers()).toMatchObject([
    { vulnerabilityId: sound },
    { vulnerabilityId: failing, lines: [{}, { en: 'Unforeseen' }] },
  ])
  await uploadAssets(['z,othergate,1.0,,'])
  expect(await offered()).toEqual([sound])
})

it('offers no flaw that has a triage, unless that is cancelled', async () => {
  const id = 'CVE-2099-3000'
  await publishFlaw(id)
  await uploadAssets(['a,gatekeeper,2.1.0,,'])
  expect(await offered()).toEqual([id])
  const run = await openTriage(id)
  expect(await offered()).toEqual([])
  await publishFlaw(id, { score: 10 })
  expect(await offered()).toEqual([])
  await cancelRun(ANALYST, run.id)
  expect(await offered()).toEqual([id])
})

it('offers a flaw again when the triage that was started from its offer is cancelled', async () => {
  const id = 'CVE-2099-3100'
  await publishFlaw(id)
  await uploadAssets(['a,gatekeeper,2.1.0,,'])
  const first = await drive(await startFromFlag(ANALYST, (await offers())[0].id))
  expect(await offered()).toEqual([])
  await cancelRun(ANALYST, first.id)
  expect(await offered()).toEqual([id])
  expect(await startFromFlag(ANALYST, (await offers())[0].id)).not.toBe(first.id)
})

it('offers a flaw once under all its ids, and keeps its dismissal when it gets a CVE', async () => {
  const [ghsa, other, cve] = ['GHSA-2345-6789-cfgh', 'ACME-2099-1', 'CVE-2099-4000']
  await uploadAssets(['a,acme-gate,2.0.0,,'])
  await publishOsv(other, [])
  expect(await offered()).toEqual([other])
  await publishOsv(ghsa, [other])
  expect(await offered()).toEqual([ghsa])
  await dismissFlag(ANALYST, (await offers())[0].id)
  await publishOsv(ghsa, [other, cve])
  expect(await offered()).toEqual([])
  await saveKev(readKevCatalog(kevJson([cve])), 'import')
  expect(await offered()).toEqual([cve])
  const { claims, record, aliases, kevEntry } = await lookUp(cve, { storedOnly: true })
  expect(await (await loadStoredFlaws([cve]))(cve)).toMatchObject({
    intelligence: { claims, record, aliases, kevEntry },
  })
})

it('starts a triage of a flaw whose id is of no usual scheme', async () => {
  await uploadAssets(['a,acme-gate,2.0.0,,'])
  await publishOsv('GO-2099-0001', [])
  const run = await drive(await startFromFlag(ANALYST, (await offers())[0].id))
  expect((await loadCase(run.id)).hosts).toMatchObject([{ host: 'a', status: 'affected' }])
  expect(await offered()).toEqual([])
})

it('matches again only the flaws whose components a new file changes', async () => {
  await publishFlaw('CVE-2099-5000', { product: 'alphagate' })
  await publishFlaw('CVE-2099-5001', { product: 'betagate' })
  const replaces = await uploadAssets(['a,alphagate,2.1.0,,', 'b,betagate,2.1.0,,'])
  await sweep()
  await uploadAssets(['b,betagate,2.10.0,,', 'a,alphagate,2.1.0,,'], { replaces })
  await markFlawsOf(await Assets.load(await listInventories(), null))
  expect(await db().watchedFlaw.findMany({ where: { due: { gt: 0 } } })).toMatchObject([
    { id: 'CVE-2099-5001' },
  ])
  expect(await offered()).toEqual(['CVE-2099-5000'])
})

it('matches what an earlier release stored, past a stop and a damaged record, and keeps its dismissals', async () => {
  const [dismissed, damaged, sound] = ['CVE-2099-6000', 'CVE-2099-6001', 'CVE-2099-6002']
  for (const id of [dismissed, damaged, sound]) await publishFlaw(id)
  await uploadAssets(['a,gatekeeper,2.1.0,,'])
  await db().intelRecord.updateMany({ where: { id: damaged }, data: { bodyJson: '{' } })
  await db().$executeRaw`TRUNCATE "IntelChange", "WatchedFlaw", "WatchedTriage"`
  await db().setting.deleteMany({ where: { key: 'watch-swept' } })
  const newsJson = JSON.stringify({ title: { en: 'Old', zh: '旧' }, lines: [] })
  await db().watchFlag.create({
    data: { key: 'old', vulnerabilityId: dismissed, newsJson, settledAt: new Date() },
  })
  const stop = new AbortController()
  const stopped = sweep(stop.signal)
  stop.abort()
  await stopped
  expect(await offers()).toMatchObject([
    { vulnerabilityId: sound },
    { vulnerabilityId: damaged, lines: [{ en: 'It could not be checked for news.' }, {}] },
  ])
})
