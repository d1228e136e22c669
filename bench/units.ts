// Sending a notice to many units, and many of them answering at once, all through HTTP. Linux only.
// npx tsx bench/units.ts [UNITS] [FLAWS] [AT_ONCE] [--tiny]
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { db } from '@/lib/platform/db/client'
import type { NoticeLink } from '@/lib/triage/inbox/unit-links'
import type { AnsweredFlaw } from '@/lib/triage/notices/answer-flaws'
import { generateLedger, writeLedgerCsv } from '@/test/ledger'
import { processorTime } from './support/processor'
import { against, sizeArgument, timed } from './support/script'
import { type Site, withSite } from './support/site'

const UNITS = sizeArgument(0, 500, 6)
const FLAWS = sizeArgument(1, 20, 2)
const AT_ONCE = sizeArgument(2, 40, 2)
const HOSTS_A_UNIT = 8
const [SENDING_GOAL_MS, ANSWERING_GOAL_MS] = [10_000, 5000]

const products = Array.from(
  { length: FLAWS },
  (_, at) => `gatekeeper${String.fromCharCode(97 + (at % 26)).repeat(3 + Math.floor(at / 26))}`,
)
const ledger = generateLedger({ units: UNITS, hosts: UNITS * HOSTS_A_UNIT, products })

/** Times `work`, while someone else keeps asking for a list that needs the database. */
async function measure<Value>(
  site: Site,
  label: string,
  goal: number | null,
  work: () => Promise<Value>,
): Promise<Value> {
  const pids = [site.server().pid, site.postgres.pid]
  let [isOver, slowest] = [false, 0]
  const bystander = (async () => {
    while (!isOver) {
      slowest = Math.max(slowest, (await timed(() => site.api('GET', '/inventories')))[1])
      await sleep(50)
    }
  })()
  const before = pids.map(processorTime)
  const [value, time] = await timed(work).finally(() => (isOver = true))
  const [server, database] = pids.map((pid, at) => Math.round(processorTime(pid) - (before[at] ?? 0)))
  await bystander
  console.log(`${label}: ${goal ? against(time, goal) : `${Math.round(time)} ms`}`)
  console.log(
    `  Processor: server ${server} ms, Postgres ${database} ms. Slowest other request: ${Math.round(slowest)} ms`,
  )
  return value
}

async function confirmNotice(site: Site): Promise<{ id: string; runIds: string[] }> {
  const inventory = await site.upload<{ id: string }>(
    '/inventories',
    'ledger.csv',
    String(writeLedgerCsv(ledger.rows)),
  )
  const { id } = await site.upload<{ id: string }>('/notices', 'notice.txt', '关于开展漏洞排查的通知')
  const { runIds } = await site.api<{ runIds: string[] }>('POST', `/notices/${id}/start`, {
    notice: { title: '关于开展漏洞排查的通知', deadline: '2099-04-24T17:00' },
    flaws: products.map((product) => ({ name: `${product}命令执行漏洞`, product, versions: '< 2.10.0' })),
    inventoryIds: [inventory.id],
  })
  for (const runId of runIds) await site.api('GET', `/runs/${runId}?wait=300`)
  return { id, runIds }
}

/** "Yes" where the ledger has an affected host of the unit, and "no" elsewhere. */
function answersOf(unit: string, runIds: string[]): { runId: string; values: { finding: string } }[] {
  return runIds.map((runId, at) => {
    const isHit = ledger.rows.some((row) => row.unit === unit && row.affected && row.product === products[at])
    return { runId, values: { finding: isHit ? 'yes' : 'no' } }
  })
}

async function answerByLink(site: Site, { unit, url }: NoticeLink, runIds: string[]): Promise<void> {
  const body = { name: '值班员', answers: answersOf(unit, runIds) }
  const { flaws } = await site.api<{ flaws: AnsweredFlaw[] }>('POST', `${new URL(url).pathname}/flaws`, body)
  assert.deepEqual(
    flaws,
    runIds.map((runId) => ({ runId, outcome: 'answered', error: null })),
  )
}

await withSite(async (site) => {
  const { units } = await site.api<{ units: { id: string }[] }>('POST', '/units', {
    text: ledger.units.join('\n'),
  })
  const { id, runIds } = await confirmNotice(site)
  const onAssets = { nodeId: 'ask_asset_check', unitId: { not: null } }

  await measure(site, `Sending ${FLAWS} flaws to ${UNITS} units`, SENDING_GOAL_MS, () =>
    site.api('POST', `/notices/${id}/units`, { unitIds: units.map((unit) => unit.id) }),
  )
  assert.equal(await db().question.count({ where: { ...onAssets, state: 'open' } }), FLAWS * UNITS)

  const { links } = await measure(site, 'Making their links', null, () =>
    site.api<{ links: NoticeLink[] }>('POST', `/notices/${id}/links`),
  )
  const [first, second] = [links.slice(0, AT_ONCE), links.slice(AT_ONCE, 2 * AT_ONCE)]
  await measure(site, `${AT_ONCE} units opening their links at once`, null, () =>
    Promise.all(first.map(({ url }) => site.get(new URL(url).pathname))),
  )
  await measure(site, `${AT_ONCE} units answering all ${FLAWS} flaws at once`, ANSWERING_GOAL_MS, () =>
    Promise.all(first.map((link) => answerByLink(site, link, runIds))),
  )
  assert.equal(await db().question.count({ where: { ...onAssets, state: 'answered' } }), FLAWS * AT_ONCE)

  const singles = await db().question.findMany({
    where: { ...onAssets, runId: runIds[0], unitId: { in: second.map(({ unitId }) => unitId) } },
    select: { id: true },
  })
  await measure(
    site,
    `${AT_ONCE} single answers at once, each replied to with the whole run`,
    ANSWERING_GOAL_MS,
    () =>
      Promise.all(
        singles.map((each) =>
          site.api('POST', `/questions/${each.id}/answer`, { values: { finding: 'unknown' } }),
        ),
      ),
  )
  assert.equal(
    await db().question.count({ where: { ...onAssets, state: 'answered' } }),
    (FLAWS + 1) * AT_ONCE,
  )
})
