// What waiting runs cost an idle installation, and how soon a dead worker's run is taken over. Linux only.
// npm run build && tsx bench/waiting.ts [RUNS] [SECONDS]
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { COMMAND_LINE } from '@/lib/accounts/roles'
import { closeDb, db } from '@/lib/db/client'
import { prepareCluster, startCluster, stopCluster } from '@/lib/db/embedded/cluster'
import { closeQueue } from '@/lib/db/queue'
import { getRun } from '@/lib/runs/get-run'
import { startFile, startRun } from '@/lib/runs/start-run'
import { startServer, temporaryHome } from '../e2e/support/server'

const RUNS = Number(process.argv[2] ?? 10_000)
const SECONDS = Number(process.argv[3] ?? 20)
const WINDOWS = 3
const TICKS_A_SECOND = 100

const ASK = { type: 'ask', prompt: 'Is it so?', fields: [{ key: 'finding', type: 'finding' }] }
const WAITS = [ASK, { ...ASK, timeout_s: 86_400 }, { type: 'wait', seconds: 86_400 }]
const fileOf = (node: object): object => ({ start: 'only', nodes: [{ id: 'only', ...node }] })

/** Processor time of a process and its children, those that have ended included. */
function ticks(pid: number): number {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? []
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? []
    return [...fields.slice(11, 15).map(Number), ...children.map((child) => ticks(Number(child)))].reduce(
      (a, b) => a + b,
    )
  } catch {
    return 0
  }
}

async function until(holds: () => Promise<boolean>): Promise<void> {
  while (!(await holds())) await sleep(100)
}

const cluster = await prepareCluster(temporaryHome())
process.env.DATABASE_URL = await startCluster(cluster)
const postgres = Number.parseInt(readFileSync(`${cluster.folder}/data/postmaster.pid`, 'utf8'), 10)
const options = {
  role: 'worker',
  home: temporaryHome(),
  env: { DATABASE_URL: process.env.DATABASE_URL },
} as const
let worker = await startServer(options)

async function idleLoad(label: string): Promise<void> {
  // What autovacuum would do within minutes, which is the cost of starting runs and not of waiting.
  await db().$executeRaw`VACUUM ANALYZE`
  await closeQueue()
  await closeDb()
  await worker.stop()
  worker = await startServer(options)
  await sleep(SECONDS * 500)
  const pids = [worker.pid, postgres]
  const windows: string[][] = []
  while (windows.length < WINDOWS) {
    const before = pids.map(ticks)
    await sleep(SECONDS * 1000)
    windows.push(
      pids.map((pid, index) =>
        (((ticks(pid) - (before[index] ?? 0)) / TICKS_A_SECOND / SECONDS) * 100).toFixed(1),
      ),
    )
  }
  const [own, database] = pids.map((_, index) => windows.map((each) => each[index]).join(', '))
  console.log(`${label}, in % of a core: worker ${own}; Postgres ${database}`)
}

try {
  await idleLoad('No runs')
  for (const node of WAITS) {
    const { workflowId } = await getRun(await startFile(COMMAND_LINE, fileOf(node), {}))
    for (let count = 1; count < RUNS / WAITS.length; count++) await startRun(COMMAND_LINE, workflowId, {})
  }
  await until(async () => (await db().run.count({ where: { status: { not: 'waiting' } } })) === 0)
  await idleLoad(`${await db().run.count()} waiting runs`)

  const id = await startFile(COMMAND_LINE, fileOf({ type: 'wait', seconds: 4 }), {})
  await until(async () => (await getRun(id)).steps.length > 0)
  await worker.kill()
  const killed = performance.now()
  worker = await startServer(options)
  await until(async () => (await getRun(id)).status === 'succeeded')
  console.log(
    `From SIGKILL until another worker has finished the run: ${((performance.now() - killed) / 1000).toFixed(1)} s`,
  )
} finally {
  await worker.stop()
  await closeQueue()
  await closeDb()
  await stopCluster(cluster)
}
