import { existsSync, readdirSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { freePort } from '../test/free-port'
import { runCli, type Server, startServer, temporaryHome } from './support/server'

const servers: Server[] = []
test.afterEach(() => Promise.all(servers.splice(0).map((server) => server.stop())))

async function start(options?: Parameters<typeof startServer>[0]) {
  const server = await startServer(options)
  servers.push(server)
  return server
}

const postgresIsUp = (home: string) => existsSync(`${home}/postgres/data/postmaster.pid`)

async function createToken(home: string, user = 'admin@example.com'): Promise<string> {
  const { code, stdout, stderr } = await runCli(home, [
    'token',
    'create',
    '--user',
    user,
    '--role',
    'admin',
    '--json',
  ])
  expect(code, stderr).toBe(0)
  return JSON.parse(stdout).token
}

async function api(server: Server, token: string, route: string, body?: unknown) {
  const response = await fetch(`${server.url}/api/v1${route}`, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body ? JSON.stringify(body) : undefined,
  })
  expect(response.ok, await response.clone().text()).toBe(true)
  return response.json()
}

const TRIAGE = { workflowId: 'vuln-triage', input: { text: 'CVE-2026-40887' } }

test('a port in use is named before the data folder is touched', async () => {
  const { port } = new URL((await start()).url)
  const home = temporaryHome()
  const { code, stderr } = await runCli(home, ['start'], { PORT: port })
  expect(stderr).toContain(`Port ${port} on 127.0.0.1 is already in use`)
  expect(code).toBe(2)
  expect(readdirSync(home)).toEqual([])
})

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL'] as const) {
  test(`a waiting run is still there after ${signal} and a restart`, async () => {
    const first = await start()
    const token = await createToken(first.home)
    const run = await api(first, token, '/runs?wait=60', TRIAGE)
    expect(run.status).toBe('waiting')

    const { code } = await first.stop(signal)
    expect(code).toBe(signal === 'SIGKILL' ? null : 0)
    expect(postgresIsUp(first.home)).toBe(signal === 'SIGKILL')

    const second = await start({ home: first.home })
    expect(await api(second, token, `/runs/${run.id}`)).toMatchObject({
      status: 'waiting',
      questions: run.questions,
    })
    await second.stop()
    expect(postgresIsUp(first.home)).toBe(false)
  })
}

test('commands started together on a new folder all work, and leave nothing running', async () => {
  const home = temporaryHome()
  const tokens = await Promise.all(
    ['a', 'b', 'c', 'd'].map((name) => createToken(home, `${name}@example.com`)),
  )
  expect(new Set(tokens).size).toBe(4)
  expect(postgresIsUp(home)).toBe(false)
})

test('a command that races a starting server does not take the database from it', async () => {
  const home = temporaryHome()
  const [token, server] = await Promise.all([createToken(home), start({ home })])
  expect(await api(server, token, '/runs?wait=60', TRIAGE)).toMatchObject({ status: 'waiting' })
})

test('web and worker run as separate processes', async () => {
  const web = await start({ role: 'web' })
  const token = await createToken(web.home)
  const { id, status } = await api(web, token, '/runs', TRIAGE)
  expect(status).toBe('queued')
  const worker = await start({ role: 'worker', home: web.home })
  expect(await api(web, token, `/runs/${id}?wait=60`)).toMatchObject({ status: 'waiting' })
  await worker.stop()
  expect((await fetch(`${web.url}/api/health`)).status).toBe(200)
})

test('an unreachable database is named without its password', async () => {
  const address = `127.0.0.1:${await freePort()}/paicha`
  const { code, stdout, stderr } = await runCli(temporaryHome(), ['worker', '--json'], {
    DATABASE_URL: `postgres://paicha:hunter2@${address}`,
  })
  expect(JSON.parse(stdout).error).toEqual({
    code: 'database-unreachable',
    message: expect.stringContaining(address),
  })
  expect(stdout + stderr).not.toContain('hunter2')
  expect(code).toBe(3)
})

test('a usage error exits with 2, as JSON when asked', async () => {
  const { code, stdout } = await runCli(temporaryHome(), ['strat', '--json'])
  expect(JSON.parse(stdout).error).toEqual({ code: 'usage', message: expect.stringContaining("'strat'") })
  expect(code).toBe(2)
})
