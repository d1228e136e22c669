import { text } from 'node:stream/consumers'
import timers from 'undici/lib/util/timers.js'
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { freePort } from '@/test/free-port'
import { listenOnLoopback, REFERENCE_PROGRAM, startReferenceServer } from '@/test/mcp-servers'
import { checkArguments, onlyNamed } from './arguments'
import { callRemoteTool, listRemoteTools } from './client'
import { masksOf, targetOf } from './connection'

const KEY = 'k3y7f3a9c'
const endpoint = (connection, timeoutSeconds = 30) => ({ name: 'ref', connection, timeoutSeconds })
const at = (url, rest = {}) => endpoint({ transport: 'http', url, ...rest })
const call = (server, name, args = {}, signal = new AbortController().signal) =>
  callRemoteTool(server, name, args, { signal, idempotencyKey: 'once' })

let reference: Awaited<ReturnType<typeof startReferenceServer>>
beforeAll(async () => {
  reference = await startReferenceServer()
})
afterAll(() => reference.close())
afterEach(() => vi.unstubAllEnvs())

describe('the reference server', () => {
  test.each(['/mcp', '/sse'])(
    'lists and runs its tools at %s, and gets the headers each time',
    async (path) => {
      const server = at(reference.origin + path, { headers: { 'X-Api-Key': KEY } })
      const tools = await listRemoteTools(server)
      expect(tools.find(({ name }) => name === 'get-sum').schema.required).toEqual(['a', 'b'])
      expect(tools.filter(({ unusable }) => unusable).map(({ name }) => name)).toEqual([
        'simulate-research-query',
      ])
      expect(await call(server, 'echo', { message: `排查 ${KEY}` })).toEqual({
        text: 'Echo: 排查 [secret X-Api-Key]',
        data: null,
        files: [],
      })
      expect(reference.headers.filter((each) => each['x-api-key'] !== KEY)).toEqual([])
    },
  )

  test('gives structured results and files', async () => {
    const server = at(`${reference.origin}/mcp`)
    expect((await call(server, 'get-structured-content', { location: 'Chicago' })).data.temperature).toBe(36)
    expect((await call(server, 'get-tiny-image')).files).toMatchObject([{ mimeType: 'image/png' }])
  })

  test('as a program, gets its own variables and none of ours, and only when programs are allowed', async () => {
    const server = endpoint({ ...REFERENCE_PROGRAM, env: { REGION: 'cn-north-1', API_KEY: KEY } })
    await expect(call(server, 'get-env')).rejects.toMatchObject({ code: 'mcp-stdio-off' })
    vi.stubEnv('PAICHA_MCP_STDIO', '1')
    vi.stubEnv('PAICHA_SECRET', 'ours alone')
    const { data } = await call(server, 'get-env')
    expect(data).toMatchObject({ REGION: 'cn-north-1', API_KEY: '[secret API_KEY]' })
    expect(Object.keys(data).filter((name) => /PAICHA|DATABASE/.test(name))).toEqual([])
  })

  test('its error, a time-out and a cancellation are failures', async () => {
    const server = at(`${reference.origin}/mcp`)
    await expect(call(server, 'get-sum', { a: 'one' })).rejects.toMatchObject({ code: 'mcp-tool-failed' })
    const slow = ['trigger-long-running-operation', { duration: 20, steps: 1 }]
    await expect(call({ ...server, timeoutSeconds: 0.2 }, ...slow)).rejects.toMatchObject({ code: 'timeout' })
    await expect(call(server, ...slow, AbortSignal.timeout(100))).rejects.toMatchObject({
      name: 'TimeoutError',
    })
  })
})

/** Shakes hands, and leaves the other requests to `answer`. */
async function mockServer(answer) {
  const { origin, close } = await listenOnLoopback(async (request, reply) => {
    const { id, method, params } = JSON.parse((await text(request)) || '{}')
    const json = (body) =>
      reply
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ jsonrpc: '2.0', id, ...body }))
    if (id === undefined) return reply.writeHead(method ? 202 : 405).end()
    if (method !== 'initialize') return answer({ request, reply, json, params })
    json({ result: { ...params, capabilities: { tools: {} }, serverInfo: params.clientInfo } })
  })
  onTestFinished(close)
  return at(`${origin}/s/path${KEY}/mcp?key=${KEY}`)
}

test('a long id in structured content keeps its digits', async () => {
  const written = '{"id": 9007199254740993}'
  const server = await mockServer(({ json }) =>
    json({ result: { content: [{ type: 'text', text: written }], structuredContent: JSON.parse(written) } }),
  )
  expect((await call(server, 'any')).data).toEqual({ id: '9007199254740993' })
})

describe('a server that misbehaves', () => {
  test.each([
    ['mcp-key-refused', /HTTP 401/, ({ reply, request }) => reply.writeHead(401).end(request.url)],
    ['mcp-unreachable', /HTTP 500/, ({ reply, request }) => reply.writeHead(500).end(request.url)],
    [
      'mcp-unreachable',
      /text\/html/,
      ({ reply }) => reply.writeHead(200, { 'content-type': 'text/html' }).end('<p>'),
    ],
    [
      'mcp-tool-failed',
      /bad/,
      ({ json, request }) => json({ error: { code: 500, message: `bad ${request.url}` } }),
    ],
    ['response-too-large', /8 MB/, ({ json }) => json({ result: { content: [], filler: 'x'.repeat(9e6) } })],
    [
      'mcp-unreachable',
      /closed/,
      ({ reply }) =>
        reply.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: {', () => reply.destroy()),
    ],
  ])('fails with %s (%s), and quotes no key', async (code, cause, answer) => {
    const error = await call(await mockServer(answer), 'search').catch((thrown) => thrown)
    expect(error).toMatchObject({ code, message: expect.stringMatching(cause), cause: undefined })
    expect(JSON.stringify([error, error.stack])).not.toContain(KEY)
  })

  test('names the cause when nothing listens, the path is wrong, or the program is missing or dies', async () => {
    await expect(listRemoteTools(at(`http://127.0.0.1:${await freePort()}`))).rejects.toThrow('ECONNREFUSED')
    await expect(listRemoteTools(at(`${reference.origin}/other`))).rejects.toThrow('HTTP 404')
    vi.stubEnv('PAICHA_MCP_STDIO', '1')
    await expect(listRemoteTools(endpoint({ transport: 'stdio', command: '/no/program' }))).rejects.toThrow(
      'was not found: /no/program',
    )
    const dying = {
      ...REFERENCE_PROGRAM,
      args: ['-e', 'console.error("bad", process.env.T)'],
      env: { T: KEY },
    }
    await expect(listRemoteTools(endpoint(dying))).rejects.toThrow('bad [secret T]')
  })
})

test('a call may be silent for longer than the 300 s at which fetch gives up', async () => {
  const anHourPasses = () => [1, 2].map(() => timers.tick(1_800_000))
  const fetching = vi.spyOn(globalThis, 'fetch')
  onTestFinished(() => fetching.mockRestore())
  const server = await mockServer(({ json }) => {
    anHourPasses()
    json({ result: { content: [{ type: 'text', text: 'done' }] } })
  })
  expect(await call({ ...server, timeoutSeconds: 7200 }, 'search')).toMatchObject({ text: 'done' })
  // Node's own has a clock that cannot be moved.
  expect(fetching).not.toHaveBeenCalled()
})

test('a list in pages is read to its end', async () => {
  const server = await mockServer(({ json, params: { cursor = 'a' } }) => {
    const tools = [{ name: cursor, inputSchema: { type: 'object' } }]
    json({ result: { tools, ...(cursor === 'a' && { nextCursor: 'b' }) } })
  })
  expect((await listRemoteTools(server)).map(({ name }) => name)).toEqual(['a', 'b'])
})

test('only the origin is shown, and a result keeps what is no credential', () => {
  const connection = {
    transport: 'http',
    url: `https://me:${KEY}@siem.test/mcp?index=firewall&token=${KEY}x`,
  }
  expect(targetOf(connection)).toBe('https://siem.test')
  expect(masksOf(connection).results.text(`firewall ${KEY}x`)).toBe('firewall [secret token]')
})

test('a key is hidden in results whatever its header is called, and a plain value is not', () => {
  const headers = {
    'X-Siem': 'q7Rk2mZp9XvB4nLw8TcY',
    'X-Id': '0b9c1f0e-5d1a-4c57-9f0b-7a3e2c6d8e41',
    'X-Site': 'shanghai-datacenter-02',
  }
  const { results } = masksOf({ transport: 'http', url: 'http://siem.test/mcp', headers })
  expect(results.json(Object.values(headers))).toEqual([
    '[secret X-Siem]',
    '[secret X-Id]',
    headers['X-Site'],
  ])
})

test('arguments are picked by the schema, however it names them, and checked in either dialect', async () => {
  const schema = {
    $defs: { query: { properties: { text: { type: 'string' } } } },
    allOf: [{ $ref: '#/$defs/query' }, { $ref: '#/allOf/1' }],
    properties: { level: { enum: ['low', 'high'] } },
    required: ['host'],
  }
  const named = { text: 1, level: 'x', host: 'h' }
  expect(onlyNamed(schema, { ...named, notes: 'private', constructor: 1 })).toEqual(named)
  for (const $schema of [undefined, 'http://json-schema.org/draft-07/schema#']) {
    await expect(
      checkArguments('t', { ...schema, allOf: [schema.allOf[0]], $schema }, named),
    ).rejects.toThrow('text: must be string; level: must be equal to one of the allowed values (low, high)')
  }
})
