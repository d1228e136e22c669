import { expect, type Page } from '@playwright/test'
import { type FlawReply, fillReply } from '../test/forms'
import {
  alertIn,
  answer,
  card,
  createFirstAccount,
  openPage,
  PROMPTS,
  startTriage,
  test,
} from './support/browser'
import { type Server, startServer } from './support/server'
import { sessionApi } from './support/session-api'

let server: Server
test.beforeAll(async () => {
  server = await startServer()
})
test.afterAll(() => server.stop())

async function importForm(page: Page, reply: FlawReply): Promise<void> {
  const url = await page.getByRole('link', { name: 'Download form' }).getAttribute('href')
  const form = await (await page.request.get(url)).body()
  const buffer = Buffer.from(await fillReply(form, { flaws: { 'CVE-2026-40887': reply } }))
  await expect(page.getByLabel('Import returned form')).toBeEnabled()
  await page
    .getByLabel('Import returned form')
    .setInputFiles({ name: 'form.xlsx', mimeType: 'application/zip', buffer })
}

test('a form that contradicts itself is shown as a conflict, and taking a risk back needs a reason', async ({
  browser,
}) => {
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  await startTriage(page, 'CVE-2026-40887')
  const run = new URL(page.url()).pathname

  const asset = card(page, PROMPTS.asset)
  await asset.getByRole('radio', { name: 'No', exact: true }).check()
  await asset.getByLabel('Paste hosts').fill('host,version\nshop-1,3.5.6')
  await asset.getByRole('button', { name: 'Submit the answer' }).click()
  await expect(alertIn(asset)).toContainText('an affected version on shop-1')
  await answer(page, PROMPTS.asset, 'No', { 'Paste hosts': 'host,version\nshop-1,3.5.7' })
  await expect(card(page, 'Verdict so far')).toContainText('Not affected')

  const api = sessionApi(page)
  await api.send('POST', '/units', { text: '东区分局' })
  const [unit] = (await api.send('GET', '/units')).units
  await api.send('POST', `${run}/units`, { unitIds: [unit.id], due: '2099-01-01' })
  await page.goto(`${run}?tab=units&unit=${unit.id}`)
  await importForm(page, { affected: '否', exposure: '是' })
  await expect(page.getByText('What is on record does not agree')).toBeVisible()

  await page.goto(run)
  await expect(card(page, 'Verdict so far')).toContainText('High risk (provisional)')
  await page.getByRole('link', { name: /Conflict in 东区分局.*is or was exposed/ }).click()
  await importForm(page, { exposure: '否' })
  await page.getByLabel('Reason for importing it').fill('电话核实，首表填错')
  await page.getByRole('button', { name: 'Import anyway' }).click()
  await expect(card(page, 'This unit alone')).toContainText('Not affected')
  await expect(page.getByText('What is on record does not agree')).toBeHidden()
})
