import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { saveMcpServer, testMcpServer } from '@/lib/engine/tools/mcp/servers'
import { callTool } from '@/lib/engine/tools/registry'
import { runCheck } from '@/lib/ops/health/check'
import { SECRETS_CHECK } from '@/lib/ops/health/content-checks'
import { checkHealth } from '@/lib/ops/health/doctor'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { exportTrace } from '@/lib/report/runs/trace'
import { listRuns } from '@/lib/triage/runs/list-runs'
import { useDatabase } from '@/test/database'
import { startReferenceServer } from '@/test/mcp-servers'
import { mockService } from '@/test/mock-service'
import { answerAll, drive, startWorkflow } from '@/test/runs'
import { tablesHolding } from '@/test/triggers'
import { seal } from './seal'
import { setSecret } from './secrets'

useDatabase()
beforeEach(() => db().secret.deleteMany())
afterEach(() => vi.unstubAllEnvs())

const VALUE = 'canary-51d0be77'
const get = (url, headers = {}) => ({ type: 'http_request', method: 'GET', url, headers })
const sending = (url) => get(url, { key: '{{ secrets.KEY }}' })
const run = async (nodes, edges = [], input = {}) => drive(await startWorkflow(nodes, edges, input))
const allow = (...hosts) => vi.stubEnv('PAICHA_ALLOWED_HOSTS', hosts.join())
const save = (value, ...hosts) => setSecret(COMMAND_LINE, 'KEY', { value, hosts })

describe('a secret that release 0.1.0 stored with no hosts', () => {
  const store = (value) =>
    db().secret.create({
      data: { name: 'KEY', sealed: seal(value, 'secrets.KEY'), hosts: [], updatedByName: 'A' },
    })

  test('goes only to a host that an admin has named', async () => {
    const [named, other] = [await mockService(), await mockService()]
    allow(named.host, '127.0.0.0/8')
    await store(VALUE)
    expect((await run({ a: sending(other.url) })).error).toMatchObject({
      code: 'secret-host-not-allowed',
      message: expect.stringContaining('lists no hosts'),
    })
    expect(other.connections()).toBe(0)
    await run({ a: sending(named.url) })
    expect(named.requests).toMatchObject([{ headers: { key: VALUE } }])
  })

  test('or to the address that it is', async () => {
    const [own, other] = [await mockService(), await mockService()]
    allow('127.0.0.0/8')
    await store(`${own.url}/robot`)
    expect((await run({ a: get('{{ secrets.KEY }}') })).status).toBe('succeeded')
    expect((await run({ a: sending(other.url) })).error.code).toBe('secret-host-not-allowed')
  })

  test('is named by the doctor until it has some, which a new value needs too', async () => {
    await store(VALUE)
    const { checks } = await checkHealth({ gates: [] })
    expect(checks.find(({ id }) => id === 'secrets')).toMatchObject({
      verdict: 'red',
      failures: [{ en: expect.stringContaining('KEY') }],
    })
    await expect(setSecret(COMMAND_LINE, 'KEY', { value: 'another value' })).rejects.toThrow('List the hosts')
    await setSecret(COMMAND_LINE, 'KEY', { hosts: ['siem.test'] })
    expect((await runCheck(SECRETS_CHECK, true)).verdict).toBe('green')
    await expect(setSecret(COMMAND_LINE, 'KEY', { hosts: [] })).rejects.toThrow('List the hosts')
  })
})

describe('a value that comes back', () => {
  test('to steps that did not send it reaches no code and no table, and the run goes on', async () => {
    const own = await mockService()
    const logs = await mockService((reply, { url }) => {
      const seen = own.requests[0].headers.key
      reply.writeHead(url === '/bad' ? 500 : 200).end(JSON.stringify({ seen, encoded: btoa(seen) }))
    })
    allow(own.host, logs.host)
    await save(VALUE, own.host)
    const code = { type: 'javascript', code: 'outputs.parts = inputs.response.seen.split("-")' }
    const nodes = { send: sending(own.url), read: get(logs.url), code }
    const { output } = await run(nodes, ['send>read', 'read>code'])
    expect(output.parts).toEqual(['[secret KEY]'])
    expect((await run({ bad: get(`${logs.url}/bad`) })).error.message).toContain('[secret KEY]')
    for (const form of [VALUE, btoa(VALUE)]) expect(await tablesHolding(form)).toEqual([])
  })

  test('in an input, or out of code, is not stored either', async () => {
    await save(VALUE, 'siem.test')
    const made = 'const made = inputs.parts.join("-"); console.log(made); '
    const input = { note: `key=${VALUE}`, parts: VALUE.split('-') }
    const ending = (last) => run({ a: { type: 'javascript', code: made + last } }, [], input)
    expect(await ending('outputs.made = made')).toMatchObject({
      input: { note: 'key=[secret KEY]' },
      output: { made: '[secret KEY]' },
    })
    expect((await ending('throw new Error(made)')).error.message).toContain('[secret KEY]')
    expect(await tablesHolding(VALUE)).toEqual([])
  })

  test('in an answer is not stored', async () => {
    await save(VALUE, 'siem.test')
    const { id } = await run({
      ask: { type: 'ask', prompt: 'Logs?', fields: [{ key: 'log', type: 'text' }] },
    })
    const { output } = await answerAll(id, { ask: { log: `GET /?key=${VALUE}` } })
    expect(output.ask.values).toEqual({ log: 'GET /?key=[secret KEY]' })
    expect(await tablesHolding(VALUE)).toEqual([])
  })

  test('from an MCP server is hidden from whoever called the tool', async () => {
    const server = await startReferenceServer()
    onTestFinished(server.close)
    allow(new URL(server.origin).host)
    await save(VALUE, 'siem.test')
    await saveMcpServer(COMMAND_LINE, 'ref', {
      connection: { transport: 'http', url: `${server.origin}/mcp` },
    })
    await testMcpServer(COMMAND_LINE, 'ref')
    const context = { role: 'admin', idempotencyKey: 'a', signal: new AbortController().signal }
    expect((await callTool('mcp.ref.echo', { message: VALUE }, context)).text).toBe('Echo: [secret KEY]')
  })

  test('is not shown in a run that was stored before the secret was', async () => {
    const { id } = await run({ a: { values: { copy: '{{ note }}' } } }, [], { note: 'earlier-4e1a9c' })
    await save('earlier-4e1a9c', 'siem.test')
    const trace = [...(await exportTrace(id)).pieces].join('')
    expect(trace).toContain('[secret KEY]')
    expect(trace).not.toContain('4e1a9c')
  })

  test('in such a run cannot be spelt out by searching', async () => {
    const holder = await run({ a: {} }, [], { note: 'token=older-7c02f5' })
    const other = await run({ a: {} }, [], { note: 'token=older-news' })
    const found = async (search) => (await listRuns(1, { search })).items.map(({ id }) => id)
    expect(await found('older-7')).toEqual([holder.id])
    await save('older-7c02f5', 'siem.test')
    expect(await listRuns(1, { search: 'older-7' })).toEqual({ items: [], total: 0 })
    expect(await found('token=older')).toEqual([other.id])
    expect(await found(holder.id)).toEqual([holder.id])
  })

  test.each([
    ['https://svc:admin@siem.test/api', 'admin logged in'],
    ['https://svc:1@siem.test/api', 'web-01'],
    ['https://siem.test:8443', 'https://siem.test:8443/alerts/7'],
    ['siem.test', 'backup.siem.test'],
  ])('of %s leaves “%s” in other data as it is', async (value, text) => {
    await save(value, 'siem.test')
    expect((await run({ a: {} }, [], { text })).input).toEqual({ text })
  })

  test('as a short password of mixed letters is hidden anywhere', async () => {
    await save('xKqPzRtw', 'siem.test')
    expect((await run({ a: {} }, [], { text: 'pw=xKqPzRtw' })).input).toEqual({ text: 'pw=[secret KEY]' })
  })

  test('as a common word is hidden in its own hosts’ replies, and other data keeps the word', async () => {
    const answer = (reply) => reply.end('elastic-01')
    const [own, other] = [await mockService(answer), await mockService(answer)]
    allow(own.host, other.host)
    await save('elastic', own.host)
    expect((await run({ a: get(own.url) })).output.response).toBe('[secret KEY]-01')
    expect(await run({ a: get(other.url) }, [], { host: 'elastic-02' })).toMatchObject({
      input: { host: 'elastic-02' },
      output: { response: 'elastic-01' },
    })
  })
})
