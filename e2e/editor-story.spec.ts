import { expect } from '@playwright/test'
import {
  addPerson,
  answer,
  card,
  confirm,
  downloadDocx,
  insecure,
  openPage,
  PROMPTS,
  signIn,
  startTriage,
} from './support/browser'
import {
  block,
  box,
  centreOf,
  drag,
  edgeAt,
  find,
  inspector,
  nodeAt,
  outletOf,
  problems,
  saved,
} from './support/editor'
import { test } from './support/shared-site'

const BACKUPS = /Are there backups/

test('an editor adds a sixth question, tests and publishes it, while a colleague edits another node', async ({
  browser,
  site,
}) => {
  const page = await site.signedIn()
  const email = await addPerson(page, 'Li', 'editor')
  const colleague = await signIn(await openPage(browser, insecure(site.server.url)), email)
  for (const each of [page, colleague]) {
    await each.getByRole('link', { name: 'Workflows' }).click()
    await each.getByRole('link', { name: 'Vulnerability triage' }).click()
    await expect(problems(each)).toHaveText('No problems')
  }
  const sizes: number[] = []
  page.on('request', (request) => request.method() === 'POST' && sizes.push(request.postData()?.length ?? 0))

  await find(page, 'ask_remediation')
  await find(colleague, 'ask_exposure')
  await drag(
    page,
    block(page, 'Question'),
    await centreOf(nodeAt(page, 'ask_remediation'), { x: 130, y: -80 }),
  )
  await expect(problems(page)).toContainText('1 error')
  await box(colleague, 'Name').fill('Reachability')
  await box(page, 'Question').fill('Are there backups of the affected hosts?')
  await inspector(page).getByRole('button', { name: 'Translate Question: 中文' }).click()
  await box(page, 'Question (中文)').fill('受影响主机是否有可用的备份？')
  await expect(card(page, 'Preview')).toContainText(BACKUPS)
  await box(page, 'Id').fill('ask_backups')
  await page.keyboard.press('Enter')
  await expect(problems(page)).toHaveText('1 warning')

  await find(page, 'ask_compromise')
  await page.getByRole('button', { name: 'Zoom out' }).click()
  await drag(page, outletOf(page, 'investigate'), nodeAt(page, 'ask_backups'))
  await drag(page, outletOf(page, 'ask_backups'), nodeAt(page, 'collect_results'))
  await expect(problems(page)).toHaveText('No problems')
  await saved(page)
  await expect(nodeAt(page, 'ask_exposure')).toContainText('Reachability')
  await expect(edgeAt(colleague, 'ask_backups', 'collect_results')).toBeAttached()
  await expect(nodeAt(colleague, 'ask_backups')).toContainText(BACKUPS)
  // The file itself is over 12 kB. A slow machine sends several edits in one request.
  expect(sizes.length).toBeGreaterThan(1)
  expect(Math.max(...sizes)).toBeLessThan(1500)

  await page.getByRole('button', { name: 'Test', exact: true }).click()
  await page.getByLabel('A vulnerability id').fill('CVE-2026-40887')
  await page.getByRole('button', { name: 'Start the test' }).click()
  await answer(page, PROMPTS.asset, 'Yes')
  await expect(nodeAt(page, 'ask_backups').getByRole('img', { name: 'Waiting' })).toBeVisible()
  await answer(page, BACKUPS, 'No')
  await expect(nodeAt(page, 'ask_backups').getByRole('img', { name: 'Finished' })).toBeVisible()

  // The test is nobody's task, and the draft is not yet what analysts get.
  await colleague.goto('/')
  await expect(colleague.getByRole('main')).not.toContainText('Vendure')
  await colleague.goto('/runs')
  await expect(colleague.getByRole('link', { name: /Vendure/ })).toContainText('Test')

  await page.getByRole('button', { name: 'Publish' }).click()
  await page.getByRole('button', { name: 'Publish now' }).click()
  await expect(page.getByText('Published', { exact: true })).toBeVisible()

  await startTriage(colleague, 'CVE-2026-40887')
  await answer(colleague, PROMPTS.asset, 'Yes')
  await expect(card(colleague, BACKUPS)).toBeVisible()
  await colleague.getByRole('link', { name: 'Report', exact: true }).click()
  const interim = (await downloadDocx(colleague, 'Download an interim report')).text
  expect(interim.slice(interim.indexOf('一、报告完整性提示'), interim.indexOf('二、'))).toContain(
    '是否有可用的备份',
  )

  await colleague.getByRole('link', { name: /^Questions/ }).click()
  await answer(colleague, BACKUPS, 'Yes', { Notes: '每日异地备份' })
  await confirm(colleague, 'Stop waiting')
  const { text } = await downloadDocx(colleague, 'Download the report')
  expect(text.slice(0, text.indexOf('二、'))).not.toContain('备份')
  expect(text).toContain('是否有可用的备份')
  expect(text).toContain('每日异地备份')
})
