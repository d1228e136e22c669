// From a CVE id to the first question, request to reply, on imported intelligence.
// npx tsx bench/first-question.ts [RECORDS] [--tiny]
import assert from 'node:assert/strict'
import { findCase } from '@/lib/triage/cases/load-case'
import { kevJson } from '@/test/intel-records'
import { generatedCve, generatedId } from './support/cve-records'
import { against, median, sizeArgument, TINY, timed } from './support/script'
import { type Site, withSite } from './support/site'
import { startTriage } from './support/triages'

const RECORDS = sizeArgument(0, 20_000, 30)
const [RESTARTS, ROUNDS] = TINY ? [0, 2] : [3, 50]
const GOAL_MS = 500
/** About KEV's share of the records. */
const LISTED_EVERY = 15

const indexes = Array.from({ length: RECORDS }, (_, index) => index)
let asked = 0

/** Each time another record. The first is one of the largest, as is every fiftieth. */
async function ask(site: Site): Promise<number> {
  const index = (asked++ * 7919) % RECORDS
  const [run, time] = await timed(() => startTriage(site, { text: generatedId(index) }))
  assert.deepEqual(
    run.questions.map(({ nodeId, state }) => [nodeId, state]),
    [['ask_asset_check', 'open']],
  )
  const { record, kev } = (await findCase(run.id))?.intelligence ?? {}
  assert.deepEqual(
    [record?.id, record?.origin, kev],
    [generatedId(index), 'import', index % LISTED_EVERY === 0],
  )
  return time
}

await withSite(async (site) => {
  const lines = indexes.map((index) => JSON.stringify(generatedCve(index)))
  await site.upload('/intel/import', 'cves.jsonl', lines.join('\n'))
  const listed = indexes.filter((index) => index % LISTED_EVERY === 0).map(generatedId)
  await site.upload('/intel/import', 'kev.json', JSON.stringify(kevJson(listed, '2026-01-01T00:00:00.000Z')))
  const cold: number[] = []
  do {
    if (RESTARTS > 0) await site.restart()
    cold.push(await ask(site))
  } while (cold.length < RESTARTS)
  const warm: number[] = []
  while (warm.length < ROUNDS) warm.push(await ask(site))
  console.log(`From id to first question, with ${RECORDS} records imported:`)
  console.log(`A server's first triage, median of ${cold.length}: ${against(median(cold), GOAL_MS)}`)
  console.log(
    `Later ones, median of ${ROUNDS}: ${against(median(warm), GOAL_MS)}, slowest ${Math.round(Math.max(...warm))} ms`,
  )
})
