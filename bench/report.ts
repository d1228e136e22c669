// A triage with thousands of hosts: the time to each file and page, and the slowest /api/health reply meanwhile.
// npx tsx bench/report.ts [HOSTS] [--tiny]
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { strFromU8, unzipSync } from 'fflate'
import type { EditionView } from '@/lib/report/editions/view'
import type { Run } from '@/lib/report/runs/get-run'
import { against, median, sizeArgument, TINY, timed } from './support/script'
import { type Site, withSite } from './support/site'
import { allowIssuing, answer, NO, REPORT, startTriage, takeStep } from './support/triages'

const HOSTS = sizeArgument(0, 5000, 20)
const ROUNDS = TINY ? 1 : 5
const GOAL_MS = 2000
const PROBE_PAUSE_MS = 5

const INVENTORY = [
  'host,ip,product,version,exposed,criticality,owner',
  ...Array.from(
    { length: HOSTS },
    (_, at) =>
      `shop-${at},10.0.${at >> 8}.${at % 256},vendure,3.${at % 5}.${at % 6},${at % 4 ? 'no' : 'yes'},high,电商${at % 40}组`,
  ),
].join('\n')

const figures = new Map<string, { times: number[]; stalls: number[] }>()

/** Times `work` while another client keeps asking for /api/health. */
async function measure<Value>(site: Site, label: string, work: () => Promise<Value>): Promise<Value> {
  let [working, slowest] = [true, 0]
  async function probe(): Promise<void> {
    while (working) {
      slowest = Math.max(slowest, (await timed(() => site.get('/api/health')))[1])
      await sleep(PROBE_PAUSE_MS)
    }
  }
  const finish = (): void => {
    working = false
  }
  const [[value, time]] = await Promise.all([timed(work).finally(finish), probe()])
  const { times = [], stalls = [] } = figures.get(label) ?? {}
  figures.set(label, { times: [...times, time], stalls: [...stalls, slowest] })
  return value
}

function checkFile(bytes: Buffer): void {
  const xml = strFromU8(unzipSync(bytes)['word/document.xml'] ?? new Uint8Array())
  assert.equal(new Set(xml.match(/>shop-\d+</g)).size, HOSTS, 'The report does not list every host.')
}

function checkGates({ gates }: Run | EditionView): void {
  assert.deepEqual([...new Set(gates.map(({ verdict }) => verdict))], ['green'])
}

async function round(site: Site, inventoryId: string, serial: number): Promise<void> {
  const run = await answer(site, await startTriage(site, { inventoryId }), {
    ask_asset_check: { finding: 'yes' },
    ask_exposure: { finding: 'yes' },
    ask_attack_traces: NO,
    ask_compromise: NO,
    ask_remediation: { finding: 'no' },
  })
  const download = async (label: string, path: string): Promise<void> =>
    checkFile(await measure(site, label, () => site.get(`/api/v1${path}`)))
  await download('Interim report', `/runs/${run.id}/report`)
  for (const tab of ['questions', 'hosts', 'report']) {
    const page = await measure(site, `Run page, ${tab} tab`, () => site.get(`/runs/${run.id}?tab=${tab}`))
    assert.match(page.toString(), /shop-\d+/)
  }
  const [ended, stored] = await measure(site, 'Last answer to stored report, with gates', async () => {
    const ended = await answer(site, run, { ask_report: REPORT })
    return [ended, await site.get(ended.reports[0]?.url ?? '')] as const
  })
  checkGates(ended)
  checkFile(stored)

  const draft = await site.api<EditionView>('POST', `/runs/${run.id}/editions`)
  await download('Draft edition', `/editions/${draft.id}/file`)
  const submitted = await measure(site, 'Submitting, with gates', () => takeStep(site, draft, 'submit'))
  const approved = await takeStep(site, submitted, 'decision', { approve: true })
  checkGates(await measure(site, 'Issuing, with gates', () => takeStep(site, approved, 'issue', { serial })))
  checkFile(await site.get(`/api/v1/editions/${draft.id}/file`))
}

await withSite(async (site) => {
  await allowIssuing()
  await site.get('/api/health')
  const { id } = await site.upload<{ id: string }>('/inventories', 'hosts.csv', INVENTORY)
  for (let serial = 1; serial <= ROUNDS; serial++) await round(site, id, serial)
})
console.log(`A triage with ${HOSTS} hosts, slowest of ${ROUNDS}, the first on a new server:`)
for (const [label, { times, stalls }] of figures) {
  const [worst, usual] = [Math.max(...stalls), median(stalls)].map(Math.round)
  console.log(
    `${label}: ${against(Math.max(...times), GOAL_MS)}, median ${Math.round(median(times))} ms; ` +
      `slowest health reply ${worst} ms, in the median round ${usual} ms`,
  )
}
