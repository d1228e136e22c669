import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from '@playwright/test'
import { withConnection } from '../lib/platform/db/connect'
import { prepareCluster, startCluster, stopCluster } from '../lib/platform/db/embedded/cluster'
import { type Server, startServer, temporaryHome } from './support/server'

const RUNS = 200
/** More than two workers drive at once, so each of the three is in the middle of a call. */
const ALL_BUSY = 65
const PATIENT = { timeout: 150_000, intervals: [200] }

/** An outside service that notes each call's key, and can keep its callers waiting. */
async function startService() {
  const keys = new Map<string, string[]>()
  let held: (() => void)[] | null = null
  const server = createServer(({ url = '', headers }, response) => {
    keys.set(url, [...(keys.get(url) ?? []), String(headers['idempotency-key'])])
    const reply = () => void response.end('{}')
    if (held) held.push(reply)
    else reply()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    keys,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    waiting: () => held?.length ?? 0,
    hold: () => {
      held = []
    },
    release: () => {
      for (const reply of held ?? []) reply()
      held = null
    },
    close: () => server.close().closeAllConnections(),
  }
}

async function startInstallation() {
  const home = temporaryHome()
  const cluster = await prepareCluster(temporaryHome())
  const DATABASE_URL = await startCluster(cluster)
  const env = { DATABASE_URL, PAICHA_ALLOWED_HOSTS: '127.0.0.1' }
  const processes: Server[] = []
  async function start(role: 'web' | 'worker') {
    const started = await startServer({ home, env, role, quiet: true })
    processes.push(started)
    return started
  }
  const web = await start('web')
  const created = await web.cli(['token', 'create', '--user', 'a@example.com', '--role', 'admin', '--json'])
  const headers = { authorization: `Bearer ${JSON.parse(created.stdout).token}` }
  const send = (route: string, body?: unknown) =>
    fetch(`${web.url}/api/v1${route}`, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })
  const api = async (route: string, body?: unknown) => (await send(route, body)).json()
  return {
    start,
    send,
    api,
    sql: (text: string) => withConnection(DATABASE_URL, async (client) => (await client.query(text)).rows),
    async publish(nodes: { id: string }[]) {
      const edges = nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id }))
      const { id } = await api('/workflows', { start: nodes[0].id, nodes, edges })
      expect((await send(`/workflows/${id}/publish`, {})).status).toBe(200)
      return id
    },
    async restartPostgres(meanwhile: () => Promise<unknown>) {
      await stopCluster(cluster)
      await meanwhile()
      await startCluster(cluster, Number(new URL(DATABASE_URL).port))
    },
    async close() {
      await Promise.all(processes.map((each) => each.kill()))
      await stopCluster(cluster)
    },
  }
}

async function inLanes<Item>(items: Item[], work: (item: Item) => Promise<unknown>) {
  const left = [...items]
  await Promise.all(
    Array.from({ length: 6 }, async () => {
      while (left.length > 0) await work(left.shift() as Item)
    }),
  )
}

let service: Awaited<ReturnType<typeof startService>>
let paicha: Awaited<ReturnType<typeof startInstallation>>
test.beforeAll(async () => {
  service = await startService()
  paicha = await startInstallation()
})
test.afterAll(async () => {
  service.close()
  await paicha.close()
})

const call = (id: string) => ({
  id,
  type: 'http_request',
  method: 'POST',
  url: `${service.url}/${id}/{{ n }}`,
  timeout_s: 600,
})

test('a worker that is asked to stop finishes its call, and leaves the rest to the next', async () => {
  const worker = await paicha.start('worker')
  const workflowId = await paicha.publish([call('drained'), call('left')])
  service.hold()
  const { id } = await paicha.api('/runs', { workflowId, input: { n: 0 } })
  await expect.poll(service.waiting, PATIENT).toBe(1)
  const stopped = worker.stop()
  await expect.poll(worker.stderr, PATIENT).toContain('Stopping')
  service.release()
  expect((await stopped).code).toBe(0)
  expect(await paicha.api(`/runs/${id}`)).toMatchObject({
    status: 'queued',
    steps: [{ nodeId: 'drained', status: 'succeeded' }],
  })

  const next = await paicha.start('worker')
  expect((await paicha.api(`/runs/${id}?wait=120`)).status).toBe('succeeded')
  expect([...service.keys.values()].map((keys) => keys.length)).toEqual([1, 1])
  await next.stop()
  service.keys.clear()
})

test(`${RUNS} runs on 3 workers outlive kills, a freeze and a Postgres restart`, async () => {
  test.setTimeout(480_000)
  const workers = await Promise.all([1, 2, 3].map(() => paicha.start('worker')))
  const ask = { id: 'ask', type: 'ask', prompt: 'Which?', fields: [{ key: 'n', type: 'number' }] }
  const done = { id: 'done', type: 'set', values: { answer: '{{ ask.values.n }}' } }
  const workflowId = await paicha.publish([call('before'), ask, call('after'), done])
  const statuses = async () => {
    const rows = await paicha.sql(
      `SELECT status, count(*)::int FROM "Run" WHERE "workflowId" = '${workflowId}' GROUP BY 1`,
    )
    return Object.fromEntries(rows.map(({ status, count }) => [status, count]))
  }
  const numbers = Array.from({ length: RUNS }, (_, n) => n)
  const ids: string[] = []

  service.hold()
  await inLanes(numbers, async (n) => {
    ids[n] = (await paicha.api('/runs', { workflowId, input: { n } })).id
  })
  await expect.poll(service.waiting, PATIENT).toBeGreaterThanOrEqual(ALL_BUSY)
  await workers[0].kill()
  workers[1].signal('SIGSTOP')
  service.release()
  workers[0] = await paicha.start('worker')
  await expect.poll(statuses, PATIENT).toEqual({ waiting: RUNS })
  // It wakes holding results for runs that are no longer its own.
  workers[1].signal('SIGCONT')

  service.hold()
  const questions = new Map(
    (await paicha.sql('SELECT "runId", id FROM "Question"')).map(({ runId, id }) => [runId, id]),
  )
  const answering = inLanes(numbers, async (n) => {
    // As a script would: again after a server error. Only a repeat may be told that it was answered.
    for (let repeat = false; ; repeat = true) {
      const { status } = await paicha.send(`/questions/${questions.get(ids[n])}/answer`, { values: { n } })
      if (status < 500) return expect(repeat ? [200, 409] : [200]).toContain(status)
      await sleep(200)
    }
  })
  await expect.poll(service.waiting, PATIENT).toBeGreaterThanOrEqual(ALL_BUSY)
  await paicha.restartPostgres(async () => {
    await workers[2].kill()
    service.release()
  })
  workers[2] = await paicha.start('worker')
  await answering
  await expect.poll(statuses, PATIENT).toEqual({ succeeded: RUNS })

  await inLanes(numbers, async (n) => {
    const { output, steps, questions } = await paicha.api(`/runs/${ids[n]}`)
    expect({
      output,
      steps: steps.map(({ nodeId, status }) => `${nodeId} ${status}`),
      asked: questions.length,
    }).toEqual({
      output: { answer: n },
      steps: ['before', 'ask', 'after', 'done'].map((nodeId) => `${nodeId} succeeded`),
      asked: 1,
    })
  })
  expect(
    await paicha.sql(`SELECT action FROM "AuditEvent" WHERE action ~ '^run|^question' AND "subjectId" IN
    (SELECT id FROM "Run" WHERE "workflowId" = '${workflowId}') GROUP BY action, "subjectId" HAVING count(*) > 1`),
  ).toEqual([])
  const calls = [...service.keys]
  for (const step of ['before', 'after']) {
    expect(
      calls.some(([url, keys]) => url.startsWith(`/${step}`) && keys.length > 1),
      `${step} was repeated`,
    ).toBe(true)
  }
  expect(calls.filter(([, keys]) => new Set(keys).size > 1)).toEqual([])
  expect(new Set(calls.map(([, [key]]) => key)).size).toBe(2 * RUNS)
  for (const { code, stderr } of await Promise.all(workers.map((worker) => worker.stop())))
    expect(code, stderr).toBe(0)
})
