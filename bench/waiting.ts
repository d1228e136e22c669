// What waiting runs cost an idle installation, and how soon a dead worker's run is taken over. Linux only.
// npx tsx bench/waiting.ts [RUNS] [SECONDS] [--tiny]
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { startFile, startRun } from '@/lib/engine/runs/start-run'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { closeDb, db } from '@/lib/platform/db/client'
import { closeQueue } from '@/lib/platform/db/queue'
import { getRun } from '@/lib/report/runs/get-run'
import { type Server, startServer } from '../e2e/support/server'
import { type Postgres, withPostgres } from './support/postgres'
import { loadOf } from './support/processor'
import { sizeArgument, TINY } from './support/script'

const RUNS = sizeArgument(0, 10_000, 6)
const SECONDS = sizeArgument(1, 20, 0.1)
const [WINDOWS, TIMER_SECONDS] = TINY ? [1, 1] : [3, 4]
const PATIENCE_MS = 600_000

const ASK = { type: 'ask', prompt: 'Is it so?', fields: [{ key: 'finding', type: 'finding' }] }
const WAITS = [ASK, { ...ASK, timeout_s: 86_400 }, { type: 'wait', seconds: 86_400 }]
const fileOf = (node: object): object => ({ start: 'only', nodes: [{ id: 'only', ...node }] })

async function until(holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS
  while (!(await holds())) {
    assert(Date.now() < deadline, 'The worker did not get there.')
    await sleep(50)
  }
}

let worker: Server

async function startWorker({ home, url }: Postgres): Promise<void> {
  worker = await startServer({ role: 'worker', home, env: { DATABASE_URL: url }, quiet: true })
}

async function idleLoad(label: string, postgres: Postgres): Promise<void> {
  if (!TINY) {
    // What autovacuum would do within minutes, which is the cost of starting runs and not of waiting.
    await db().$executeRaw`VACUUM ANALYZE`
    await closeQueue()
    await closeDb()
    await worker.stop()
    await startWorker(postgres)
    await sleep(SECONDS * 500)
  }
  const windows: string[][] = []
  while (windows.length < WINDOWS) windows.push(await loadOf([worker.pid, postgres.pid], SECONDS))
  const [own, database] = [0, 1].map((index) => windows.map((each) => each[index]).join(', '))
  console.log(`${label}, in % of a core: worker ${own}; Postgres ${database}`)
}

async function takeOver(postgres: Postgres): Promise<void> {
  const id = await startFile(COMMAND_LINE, fileOf({ type: 'wait', seconds: TIMER_SECONDS }), {})
  await until(async () => (await getRun(id)).steps.length > 0)
  await worker.kill()
  const killed = performance.now()
  if (TINY) await db().run.updateMany({ where: { id, status: 'running' }, data: { leaseUntil: new Date(0) } })
  await startWorker(postgres)
  await until(async () => (await getRun(id)).finishedAt !== null)
  const seconds = ((performance.now() - killed) / 1000).toFixed(1)
  assert.equal((await getRun(id)).status, 'succeeded')
  console.log(
    `From SIGKILL until another worker has finished the run: ${seconds} s${TINY ? ', with the lease cut short' : ''}`,
  )
}

await withPostgres(async (postgres) => {
  await startWorker(postgres)
  try {
    await idleLoad('No runs', postgres)
    for (const node of WAITS) {
      const { workflowId } = await getRun(await startFile(COMMAND_LINE, fileOf(node), {}))
      for (let count = 1; count < RUNS / WAITS.length; count++) await startRun(COMMAND_LINE, workflowId, {})
    }
    await until(
      async () => (await db().run.count({ where: { status: { in: ['queued', 'running'] } } })) === 0,
    )
    const waiting = await db().run.count({ where: { status: 'waiting' } })
    assert.equal(waiting, Math.ceil(RUNS / WAITS.length) * WAITS.length)
    await idleLoad(`${waiting} waiting runs`, postgres)
    await takeOver(postgres)
  } finally {
    await worker.stop()
    await closeQueue()
  }
})
