// How soon a running server flags a KEV entry among many triages, and what a first large import costs it.
// npx tsx bench/watch.ts [TRIAGES] [RECORDS] [COMPONENTS] [--tiny]
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { cveRowOf } from '@/lib/evidence/intel/sources/cve'
import { saveRows } from '@/lib/evidence/intel/store'
import { db } from '@/lib/platform/db/client'
import type { Flag } from '@/lib/triage/watch/flags'
import { currentStamp, sweptSetting } from '@/lib/triage/watch/stamp'
import { hasWork } from '@/lib/triage/watch/sweep'
import { kevJson } from '@/test/intel-records'
import { generatedCve, generatedId } from './support/cve-records'
import { multiply } from './support/multiply'
import { against, sizeArgument, timed } from './support/script'
import { type Site, withSite } from './support/site'
import { answer, NO, REPORT, startTriage, VULNERABILITY } from './support/triages'

const TRIAGES = sizeArgument(0, 5000, 20)
const RECORDS = sizeArgument(1, 250_000, 60)
const COMPONENTS = sizeArgument(2, 100_000, 100)
const GOAL_MS = 10_000
/** Every twentieth record is about a product that is in use, and each product is on a hundred hosts. */
const [MATCHING_EVERY, PRODUCTS] = [20, Math.ceil(COMPONENTS / 100)]
const UNRELATED = Array.from({ length: 1400 }, (_, at) => `CVE-1999-${10_000 + at}`)

const productName = (at: number): string =>
  `q${[...String(1000 + (at % PRODUCTS))].map((digit) => 'bcdfghjklm'[Number(digit)]).join('')}gate`

function recordOf(index: number): object {
  const record = generatedCve(index) as { containers: { cna: { affected: object[] } } }
  const versions = [{ version: '2.0.0', lessThan: '2.5.0', status: 'affected', versionType: 'semver' }]
  const product = productName(index / MATCHING_EVERY)
  if (index % MATCHING_EVERY === 0)
    record.containers.cna.affected = [{ vendor: 'Acme', product, defaultStatus: 'unaffected', versions }]
  return record
}

function uploadLedger(site: Site, firstVersion: string, path = '/inventories'): Promise<{ id: string }> {
  const rows = Array.from({ length: COMPONENTS }, (_, at) => {
    const version = at === 0 ? firstVersion : `2.${Math.floor(at / PRODUCTS) % 10}.0`
    return `host-${Math.floor(at / 20)},${productName(at)},${version},${at < 200 ? 'yes' : 'no'}`
  })
  return site.upload(path, 'ledger.csv', ['host,product,version,internet_facing', ...rows].join('\n'))
}

async function until(isSo: () => Promise<boolean>): Promise<void> {
  for (const end = Date.now() + 3_600_000; !(await isSo()); await sleep(200)) assert(Date.now() < end)
}

const untilIdle = (): Promise<void> => until(async () => !(await hasWork()))
const readWatch = (site: Site) => site.api<{ flags: Flag[]; untriaged: number }>('GET', '/watch')

/** From the start of the upload until the last of `ids` leads the flags of its kind. */
async function timeKev(site: Site, ids: string[], day: number): Promise<number> {
  const catalog = JSON.stringify(kevJson([...UNRELATED, ...ids], `2024-06-${day}T00:00:00.000Z`))
  const isFlagged = ({ vulnerabilityId, lines }: Flag): boolean =>
    vulnerabilityId === ids.at(-1) && lines.some(({ en }) => /exploited|KEV/.test(en))
  const [, time] = await timed(async () => {
    await site.upload('/intel/import', 'known_exploited_vulnerabilities.json', catalog)
    await until(async () => (await readWatch(site)).flags.slice(0, 2).some(isFlagged))
  })
  return time
}

await withSite(async (site) => {
  const { id } = await uploadLedger(site, '2.0.0')
  const run = await answer(site, await startTriage(site), {
    ask_asset_check: { finding: 'yes' },
    ask_exposure: NO,
    ask_attack_traces: NO,
    ask_compromise: NO,
    ask_remediation: NO,
    ask_report: REPORT,
  })
  assert.equal(run.status, 'succeeded')
  await untilIdle()
  await site.restart(async () => {
    await multiply(site.postgres.url, [{ run, perThousand: 1000 }], TRIAGES)
    // Each copy gets a flaw of its own, and what the watch would have noted when it finished.
    await db()
      .$executeRaw`UPDATE "Triage" SET "vulnerabilityId" = 'CVE-2098-' || 10000 + serial WHERE "runId" <> ${run.id}`
    await db().$executeRaw`
      INSERT INTO "WatchedTriage" ("runId", ids, keys, assets, due, evidence, rules)
      SELECT copy."runId", array_replace(ids, ${VULNERABILITY}, "vulnerabilityId"), keys, assets, due, evidence, rules
      FROM "Triage" copy, "WatchedTriage" WHERE copy."runId" <> ${run.id}`
    await sweptSetting.put(await currentStamp())
  })
  const amongTriages = await timeKev(site, [VULNERABILITY], 10)
  console.log(
    `A KEV import flags one of ${await db().triage.count()} triages: ${against(amongTriages, GOAL_MS)}`,
  )
  assert.deepEqual(
    (await readWatch(site)).flags.map(({ runId }) => runId),
    [run.id],
  )

  await site.restart(async () => {
    // A first catalog bears on every triage that had none. Those checks are left out of what follows.
    await db().watchedTriage.updateMany({ data: { due: 0 } })
    await db().triage.updateMany({ data: { digested: true } })
    for (let start = 0; start < RECORDS; start += 250) {
      const indexes = Array.from({ length: Math.min(250, RECORDS - start) }, (_, at) => start + at)
      await saveRows(
        indexes.map((index) => cveRowOf(recordOf(index))),
        'import',
      )
    }
  })
  const started = performance.now()
  await until(async () => (await readWatch(site)).untriaged > 0)
  const meanwhile = await timeKev(site, [VULNERABILITY, generatedId(0)], 11)
  console.log(`The same while ${RECORDS} new records are being matched: ${against(meanwhile, GOAL_MS)}`)
  await until(async () => (await db().watchedFlaw.count({ where: { due: { gt: 0 } } })) === 0)
  const seconds = Math.round((performance.now() - started) / 1000)
  const peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${site.server().pid}/status`, 'utf8'))?.[1])
  const { untriaged } = await readWatch(site)
  assert.equal(untriaged, Math.ceil(RECORDS / MATCHING_EVERY))
  console.log(
    `Matching them with ${COMPONENTS} components: ${seconds} s; the server’s peak is ${peak >> 10} MB`,
  )
  await untilIdle()
  await site.get('/')
  console.log(
    `The home page with ${untriaged} flaws on offer: ${against((await timed(() => site.get('/')))[1], 200)}`,
  )

  await uploadLedger(site, '2.9.0', `/inventories/${id}/replace`)
  console.log(`A ledger replaced with one version changed: ${Math.round((await timed(untilIdle))[1])} ms`)
})
