// The engine from request to reply, start-up and memory, by the method used for n8n in docs/performance.md.
// npx tsx bench/engine.ts [--tiny] [--roles] [--n8n RESULTS.jsonl]…
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import { withConnection } from '@/lib/platform/db/connect'
import { prepareCluster, startCluster, stopCluster } from '@/lib/platform/db/embedded/cluster'
import { runCli, type Server, startServer, temporaryHome } from '../e2e/support/server'
import { freePort } from '../test/free-port'
import {
  callsASecond,
  client,
  latency,
  type Post,
  publish,
  residentMiB,
  timed,
  untilHealthy,
} from './engine/measure'
import { printTable } from './engine/table'
import { chain, JAVASCRIPT, QUESTION, SET } from './engine/workflows'
import { median } from './support/script'

const { values: options } = parseArgs({
  options: {
    tiny: { type: 'boolean' },
    /** `paicha web` and `paicha worker`, as under Compose, in place of `paicha start`. */
    roles: { type: 'boolean' },
    n8n: { type: 'string', multiple: true, default: [] },
  },
})
const SIZE = options.tiny
  ? { seconds: 0.1, samples: 1, answers: 1, restarts: 1, idleSeconds: 0 }
  : { seconds: 8, samples: 100, answers: 30, restarts: 3, idleSeconds: 30 }

const cluster = await prepareCluster(temporaryHome())
const home = temporaryHome()
const env = { DATABASE_URL: await startCluster(cluster), PORT: String(await freePort()) }
const url = `http://127.0.0.1:${env.PORT}`
let servers: Server[] = []

/** Returns the seconds until the health route answers. */
async function restart(): Promise<number> {
  await Promise.all(servers.map((server) => server.stop()))
  const began = performance.now()
  const roles = options.roles ? (['web', 'worker'] as const) : (['start'] as const)
  servers = await Promise.all(roles.map((role) => startServer({ role, home, env, quiet: true })))
  await untilHealthy(url)
  return (performance.now() - began) / 1000
}

function memory(): number {
  return servers.reduce((sum, { pid }) => sum + residentMiB(pid), 0)
}

async function chainCall(post: Post, node: object, length: number): Promise<() => Promise<number>> {
  const workflowId = await publish(post, chain(node, length))
  return () => timed(post, '/runs', { workflowId, input: { n: 0 } }, length)
}

async function answerCall(post: Post): Promise<() => Promise<number>> {
  const workflowId = await publish(post, QUESTION)
  return async () => {
    const { status, questions } = await post('/runs?wait=60', { workflowId })
    assert.equal(status, 'waiting')
    await sleep(50)
    return timed(post, `/questions/${questions[0]?.id}/answer`, { values: { n: 0 } }, 1)
  }
}

async function assertDurable(): Promise<void> {
  const { rows } = await withConnection(env.DATABASE_URL, (database) =>
    database.query(`
      SELECT current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS synchronous,
        (SELECT count(*)::int FROM "Run" run WHERE ("outputJson"::json->>'n')::int >
          (SELECT count("outputJson") FROM "Step" WHERE "runId" = run.id)) AS "runsLackingSteps"`),
  )
  assert.deepEqual(rows, [{ fsync: 'on', synchronous: 'on', runsLackingSteps: 0 }])
}

try {
  const account = ['--user', 'bench@example.com', '--role', 'editor']
  const { token } = JSON.parse((await runCli(home, ['token', 'create', ...account, '--json'], env)).stdout)
  const post = client(url, token)
  const restarts: number[] = []
  while (restarts.length < SIZE.restarts) restarts.push(await restart())
  await sleep(SIZE.idleSeconds * 1000)
  const idle = memory()

  const typical = (call: () => Promise<number>): Promise<number> => latency(call, SIZE.seconds, SIZE.samples)
  const short = await chainCall(post, SET, 20)
  const set20 = await typical(short)
  const clients = await callsASecond(short, SIZE.seconds)
  const code20 = await typical(await chainCall(post, JAVASCRIPT, 20))
  const set200 = await typical(await chainCall(post, SET, 200))
  const loaded = memory()
  const answer = await latency(await answerCall(post), Number.POSITIVE_INFINITY, SIZE.answers)
  const set2000 = await typical(await chainCall(post, SET, options.tiny ? 201 : 2000))
  await assertDurable()

  printTable({ set20, set200, code20, clients, answer, restart: median(restarts), idle, loaded }, options.n8n)
  if (!options.tiny) {
    console.log(
      `2,000 set nodes: ${set2000.toFixed(0)} ms, ${(set2000 / set200).toFixed(1)}× 200; goal 12× at most`,
    )
  }
} finally {
  await Promise.all(servers.map((server) => server.stop()))
  await stopCluster(cluster)
}
