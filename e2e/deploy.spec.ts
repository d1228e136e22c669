import { readFileSync } from 'node:fs'
import { expect, type Page } from '@playwright/test'
import { freePort } from '../test/free-port'
import { startMockModel } from '../test/mock-model'
import { lacksPrograms } from '../test/programs'
import {
  card,
  confirm,
  createFirstAccount,
  downloadDocx,
  openPage,
  PROMPTS,
  signIn,
  startTriage,
  test,
} from './support/browser'
import { type Container, composeConfig, paichaContainer, postgresContainer, ROOT } from './support/compose'
import { PROXY_ADDRESS, startNginx } from './support/nginx'
import { temporaryHome } from './support/server'

test.skip(lacksPrograms('docker-compose', 'nginx', 'openssl', 'pg_isready'))

const CVE = 'CVE-2026-40887'
/** With every character that would break a URL. */
const POSTGRES_PASSWORD = 'p@ss/w:rd#?%41 $x'

const started: { stop(): unknown }[] = []
test.afterEach(async () => {
  for (const part of started.splice(0).reverse()) await part.stop()
})

const health = (...containers: Container[]) => Promise.all(containers.map((each) => each.isHealthy()))

async function up(...containers: Container[]): Promise<void> {
  started.push(...containers)
  await Promise.all(containers.map((container) => container.start()))
  await untilHealthy(...containers)
}

function untilHealthy(...containers: Container[]): Promise<void> {
  return expect.poll(() => health(...containers), { intervals: [400], timeout: 90_000 }).not.toContain(false)
}

/** From inside the page, so by its cookie and through nginx. */
function api(page: Page, route: string, body?: object) {
  return page.evaluate(
    async ([route, body]) => {
      const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body }
      const reply = await fetch(`/api/v1${route}`, body ? post : {})
      if (!reply.ok) throw new Error(`${reply.status} ${await reply.text()}`)
      return reply.json()
    },
    [route, body && JSON.stringify(body)],
  )
}

test('Compose refuses to go on without a password', () => {
  expect(() => composeConfig({})).toThrow(/POSTGRES_PASSWORD.*set it in \.env/)
  expect(() => composeConfig({ POSTGRES_PASSWORD: '' })).toThrow(/POSTGRES_PASSWORD.*set it in \.env/)
})

test('only web is published, on loopback, and only the Python file weakens a container', () => {
  const { postgres, web, worker } = composeConfig({ POSTGRES_PASSWORD })
  expect(web.ports).toMatchObject([{ host_ip: '127.0.0.1', published: '3000', target: 3000 }])
  expect([postgres.ports, worker.ports, worker.container_name]).toEqual([undefined, undefined, undefined])

  const python = composeConfig({ POSTGRES_PASSWORD, WITH_PDF: '1' }, 'deploy/compose.python.yml')
  const unconfined = ['seccomp', 'apparmor', 'systempaths'].map((name) => `${name}=unconfined`)
  for (const [name, plain] of Object.entries({ web, worker })) {
    expect(plain).toMatchObject({
      security_opt: ['no-new-privileges:true'],
      build: { args: { WITH_PDF: '0' } },
    })
    expect(python[name]).toMatchObject({
      security_opt: [...plain.security_opt, ...unconfined],
      build: { args: { WITH_PDF: '1' } },
    })
  }
})

test('each documented setting reaches web and workers from .env', () => {
  const docs = ['install', 'reference/sources'].map((name) => readFileSync(`${ROOT}/docs/${name}.md`, 'utf8'))
  const fixedByTheImage = /^PAICHA_(HOME|HOST|POSTGRES|WORKER_PORT)$/
  const names = docs
    .flatMap((text) => text.match(/PAICHA_[A-Z_]+|\b[A-Z]+_PROXY\b/g))
    .filter((name) => !fixedByTheImage.test(name))
  expect(names).toEqual(expect.arrayContaining(['PAICHA_NVD_KEY', 'HTTPS_PROXY']))
  const settings = Object.fromEntries(names.map((name) => [name, name.toLowerCase()]))
  const { web, worker } = composeConfig({ POSTGRES_PASSWORD, ...settings })
  expect(web.environment).toMatchObject(settings)
  expect(worker.environment).toMatchObject(settings)
})

test('a private authority’s file is mounted where web and workers look for it', () => {
  const { web, worker } = composeConfig({ POSTGRES_PASSWORD, NODE_EXTRA_CA_CERTS: './ca.pem' })
  for (const { volumes, environment } of [web, worker]) {
    const mounted = volumes.find(({ target }) => target === environment.NODE_EXTRA_CA_CERTS)
    expect(mounted).toMatchObject({ source: `${ROOT}/ca.pem`, read_only: true })
  }
  expect(composeConfig({ POSTGRES_PASSWORD }).web.environment.NODE_EXTRA_CA_CERTS).toBe('')
})

test('while Paicha is down, nginx logs the failure and not the answer link', async ({ request }) => {
  const url = new URL(`https://127.0.0.1:${await freePort()}`)
  const nginx = await startNginx(url, String(await freePort()))
  started.push(nginx)
  await request.get(`${url}answer/not-for-the-log`, { ignoreHTTPSErrors: true })
  await expect.poll(nginx.accessLog).toContain('"GET /answer/" 502')
  expect(nginx.errorLog()).not.toContain('not-for-the-log')
})

test("Compose's services, as plain processes behind nginx with HTTPS", async ({ browser }) => {
  const url = new URL(`https://paicha.test:${await freePort()}`)
  const services = composeConfig({
    POSTGRES_PASSWORD,
    PORT: String(await freePort()),
    PAICHA_URL: url.origin,
    PAICHA_TRUSTED_PROXIES: PROXY_ADDRESS,
    PAICHA_OFFLINE: '1',
  })
  const postgres = await postgresContainer(services.postgres)
  const around = { postgresPort: postgres.port, volumes: { data: temporaryHome() } }
  const web = await paichaContainer(services.web, around)
  const workers = [
    await paichaContainer(services.worker, around),
    await paichaContainer(services.worker, around),
  ]

  await test.step('each is unhealthy until it has started', async () => {
    expect(await health(postgres, web, workers[0])).toEqual([false, false, false])
    await up(postgres)
    await up(web)
    expect(await health(workers[0])).toEqual([false])
  })

  const nginx = await startNginx(url, String(services.web.ports[0].target))
  started.push(nginx)
  const page = await openPage(browser, url.origin, {
    ignoreHTTPSErrors: true,
    extraHTTPHeaders: { 'x-forwarded-for': '203.0.113.9' },
  })
  const [setupUrl] = web.logs().match(/https:\/\/paicha\.test:\d+\/setup\?code=[\w%-]+/)

  await test.step("signing in sets a Secure cookie, and is audited with the browser's address", async () => {
    await createFirstAccount(page, { setupUrl })
    await page.context().clearCookies()
    await signIn(page)
    const sessions = (await page.context().cookies()).filter(({ name }) => name.includes('session'))
    expect(sessions).toMatchObject([{ secure: true, httpOnly: true }])
    const { events } = await api(page, '/audit')
    expect(events.find(({ action }) => action === 'sign-in.succeeded').detail).toEqual({
      client: '127.0.0.1',
    })
  })

  await test.step('a run waits for a worker, and its page follows it with no reload', async () => {
    await startTriage(page, CVE)
    const run = new URL(page.url()).pathname
    expect(await api(page, run)).toMatchObject({ status: 'queued' })
    await up(...workers)
    await expect(card(page, PROMPTS.asset)).toBeVisible()
    await confirm(page, 'Stop waiting')
    expect((await downloadDocx(page, 'Download the report')).text).toContain(CVE)
    expect(await api(page, `${run}?wait=60`)).toMatchObject({ status: 'succeeded' })
  })

  await test.step("an upload passes at 20 times nginx's default limit", async () => {
    const inventory = await page.evaluate(async () => {
      const bom = {
        bomFormat: 'CycloneDX',
        specVersion: '1.5',
        components: [{ name: 'vendure', version: '3.5.6' }],
      }
      const body = new FormData()
      body.set('file', new File([JSON.stringify(bom).slice(0, -1), ' '.repeat(20 << 20), '}'], 'bom.json'))
      return (await fetch('/api/v1/inventories', { method: 'POST', body })).text()
    })
    expect(inventory).toContain('"components":1')
  })

  await test.step('events arrive while their stream is open', async () => {
    const model = await startMockModel()
    started.push({ stop: model.close })
    await api(page, '/models', {
      provider: 'openai-compatible',
      model: 'qwen3.6-plus',
      baseUrl: model.baseUrl,
    })
    const { id } = await api(page, '/conversations', {})
    // The stream lasts as long as the turn, and the model answers only once an event has arrived.
    const firstEvent = page.waitForEvent('console', (message) => message.text().startsWith('event:'))
    model.reply(() => firstEvent.then(() => 'Straight through.'))
    const lastEvent = page.waitForEvent('console', (message) => message.text().includes('Straight through.'))
    await api(page, `/conversations/${id}/turns`, { text: 'Hello' })
    await page.evaluate((address) => {
      new EventSource(address).onmessage = ({ data }) => console.log(`event: ${data}`)
    }, `/api/v1/conversations/${id}/events`)
    await Promise.all([firstEvent, lastEvent])
  })

  await test.step('plain HTTP is redirected, and the log holds no secret address', async () => {
    const plain = await fetch(`http://127.0.0.1:${nginx.plainPort}/runs?a=1`, { redirect: 'manual' })
    expect(plain.headers.get('location')).toBe('https://paicha.test/runs?a=1')
    await page.goto('/answer/not-for-the-log')
    await expect.poll(nginx.accessLog).toContain('"GET /answer/"')
    expect(nginx.accessLog()).toContain('"GET /setup" 200')
    expect(nginx.accessLog()).not.toMatch(/not-for-the-log|code=/)
    await page.close()
  })

  await test.step('all are unhealthy while the database is away, and one worker is enough after', async () => {
    await workers[0].stop()
    expect(await health(...workers)).toEqual([false, true])
    await postgres.stop()
    expect(await health(postgres, web, workers[1])).toEqual([false, false, false])
    await postgres.start()
    await untilHealthy(postgres, web, workers[1])

    const { token } = JSON.parse(web.exec('token', 'create', '--user', 'ops@example.test', '--json'))
    const reply = await fetch(`http://127.0.0.1:${services.web.ports[0].target}/api/v1/runs?wait=60`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ workflowId: 'vuln-triage', input: { text: CVE } }),
    })
    expect(await reply.json()).toMatchObject({ status: 'waiting' })
  })
})
