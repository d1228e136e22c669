import { readFileSync } from 'node:fs'
import { expect } from '@playwright/test'
import { addPerson, alertIn, card, confirm, insecure, openPage, signIn } from './support/browser'
import { block, box, edgeAt, inspector, nodeAt, problems, saved, saveStatus } from './support/editor'
import { test } from './support/shared-site'
import { open, SMALL } from './support/small-workflow'

test('workflows are created, imported, exported, duplicated, found, run and archived', async ({ site }) => {
  const page = await site.signedIn(insecure(site.server.url))
  const choose = (text) =>
    page
      .getByLabel('Import')
      .setInputFiles({ name: 'flow.json', mimeType: 'application/json', buffer: Buffer.from(text) })
  await page.goto('/workflows')
  await page.getByRole('button', { name: 'New workflow' }).click()
  await page.getByLabel('Name').fill('100% 新流程')
  await page.getByRole('button', { name: 'Create' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('100% 新流程')
  // With nothing selected, the first node follows the start.
  await block(page, 'Set values').click()
  await edgeAt(page, 'start', 'set').waitFor({ state: 'attached' })
  await page.getByRole('button', { name: 'Publish' }).click()
  await page.getByRole('button', { name: 'Publish now' }).click()
  await expect(page.getByText('Published', { exact: true })).toBeVisible()

  await page.goto('/workflows')
  await expect(page.getByLabel('Import')).toBeEnabled()
  await choose('{\n  "start": "a",\n  "nodes": [}\n}')
  await expect(alertIn(page)).toContainText('line 3')
  await expect(page.getByRole('button', { name: 'Close' })).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(page.locator('dialog')).toHaveCount(0)
  const strange = {
    name: 'Strange',
    start: 'a',
    nodes: [
      { id: 'a', type: 'teleport', to: 'Mars' },
      { id: 'b_1', name: 'Fetch', type: 'http_request', url: 'https://a.test/{% if' },
    ],
    edges: [],
    extra: [1],
  }
  await choose(`\uFEFF${JSON.stringify(strange, null, 2).replaceAll('\n', '\r\n')}`)
  const report = page.getByRole('dialog', { name: 'Imported as a draft' })
  await expect(report).toContainText(/unknown type “teleport”.*Flocks/)
  await expect(report).toContainText(/“URL” of “Fetch”/)
  await expect(report).not.toContainText('b_1')
  await report.getByRole('link', { name: 'Open in the editor' }).click()
  await nodeAt(page, 'a').click()
  await expect(inspector(page)).toContainText('does not know the type “teleport”')
  await expect(box(page, 'All settings as JSON')).toContainText('Mars')
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export the file' }).click(),
  ])
  expect(JSON.parse(readFileSync(await download.path(), 'utf8'))).toMatchObject(strange)

  const rows = page.getByRole('main').getByRole('listitem')
  await page.goto('/workflows')
  await page.getByRole('searchbox').fill('%')
  await page.keyboard.press('Enter')
  await expect(rows).toHaveCount(1)
  await rows.getByRole('link', { name: 'Run' }).click()
  await page.getByRole('button', { name: 'Run' }).click()
  await expect(page.getByText('Finished')).toBeVisible()
  await page.goto('/workflows?q=Strange')
  await rows.getByRole('button', { name: 'Duplicate' }).click()
  await saved(page)
  await page.goto('/workflows?q=Strange')
  await expect(rows).toHaveCount(2)
  await rows.first().getByRole('button', { name: 'Archive' }).click()
  await expect(rows).toHaveCount(1)
  await page.getByRole('link', { name: 'Archived' }).click()
  await expect(rows).toContainText('Archived')
  await rows.getByRole('link').first().click()
  await expect(saveStatus(page)).toHaveText('Read only')
})

test('with no model, a pasted procedure becomes a draft on the canvas', async ({ site }) => {
  const text = `Containment
1. Look up CVE-2026-40887.
2. Before you restart the shop, collect its logs. Don't block anything yet.
3. Check whether the fix works.`
  const printed = site.server.cli(['plan', text, '--json'])
  const page = await site.signedIn()
  await page.goto('/workflows')
  await page.getByRole('link', { name: 'From a procedure' }).click()
  await page.getByLabel('Procedure', { exact: true }).fill(text)
  await page.getByRole('button', { name: 'Find the tasks' }).click()
  await expect(page.getByRole('list', { name: 'Tasks' }).getByRole('listitem')).toContainText([
    /Look up CVE-2026-40887/,
    /collect its logsAfter 1/,
    /restart the shopAfter 2/,
    /fix worksAfter 3/,
  ])
  await expect(page.getByRole('list', { name: 'Cautions' })).toContainText("Don't block anything yet")
  await page.getByLabel('Type of task 2').selectOption('document')
  await page.getByRole('button', { name: 'Make the draft' }).click()

  await expect(page.locator('.react-flow__node')).toHaveCount(5)
  await expect(page.locator('.react-flow__node[data-id="document_2"]')).toContainText('Collect its logs')
  await expect(problems(page)).toHaveText('No problems')
  expect(JSON.parse((await printed).stdout)).toEqual(await site.api('POST', '/plans', { text }))
})

test('the history shows who changed what between any two revisions, and restores one', async ({ site }) => {
  const { id, page, stored } = await open(site)
  await site.api('POST', `/workflows/${id}/edits`, {
    baseRevision: 1,
    ops: [{ op: 'update_node', id: 'ask', set: { prompt: 'Is it really so?' } }],
  })
  await site.api('POST', `/workflows/${id}/edits`, {
    baseRevision: 2,
    ops: [{ op: 'remove_node', id: 'say' }],
  })
  await page.getByRole('link', { name: 'History' }).click()
  await expect(page.getByRole('list', { name: 'Revisions' }).getByRole('listitem').first()).toContainText(
    /Removed “say”.*王敏/,
  )
  await page.getByLabel('From revision').fill('1')
  await page.getByRole('button', { name: 'Compare' }).click()
  await expect(nodeAt(page, 'ask')).toContainText('Changed')
  await expect(nodeAt(page, 'say')).toContainText('Removed')
  await expect(card(page, 'Differences').locator('ins')).toHaveText(['Is it really so?'])

  await page.getByRole('link', { name: /#1 / }).click()
  await confirm(page, 'Restore #1')
  expect(await stored()).toEqual(SMALL)
})

test('an analyst may look at a workflow, and can change nothing', async ({ browser, site }) => {
  const { id, page: admin } = await open(site)
  const page = await signIn(
    await openPage(browser, site.server.url),
    await addPerson(admin, 'Zhao', 'analyst'),
  )
  await page.goto(`/workflows/${id}`)
  await expect(saveStatus(page)).toHaveText('Read only')
  await nodeAt(page, 'ask').click()
  await expect(box(page, 'Name')).toBeDisabled()
  await page.keyboard.press('Delete')
  await box(page, 'Question').press('x')
  await expect(box(page, 'Question')).toHaveText('Is it so?')
  await expect(page.getByRole('button', { name: 'Publish' })).toHaveCount(0)
})
