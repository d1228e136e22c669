import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { type BrowserContextOptions, expect } from '@playwright/test'
import { OPEN_PAGES } from '../test/access'
import { freePort } from '../test/free-port'
import {
  ADMIN,
  addPerson,
  alertIn,
  card,
  createFirstAccount,
  openPage,
  PASSWORD,
  PROMPTS,
  signIn,
  startTriage,
  test,
} from './support/browser'
import { type Server, startServer } from './support/server'

// People come in at PAICHA_URL, through a proxy that replaces the Host header as nginx does by default.
let server: Server
let url: string
let direct: string
let storageState: BrowserContextOptions['storageState']
const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, host: new URL(direct).host }
  const upstream = request(`${direct}${incoming.url}`, { method: incoming.method, headers }, (reply) =>
    reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
  )
  incoming.pipe(upstream.on('error', () => outgoing.destroy()))
})
test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  const port = await freePort()
  url = `http://paicha.test:${proxy.address().port}`
  direct = `http://127.0.0.1:${port}`
  server = await startServer({ env: { PORT: String(port), PAICHA_URL: url } })
})
test.afterAll(async () => {
  proxy.close().closeAllConnections()
  await server.stop()
})

/** In the session that the test of signing in began. */
const asAdmin = (browser) => openPage(browser, url, { storageState })

test('someone who reaches the port first cannot claim the first account', async ({ browser }) => {
  const page = await openPage(browser, url)
  await page.goto('/')
  await expect(page.getByLabel('Setup code')).toHaveValue('')
  expect(await page.content()).not.toContain(new URL(server.setupUrl).searchParams.get('code'))
  for (const [label, text] of Object.entries({
    Name: 'X',
    Email: 'x@example.test',
    Password: PASSWORD,
    'Setup code': 'guess',
  })) {
    await page.getByLabel(label).fill(text)
  }
  await page.getByRole('button', { name: 'Create the account' }).click()
  await expect(alertIn(page)).toContainText('not the setup code')

  await createFirstAccount(page, server)
  await page.getByRole('button', { name: 'Sign out' }).click()
  await page.waitForURL('/sign-in')
  await page.goto(server.setupUrl)
  await expect(page).toHaveURL('/sign-in')
})

test('every page turns a stranger away', async ({ request }) => {
  const paths = readdirSync('app', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('/page.tsx') && !OPEN_PAGES.includes(file))
    .map((file) => `/${file.replace(/\(\w+\)\/|\/?page\.tsx$/g, '').replace(/\[.+?\]/g, 'x')}`)
  expect(paths.length).toBeGreaterThan(5)
  for (const path of paths) {
    const reply = await request.get(`${direct}${path}`, { maxRedirects: 0 })
    expect(reply.headers().location, path).toMatch(/^\/sign-in/)
  }
})

test('signing in leads back to the page that was asked for, and never to another site', async ({
  browser,
}) => {
  const page = await openPage(browser, url)
  await page.goto('/settings/account')
  await page.getByLabel('Email').fill(ADMIN.email)
  await page.getByLabel('Password').fill('not the password')
  await page.getByRole('button', { name: 'Sign in' }).click()
  await expect(alertIn(page)).toContainText('is wrong')
  await signIn(page)
  await expect(page).toHaveURL('/settings/account')
  storageState = await page.context().storageState()

  await page.goto(`/sign-in?next=//${new URL(direct).host}/runs`)
  await expect(page).toHaveURL('/')
  await page.goto('/runs/no-such-run')
  await expect(page.getByText('There is no such page')).toBeVisible()
})

test('a viewer reads a triage and can change nothing, until an admin raises their role', async ({
  browser,
}) => {
  const admin = await asAdmin(browser)
  const viewer = await signIn(await openPage(browser, url), await addPerson(admin, 'Liu', 'viewer'))
  await startTriage(admin, 'CVE-2026-40887')
  expect(new URL(admin.url()).origin).toBe(url)
  await viewer.goto(admin.url())
  await expect(card(viewer, PROMPTS.asset)).toContainText('An analyst can answer')

  await admin.goto('/settings/people')
  await admin.getByLabel('Role of Liu').selectOption('analyst')
  await expect(admin.getByLabel('Role of Liu')).toHaveValue('analyst')
  await viewer.reload()
  await expect(viewer.getByRole('radio', { name: 'Yes' })).toBeEnabled()
})

test('a token made on the page works until it is revoked', async ({ browser, request }) => {
  const page = await asAdmin(browser)
  await page.goto('/settings/account')
  await page.getByLabel('What the token is for').fill('SOAR')
  await page.getByRole('button', { name: 'Create a token' }).click()
  const headers = { authorization: `Bearer ${await page.getByLabel('New token').inputValue()}` }
  const status = async () =>
    (await request.get(`${direct}/api/v1/workflows/vuln-triage`, { headers })).status()
  expect(await status()).toBe(200)
  await page.getByRole('button', { name: 'Revoke' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Revoke' }).click()
  await expect(page.getByText('SOAR')).toHaveCount(0)
  expect(await status()).toBe(401)
})

test('a webhook opens to its own key, and to no stranger or signed-in admin', async ({ request }) => {
  const cookie = storageState.cookies.map(({ name, value }) => `${name}=${value}`).join('; ')
  const headers = { origin: url, cookie }
  const data = { type: 'webhook', name: 'SIEM' }
  const made = await request.post(`${direct}/api/v1/workflows/vuln-triage/triggers`, { headers, data })
  const { path, key } = await made.json()
  const status = async (sent) =>
    (await request.post(`${direct}${path}`, { headers: sent, data: { text: 'CVE-2026-40887' } })).status()
  expect(await status({})).toBe(401)
  expect(await status({ 'x-api-key': 'wrong' })).toBe(401)
  expect(await status(headers)).toBe(401)
  expect(await status({ 'x-api-key': key })).toBe(200)
})

test('detection tools reach the guidance, and a broken import names its cause', async ({ browser }) => {
  const page = await asAdmin(browser)
  await page.goto('/settings/detection')
  await page.getByRole('button', { name: 'Add a tool' }).click()
  await page.getByLabel('Name').fill('ThreatBook TDP')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('listitem').filter({ hasText: 'ThreatBook TDP' })).toBeVisible()
  await startTriage(page, 'CVE-2026-40887')
  await expect(card(page, PROMPTS.asset)).toContainText('ThreatBook TDP')

  await page.goto('/settings/intelligence')
  await expect(page.getByLabel('Choose files')).toBeEnabled()
  await page.getByLabel('Choose files').setInputFiles({
    name: 'cut.json',
    mimeType: 'application/json',
    buffer: Buffer.from('{"cveMetadata": {'),
  })
  await expect(alertIn(page)).toContainText('cut.json')
})

test('changing a password keeps this session and ends the others', async ({ browser }) => {
  const [here, elsewhere] = [await asAdmin(browser), await signIn(await openPage(browser, url))]
  await here.goto('/settings/account')
  await here.getByLabel('Current password').fill(PASSWORD)
  await here.getByLabel('New password').fill('another long password')
  await here.getByLabel('What the token is for').fill('typed before')
  await here.getByRole('button', { name: 'Change the password' }).click()
  await expect(here.getByText('The password is changed')).toBeVisible()
  await expect(here.getByLabel('What the token is for')).toHaveValue('typed before')
  await here.reload()
  await expect(here).toHaveURL('/settings/account')
  await elsewhere.reload()
  await expect(elsewhere).toHaveURL('/sign-in')
  await signIn(elsewhere, ADMIN.email, 'another long password')
})
