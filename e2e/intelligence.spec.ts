import { expect } from '@playwright/test'
import { cnvdXml, nvdJson, nvdPage, osvJson } from '../test/intel-records'
import { card, createFirstAccount, openPage, startTriage, test } from './support/browser'
import { type Server, startServer } from './support/server'

const [ID, GHSA] = ['CVE-2024-90001', 'GHSA-2222-3333-4444']
const metric = (source, baseScore) => ({ source, cvssData: { baseScore } })
const metrics = { cvssMetricV31: [metric('nvd@nist.gov', 9.8), metric('psirt@acme.example', 7.5)] }
const FILES = {
  'nvd.json': JSON.stringify(nvdPage([nvdJson(ID, { metrics })])),
  'osv.json': JSON.stringify(osvJson(GHSA, [ID])),
  'epss.csv': `cve,epss,percentile\n${ID},0.1234,0.9`,
  'cnvd.xml': cnvdXml(['CNVD-2024-00001', ID]),
}

let server: Server
test.beforeAll(async () => {
  server = await startServer()
})
test.afterAll(() => server.stop())

test('an admin sets a source up and imports files, and a triage shows them together', async ({ browser }) => {
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  await page.goto('/settings/intelligence')
  const source = (name) => page.getByRole('listitem', { name, exact: true })

  await source('ThreatBook').getByRole('button', { name: 'Set up' }).click()
  await page.getByLabel('API key').fill('tb-secret')
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click()
  await expect(source('ThreatBook')).toContainText('Key set')
  await source('ThreatBook').getByRole('button', { name: 'Test' }).click()
  await expect(source('ThreatBook')).toContainText('Not tested: Paicha is offline')
  expect(await (await page.reload()).text()).not.toContain('tb-secret')

  await expect(page.getByLabel('Choose files')).toBeEnabled()
  await page.getByLabel('Choose files').setInputFiles(
    Object.entries(FILES).map(([name, text]) => ({
      name,
      mimeType: 'text/plain',
      buffer: Buffer.from(text),
    })),
  )
  await expect(source('CNVD')).toContainText('1 stored')

  await page.goto('/')
  await startTriage(page, GHSA)
  for (const text of [
    '7.5 High',
    '12.34%',
    '某网关命令执行漏洞',
    'scores differ',
    'not endorsed or certified',
  ]) {
    await expect(card(page, 'Intelligence')).toContainText(text)
  }
})
