import { get, type RequestListener } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { environment } from '@/lib/platform/config/environment'
import { packageRoot } from '@/lib/platform/config/package-root'
import { captureLog } from '@/test/captured-log'
import { freePort } from '@/test/free-port'
import { appRoutes } from './app-routes'
import { front } from './front'
import { listen } from './http-server'
import { routeMatcher } from './routes'
import { logPrinted } from './server-log'

async function start(listener: RequestListener | null, variables = {}): Promise<string> {
  const port = await freePort()
  const server = await listen('127.0.0.1', port, { front: front(environment(variables), true) })
  onTestFinished(server.close)
  if (listener) server.handleWith(listener)
  return `http://127.0.0.1:${port}`
}

const empty: RequestListener = (_request, response) => response.end()

test('every route is known by its own pattern, and any other path as "other"', () => {
  const routes = appRoutes(packageRoot(), true)
  const routeOf = routeMatcher(routes)
  expect(routes).toEqual(expect.arrayContaining(['/', '/sign-in', '/answer/[token]']))
  expect(routes.map((route) => routeOf(route.replace(/\[.*?\]+/g, 'x')))).toEqual(routes)
  expect(routeOf('/api/v1/no/such')).toMatch(/^\/api\/v1\/\[+\.{3}/)
  for (const path of ['/answer/x/y', '//answer/x', '/%61nswer/x', '*']) expect(routeOf(path)).toBe('other')
})

test('a request is logged with nothing of its address or credentials', async () => {
  const entries = captureLog()
  const url = await start(empty)
  const headers = { authorization: 'Bearer SECRET', 'x-request-id': 'SECRET', 'x-paicha-client': 'SECRET' }
  const paths = ['/answer/SECRET', '/api/v1/hooks/SECRET?key=SECRET', '/setup?code=SECRET', '/SECRET']
  const replies = []
  for (const path of ['/api/health', ...paths]) replies.push(await fetch(url + path, { headers }))
  await expect.poll(() => entries.length).toBe(paths.length)
  const lines = entries.map((entry) => JSON.parse(entry))
  expect(lines.map(({ route }) => route)).toEqual([
    '/answer/[token]',
    '/api/v1/hooks/[id]',
    '/setup',
    'other',
  ])
  expect(lines[0]).toMatchObject({
    method: 'GET',
    status: 200,
    durationMs: expect.any(Number),
    requestId: replies[1].headers.get('x-request-id'),
    client: '127.0.0.1',
  })
  expect(entries.join()).not.toContain('SECRET')
})

test('a client that leaves before the reply is not logged as served', async () => {
  const entries = captureLog()
  const leaving = new AbortController()
  const url = await start(() => leaving.abort())
  get(url, { signal: leaving.signal }).on('error', () => {})
  await expect
    .poll(() => entries.map((entry) => JSON.parse(entry).status), { timeout: 20_000 })
    .toEqual([499])
})

test('a path that cannot be decoded is the client’s fault', async () => {
  captureLog()
  const url = await start(empty)
  const statuses = ['/runs/%E0', '/runs/%', '/runs/%E6%BC%8F?q=%'].map(
    async (path) => (await fetch(url + path)).status,
  )
  expect(await Promise.all(statuses)).toEqual([400, 400, 200])
})

test('each request has a new nonce, whatever the client sends', async () => {
  const url = await start((request, response) => response.end(request.headers['content-security-policy']))
  const ask = () => fetch(url, { headers: { 'content-security-policy': "script-src 'nonce-mine'" } })
  const [first, second] = [await ask(), await ask()]
  const policy = first.headers.get('content-security-policy')
  expect(policy).toMatch(/^script-src 'self' 'nonce-[\w+/]{22}=='/)
  expect(await first.text()).toBe(policy)
  expect(await second.text()).not.toBe(policy)
})

test.each([
  ['https://paicha.example', 'max-age=31536000'],
  ['http://paicha.example', null],
  ['', null],
])('with PAICHA_URL=%s, HSTS is %s, even while starting', async (PAICHA_URL, expected) => {
  captureLog()
  const { status, headers } = await fetch(await start(null, { PAICHA_URL }))
  expect([status, headers.get('x-content-type-options')]).toEqual([503, 'nosniff'])
  expect(headers.get('strict-transport-security')).toBe(expected)
})

test('what a library prints keeps its error’s stack and loses its colours', () => {
  const entries = captureLog()
  logPrinted('error', ['\u001b[31m⨯\u001b[39m %d of', 2, new Error('bad')])
  expect(JSON.parse(entries[0])).toMatchObject({
    message: '⨯ 2 of bad',
    error: { stack: expect.stringContaining('front.test.ts') },
  })
})
