import { fileURLToPath } from 'node:url'
import { expect } from '@playwright/test'
import {
  answer,
  card,
  confirm,
  createFirstAccount,
  downloadDocx,
  openPage,
  PROMPTS,
  test,
} from './support/browser'
import { type Server, startServer } from './support/server'

const RECORD = fileURLToPath(new URL('../../shared/data/cve/CVE-2021-44228.json', import.meta.url))
const LEDGER = [
  '主机名,软件名称,版本',
  'search-01,Elasticsearch,7.10.0',
  'index-01,Apache Solr,8.10.0',
  'app-01,log4j,2.14.1',
  'app-02,log4j,2.17.1',
  ...Array.from({ length: 200 }, (_, at) => `web-${at},nginx,1.24.0`),
].join('\n')

let server: Server
test.beforeAll(async () => {
  server = await startServer()
})
test.afterAll(() => server.stop())

test('Log4Shell’s record and a ledger give a report that names the products which bundle Log4j', async ({
  browser,
}) => {
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  await page.goto('/settings/intelligence')
  await expect(page.getByLabel('Choose files')).toBeEnabled()
  await page.getByLabel('Choose files').setInputFiles(RECORD)
  await expect(page.getByText(/CVE-2021-44228.json: .* imported/)).toBeVisible()

  await page.goto('/')
  await expect(page.getByLabel('Choose files')).toBeEnabled()
  await page
    .getByLabel('Choose files')
    .setInputFiles({ name: '台账.csv', buffer: Buffer.from(LEDGER), mimeType: 'text/csv' })
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await page.getByLabel('Vulnerability id or description').fill('CVE-2021-44228')
  await page.getByRole('button', { name: 'Start', exact: true }).click()

  await expect(card(page, 'Asset match').getByRole('listitem')).toHaveText([
    /^app-01.*Affected$/,
    /^search-01.*Elasticsearch may carry its own copy of Log4j.*Unknown$/,
    /^index-01.*Apache Solr may carry its own copy of Log4j.*Unknown$/,
    /^app-02.*Not affected$/,
  ])
  await expect(card(page, 'Intelligence')).toContainText(/CVE record.*imported/)
  await expect(card(page, PROMPTS.asset)).toContainText('200 hosts outside the table')
  await answer(page, PROMPTS.asset, 'Yes')
  await confirm(page, 'Stop waiting')

  const { text } = await downloadDocx(page, 'Download the report')
  expect(text).toMatch(/app-01\s+log4j\s*2\.14\.1\s+受影响/)
  expect(text).toMatch(/search-01\s+Elasticsearch\s*7\.10\.0\s+状态不明/)
  expect(text).toMatch(/index-01\s+Apache Solr\s*8\.10\.0\s+状态不明/)
  expect(text).toContain('200台主机的台账未登记内含组件')
  expect(text).not.toMatch(/web-\d|没有待核实/)
})
