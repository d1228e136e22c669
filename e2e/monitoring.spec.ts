import { expect } from '@playwright/test'
import { freePort } from '../test/free-port'
import { createFirstAccount, openPage, takePageFaults, test } from './support/browser'
import { runCli, type Server, startServer, temporaryHome } from './support/server'

let server: Server
let headers: { authorization: string }
test.beforeAll(async () => {
  server = await startServer()
})
test.afterAll(() => server.stop())
test.describe.configure({ mode: 'serial' })

const linesOf = (log: string) =>
  log
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

test('pages work under the policy, and injected scripts do not run', async ({ browser }) => {
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  await page.goto('/no/such/page')
  await page.getByRole('link').click()
  await page.getByRole('heading', { name: 'Start a triage' }).waitFor()
  expect((await page.request.get('/api/metrics')).status(), 'a session is no token').toBe(401)
  expect(takePageFaults()).toEqual([])

  // As if a page had let a user's markup through.
  const markup = '<script>ran = 1</script><img alt="" src="/icon.svg" onload="ran = 2">'
  await page.route('/runs', async (route) => {
    const response = await route.fetch()
    await route.fulfill({ response, body: (await response.text()).replace('</body>', `${markup}</body>`) })
  })
  await page.goto('/runs')
  const faults: string[] = []
  await expect
    .poll(() => faults.push(...takePageFaults()) && faults.join())
    .toMatch(/script-src-elem refused inline.*script-src-attr refused inline/)
  expect(await page.evaluate('typeof ran')).toBe('undefined')
})

test('every kind of reply has the headers, and an uploaded page is only a download', async () => {
  const { stdout } = await server.cli(['token', 'create', '--user', 'li@example.test', '--json'])
  headers = { authorization: `Bearer ${JSON.parse(stdout).token}` }
  const post = async (path: string, body: BodyInit) =>
    (await fetch(`${server.url}/api/v1${path}`, { method: 'POST', headers, body })).json()
  const triage = { workflowId: 'vuln-triage', input: { text: 'CVE-2026-40887' } }
  const run = await post('/runs?wait=60', JSON.stringify(triage))
  const form = new FormData()
  form.append('file', new Blob(['<script>alert(1)</script>'], { type: 'text/html' }), 'page.html')
  const { id } = await post(`/runs/${run.id}/attachments`, form)
  const upload = await fetch(`${server.url}/api/v1/attachments/${id}`, { headers })
  expect(Object.fromEntries(upload.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': expect.stringMatching(/^attachment/),
    'content-security-policy': "default-src 'none'; frame-ancestors 'none'; sandbox",
    'x-content-type-options': 'nosniff',
  })

  const script = /\/_next\/[^"]+\.js/.exec(await (await fetch(`${server.url}/sign-in`)).text())?.[0] ?? ''
  for (const path of ['/sign-in', '/runs', '/missing', '/robots.txt', script, '/answer/LINK-SECRET']) {
    const reply = await fetch(server.url + path, { redirect: 'manual' })
    expect(Object.fromEntries(reply.headers), path).toMatchObject({
      'content-security-policy': expect.stringMatching(
        /^script-src 'self' 'nonce-[^']+';.*object-src 'none'/,
      ),
      'x-content-type-options': 'nosniff',
      'referrer-policy': path.startsWith('/answer') ? 'no-referrer' : 'same-origin',
      'permissions-policy': expect.stringContaining('camera=()'),
    })
  }
})

test('the metrics hold the requests so far and the waiting run', async () => {
  const read = async () => (await fetch(`${server.url}/api/metrics`, { headers })).text()
  // A page is counted when its stream has ended, which may be after its headers were seen.
  await expect.poll(read).toContain('paicha_http_requests_total{method="GET",route="/answer/[token]",status=')
  const metrics = await read()
  expect(metrics).toContain('paicha_runs{status="waiting"} 1\n')
  expect(metrics).toMatch(/^nodejs_eventloop_lag_p99_seconds 0\.0*[1-9]/m)
  expect(metrics).not.toMatch(/paicha_figure_readable\S+ 0|LINK-SECRET/)
})

test('a worker answers on its own port', async () => {
  const port = String(await freePort())
  const url = `http://127.0.0.1:${port}`
  const worker = await startServer({ role: 'worker', home: server.home, env: { PAICHA_WORKER_PORT: port } })
  try {
    const statuses = ['/api/health', '/api/metrics', '/'].map(
      async (path) => (await fetch(url + path)).status,
    )
    expect(await Promise.all(statuses)).toEqual([200, 401, 404])
    const metrics = await fetch(`${url}/api/metrics`, { headers })
    expect(await metrics.text()).toContain('process_resident_memory_bytes')
    const clash = await runCli(server.home, ['worker'], { PAICHA_WORKER_PORT: port })
    expect(linesOf(clash.stderr).at(-1)).toMatchObject({
      level: 'error',
      message: expect.stringContaining('set PAICHA_WORKER_PORT'),
    })
  } finally {
    await worker.stop()
  }
})

test('a bad log setting stops the start', async () => {
  const { code, stderr } = await runCli(temporaryHome(), ['start'], { PAICHA_LOG_LEVEL: 'loud' })
  expect([code, stderr]).toEqual([2, expect.stringContaining('PAICHA_LOG_LEVEL must be one of')])
})

test('the whole log is JSON lines, Next’s own too, and holds no secret', async () => {
  // Next.js prints a warning of its own about an action that it does not know.
  await fetch(`${server.url}/sign-in`, {
    method: 'POST',
    headers: { 'next-action': '0'.repeat(42) },
    body: '[]',
  })
  const post = async (path: string, body: object) =>
    (
      await fetch(`${server.url}/api/v1${path}`, { method: 'POST', headers, body: JSON.stringify(body) })
    ).json()
  const start = (text: string) => post('/runs?wait=60', { workflowId: 'vuln-triage', input: { text } })
  const [failed, cancelled] = [await start(' '), await start('CVE-2026-40887')]
  for (const _twice of [1, 2]) await post(`/runs/${cancelled.id}/cancel`, {})
  const { stdout, stderr } = await server.stop()
  expect(linesOf(stderr).filter(({ message }) => message === 'Run ended')).toMatchObject([
    { runId: failed.id, status: 'failed', code: failed.error.code, nodeId: failed.error.nodeId },
    { runId: cancelled.id, status: 'cancelled' },
  ])
  const messages = linesOf(stderr).map(({ message }) => message)
  const life = ['Starting', 'Ready', 'Stopping', 'Stopped']
  expect(messages.filter((message) => life.includes(message))).toEqual(life)
  expect(messages).toEqual(expect.arrayContaining(['Request', expect.stringContaining('Server Action')]))
  expect(linesOf(stdout)).toHaveLength(1)
  const setupCode = new URL(server.setupUrl).searchParams.get('code')
  for (const secret of [setupCode, 'LINK-SECRET', headers.authorization.slice(7), 'wait='])
    expect(stderr).not.toContain(secret)
})
