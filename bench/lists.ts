// Every list as a whole page and through the API with many runs stored, and what the idle server then uses.
// npx tsx bench/lists.ts [RUNS] [--tiny]
import assert from 'node:assert/strict'
import { db } from '@/lib/platform/db/client'
import { currentStamp, sweptSetting } from '@/lib/triage/watch/stamp'
import { type ListCase, listCases } from './support/list-cases'
import { multiply } from './support/multiply'
import { makeOriginals } from './support/originals'
import { loadOf } from './support/processor'
import { against, median, sizeArgument, TINY, timed } from './support/script'
import { type Site, withSite } from './support/site'

const RUNS = sizeArgument(0, 100_000, 200)
const [ROUNDS, WORKFLOWS, IDLE_SECONDS] = TINY ? [1, 1, 0.1] : [9, 40, 20]
const GOAL_MS = 200

type Items = { id: string; runId?: string; subject?: { id: string } }[]

interface Reply {
  items?: Items
  events?: Items
  calls?: Items
  total?: unknown
}

async function medianOf<Value>(work: () => Promise<Value>): Promise<[Value, number]> {
  const [value, first] = await timed(work)
  const times = [first]
  while (times.length < ROUNDS) times.push((await timed(work))[1])
  return [value, median(times)]
}

/** Returns the slower of the page and the API. */
async function measure(site: Site, { label, page, api, total, empty = false }: ListCase): Promise<number> {
  const [html, pageTime] = await medianOf(async () => (await site.get(page)).toString())
  if (!api) {
    assert.match(html, /href="\/runs\/[\da-f-]{36}"/, label)
    console.log(`${label}: page ${Math.round(pageTime)} ms`)
    return pageTime
  }
  const [reply, apiTime] = await medianOf(() => site.api<Reply>('GET', api))
  const items = reply.items ?? reply.events ?? reply.calls ?? []
  assert.equal(items.length === 0, empty, label)
  if (total !== undefined) assert.equal(reply.total, total, label)
  for (const { id, runId, subject } of items) {
    const isShown = [subject?.id ?? id, runId].some((each) => each && html.includes(each))
    assert(isShown, `${label}: the page lacks ${id}.`)
  }
  console.log(`${label}: page ${Math.round(pageTime)} ms, API ${Math.round(apiTime)} ms`)
  return Math.max(pageTime, apiTime)
}

await withSite(async (site) => {
  const originals = await makeOriginals(site, WORKFLOWS)
  // Makes the overview's digests, so that they are copied too.
  await site.get('/')
  async function fill(): Promise<void> {
    await multiply(site.postgres.url, originals, RUNS)
    // The watch would have checked each triage when it finished.
    await sweptSetting.put(await currentStamp())
  }
  await (TINY ? fill() : site.restart(fill))
  const [runs, triages, questions, events] = await Promise.all([
    db().run.count(),
    db().triage.count(),
    db().question.count({ where: { state: 'open' } }),
    db().auditEvent.count(),
  ])
  console.log(
    `${runs} runs, ${triages} triages, ${questions} open questions, ${events} audit rows. Medians of ${ROUNDS}:`,
  )
  const times: number[] = []
  for (const each of listCases(originals, RUNS, WORKFLOWS)) times.push(await measure(site, each))
  console.log(`The slowest list: ${against(Math.max(...times), GOAL_MS)}`)
  const [own, database] = await loadOf([site.server().pid, site.postgres.pid], IDLE_SECONDS)
  console.log(`Idle, in % of a core: server ${own}; Postgres ${database}`)
})
