import { expect, type Page } from '@playwright/test'
import { cveJson } from '../test/intel-records'
import { mockTdp, TDP_CREDENTIALS, tdpAlert, tdpService } from '../test/mock-tdp'
import { lacksPrograms } from '../test/programs'
import {
  answer,
  card,
  createFirstAccount,
  downloadDocx,
  openPage,
  PROMPTS,
  signIn,
  test,
} from './support/browser'
import { writeAccessLog } from './support/nginx'
import { type Server, startServer } from './support/server'
import { sessionApi } from './support/session-api'

const CVE = 'CVE-2026-40887'
const DAY_MS = 86_400_000

let server: Server
test.beforeAll(async ({ browser }) => {
  server = await startServer()
  await createFirstAccount(await openPage(browser, server.url), server)
})
test.afterAll(() => server.stop())

/** Returns the run's path, once these hosts are on record as affected. */
async function startWithHosts(page: Page, hosts: string[][], facts = {}): Promise<string> {
  const input = { text: CVE, facts }
  const { id } = await sessionApi(page).send('POST', '/runs?wait=60', { workflowId: 'vuln-triage', input })
  await page.goto(`/runs/${id}`)
  const table = ['host,ip,version', ...hosts.map((row) => `${row.join()},3.5.6`)].join('\n')
  await answer(page, PROMPTS.asset, 'Yes', { 'Paste hosts': table })
  return `/runs/${id}`
}

async function dropLog(page: Page, buffer: Buffer, host: string): Promise<void> {
  const zone = page.getByRole('group', { name: 'Search logs' })
  await expect(zone.getByLabel('Choose logs')).toBeEnabled()
  await zone.getByLabel('Choose logs').setInputFiles({ name: 'access.log', mimeType: 'text/plain', buffer })
  await zone.getByLabel(host).check()
  await zone.getByRole('button', { name: 'Search', exact: true }).click()
}

async function readReport(page: Page, run: string): Promise<string> {
  await page.goto(`${run}?tab=report`)
  return (await downloadDocx(page, 'Download an interim report')).text
}

test('a log from nginx suggests the answer, and a unit’s log of one day clears nothing', async ({
  browser,
}) => {
  test.skip(lacksPrograms('nginx'))
  const visits = ['/', '/shop-api?query=products'].map((path) => ({ from: '127.0.0.1', path }))
  const attempts = [2, 2, 3, 4, 4].map((last) => ({
    from: `127.0.0.${last}`,
    path: '/shop-api?languageCode=en%27--',
  }))
  const page = await signIn(await openPage(browser, server.url))
  const run = await startWithHosts(page, [['shop-01', '10.0.1.11']], {
    indicators: "/shop-api?languageCode=en'",
  })
  await dropLog(page, await writeAccessLog([...visits, ...attempts]), 'shop-01')

  const traces = card(page, PROMPTS.traces)
  await expect(traces).toContainText(/access\.log, .+, shop-01: 5 attempts from 3 addresses/)
  await expect(traces.getByRole('radio', { name: 'Yes' })).toBeChecked()
  await expect(traces.getByLabel('What was examined')).toHaveValue(/^access\.log, .+, shop-01$/)
  await traces.getByText('Rows and query').click()
  await expect(traces.getByText('127.0.0.3 → shop-01')).toBeVisible()
  // Every one of them got a 200.
  await expect(card(page, PROMPTS.compromise).getByRole('radio', { checked: true })).toHaveCount(0)
  await traces.getByRole('radio', { name: 'No', exact: true }).check()
  await expect(traces.getByLabel('Why the hits do not count')).toHaveAttribute('required')
  await answer(page, PROMPTS.traces, 'Yes')

  const api = sessionApi(page)
  const [unit] = (await api.send('POST', '/units', { text: '东区分局' })).units
  await api.send('POST', `${run}/units`, { unitIds: [unit.id], due: '2099-01-01' })
  const { id } = (await api.send('GET', run)).questions.find(({ unitId }) => unitId === unit.id)
  const { url } = await api.send('POST', `/questions/${id}/links`, { days: 1, wholeUnit: true })
  const phone = await openPage(browser, server.url, { viewport: { width: 390, height: 800 } })
  await phone.goto(new URL(url).pathname)
  await phone.getByLabel('Your name').fill('李工')
  await answer(phone, PROMPTS.asset, 'Yes', { 'Paste hosts': 'host,version\neast-01,3.5.6' })
  await dropLog(phone, await writeAccessLog(visits), 'east-01')
  const asked = card(phone, PROMPTS.traces)
  await expect(asked).toContainText('east-01: no attempt found')
  await expect(asked).toContainText('By the searches this is unknown: nothing covers 22 April')
  await expect(asked.getByRole('radio', { checked: true })).toHaveCount(0)
  await expect(asked).not.toContainText('shop-01')

  const report = await readReport(page, run)
  expect(report).toMatch(/检索日志文件access\.log（.+，shop-01），发现攻击尝试5次，来自3个地址/)
  expect(report).toMatch(/东区分局.*（.+，east-01），未发现攻击尝试；未覆盖/)
  expect(report).toMatch(/攻击尝试统计表[\s\S]*127\.0\.0\.4\nshop-01\n2\n/)
})

test('TDP has been searched when the question opens, and a later success contradicts a “no”', async ({
  browser,
}) => {
  const hosts = Array.from({ length: 12 }, (_, at) => [`shop-${at + 1}`, `10.0.1.${at + 1}`])
  const alerts = Array.from({ length: 14 }, (_, at) =>
    tdpAlert({
      at: Date.now() - (1 + ((at * at) % 20)) * DAY_MS - at * 60_000,
      id: CVE,
      attacker: `203.0.113.${1 + (at % 3)}`,
      victim: `10.0.1.${1 + (at % 2)}`,
      url: '/shop-api?languageCode=en%27--',
    }),
  )
  // Ours are on the second page.
  const others = Array.from({ length: 50 }, (_, at) => `10.0.9.${at}`)
  const services = [...others, ...hosts.map(([, ip]) => ip)].map((ip) => tdpService(ip))
  const tdp = await mockTdp({ alerts, services, most: 5 })
  try {
    const page = await signIn(await openPage(browser, server.url))
    await page.goto('/settings/detection')
    await page.getByRole('button', { name: 'Add a tool' }).click()
    await page.getByLabel('Name').fill('TDP')
    await page.getByLabel('Connect as').selectOption('tdp')
    await page.getByLabel('API address').fill(tdp.url)
    await page.getByLabel('API key').fill(TDP_CREDENTIALS.apiKey)
    await page.getByLabel('Secret', { exact: true }).fill(TDP_CREDENTIALS.secret)
    await page.getByRole('button', { name: 'Save' }).click()
    await expect(page.getByRole('dialog')).toBeHidden()

    // A recent flaw, since TDP vouches for two years at most.
    const versions = [{ version: '3.0.0', lessThan: '3.5.7', status: 'affected', versionType: 'semver' }]
    const datePublished = new Date(Date.now() - 31 * DAY_MS).toISOString()
    const record = cveJson(CVE, { affected: [{ product: 'Vendure', versions }] }, { datePublished })
    await sessionApi(page).upload('/intel/import', { name: 'cve.json', text: JSON.stringify(record) })
    const run = await startWithHosts(page, hosts)
    const [traces, compromise] = [card(page, PROMPTS.traces), card(page, PROMPTS.compromise)]
    await expect(traces).toContainText(
      /TDP, .+, 12 hosts: 14 attempts from 3 addresses, none marked successful/,
    )
    await expect(traces.getByRole('img', { name: /^Hits from/ })).toBeVisible()
    await expect(compromise).toContainText('12 hosts: no attack is marked successful')
    await expect(card(page, 'Verdict so far')).toContainText('(provisional)')
    const file = { name: 'alerts.png', mimeType: 'image/png', buffer: Buffer.from('A screenshot') }
    await traces.getByLabel('Attach files').setInputFiles(file)
    await expect(traces).toContainText('alerts.png')
    await traces.getByRole('button', { name: 'Submit the answer' }).click()
    await expect(traces).toBeHidden()
    await expect(compromise.getByRole('radio', { name: 'No', exact: true })).toBeChecked()
    await compromise.getByRole('button', { name: 'Submit the answer' }).click()
    await expect(compromise).toBeHidden()

    const report = await readReport(page, run)
    expect(report).toMatch(/检索TDP的告警（.+，12台主机），发现攻击尝试14次，来自3个地址，均未被标记为成功/)
    expect(report).toMatch(/攻击尝试统计表[\s\S]*203\.0\.113\.3[\s\S]*佐证材料清单[\s\S]*alerts\.png/)

    tdp.state.alerts.push(
      tdpAlert({ at: Date.now() - 60_000, id: CVE, victim: '10.0.1.2', result: 'success' }),
    )
    await page.goto(run)
    await card(page, PROMPTS.exposure).getByRole('button', { name: 'Search TDP again' }).click()
    await expect(
      page.getByText(/no host was compromised, but TDP shows 1 attack marked successful/),
    ).toBeVisible()
  } finally {
    tdp.close()
  }
})
