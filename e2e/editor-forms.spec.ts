import { expect } from '@playwright/test'
import { alertIn, card } from './support/browser'
import { block, box, find, inspector, nodeAt, problems } from './support/editor'
import { test } from './support/shared-site'
import { open } from './support/small-workflow'

test('the question builder writes fields, options and conditions, and the preview follows', async ({
  site,
}) => {
  const { page, stored } = await open(site)
  await nodeAt(page, 'ask').click()
  await inspector(page).getByLabel('Add a field').selectOption('choice')
  await box(page, 'Label').fill('Where?')
  await inspector(page).getByRole('button', { name: 'Add an option' }).click()
  await box(page, 'Shown as').fill('On tape')
  await inspector(page).getByLabel('Shown when', { exact: true }).selectOption('finding')
  await expect(card(page, 'Preview').getByText('On tape')).toBeHidden()
  await card(page, 'Preview').getByRole('radio', { name: 'Yes' }).check()
  await expect(card(page, 'Preview').getByText('On tape')).toBeVisible()
  expect((await stored()).nodes[0].fields[1]).toEqual({
    key: 'choice',
    type: 'choice',
    label: 'Where?',
    options: [{ value: 'option', label: 'On tape' }],
    showWhen: { key: 'finding', equals: 'yes' },
  })

  await block(page, 'Sticky note').click()
  await box(page, 'Text').fill('<b>Ask Li first</b>')
  await expect(nodeAt(page, 'note')).toHaveText('<b>Ask Li first</b>')
  await expect(problems(page)).toHaveText('No problems')
})

test('a workflow with code, a loop over a list and a wait is built in the forms and tested', async ({
  site,
}) => {
  const child = await site.api('POST', '/workflows', {
    name: 'Double it',
    start: 'double',
    inputs: [{ key: 'n', type: 'number', required: true }],
    nodes: [{ id: 'double', type: 'set', values: { twice: '{{ n * 2 }}' } }],
  })
  const { page, stored } = await open(site, {
    start: 'a',
    inputs: [],
    nodes: [{ id: 'a', type: 'set', values: {} }],
  })
  const form = inspector(page)
  await nodeAt(page, 'a').click()
  await block(page, 'JavaScript').click()
  await box(page, 'Code').fill('outputs.sizes = [1, 20]')

  await block(page, 'For each').click()
  await box(page, 'List').fill('sizes')
  await form.getByLabel('Workflow to run').selectOption({ label: 'Double it (not published)' })
  await site.api('POST', `/workflows/${child.id}/publish`)
  await page.evaluate(() => window.dispatchEvent(new Event('focus')))
  await expect(form).toContainText('needs “n”')
  await form.getByLabel('Pass each item as').fill('n')
  await form.getByText('More settings').click()
  await form.getByLabel('Retries after a failure').fill('1')
  await form.getByLabel('First pause in seconds').fill('7')
  await form.getByLabel('Retries after a failure').clear()
  await form.getByLabel('Retries after a failure').fill('2')

  await block(page, 'Wait').click()
  await form.getByLabel('Seconds', { exact: true }).fill('0.05')
  await block(page, 'Set values').click()
  await form.getByRole('button', { name: 'Add to Values' }).click()
  await page.keyboard.type('all\n')
  await box(page, 'Value of all').fill('{{ results | map(attribute="twice") | join("+") }}')
  await expect(problems(page)).toHaveText('No problems')
  expect((await stored()).nodes[2].retry).toEqual({ max_retries: 2, delay_s: 7 })

  await page.getByRole('button', { name: 'Test', exact: true }).click()
  await page.getByRole('button', { name: 'Start the test' }).click()
  await expect(page.getByRole('figure', { name: 'Output' })).toContainText('"all": "2+40"')
})

test('a failure is passed over only where a box says so, and one click gives unknown its arm', async ({
  site,
}) => {
  const nodes = [
    { id: 'ask', type: 'ask', prompt: 'Hit?', fields: [{ key: 'finding', type: 'finding' }] },
    { id: 'by', type: 'branch', select_key: 'ask.values.finding' },
    { id: 'get', type: 'http_request', method: 'GET', url: 'https://siem.test/' },
    { id: 'call', type: 'subworkflow', workflow_id: 'other', inputs_mapping: { who: 'ask.by' } },
  ]
  const edges = [
    { from: 'ask', to: 'by' },
    { from: 'by', to: 'get', label: 'yes' },
    { from: 'by', to: 'call' },
  ]
  const { page, stored } = await open(site, { start: 'ask', nodes, edges })
  await find(page, 'get')
  await expect(inspector(page).getByLabel('Fail unless the status is 2xx')).toBeChecked()
  await inspector(page).getByLabel('Fail unless the status is 2xx').uncheck()
  await find(page, 'call')
  await inspector(page).getByLabel('Optional: null if it is missing').check()
  await expect(box(page, 'Value of who')).toHaveText('ask.by?')
  await find(page, 'by')
  await inspector(page).getByRole('button', { name: 'Give “unknown” an arm of its own' }).click()
  expect(await stored()).toMatchObject({
    nodes: [{}, {}, { fail_on_status: false }, { inputs_mapping: { who: 'ask.by?' } }, { id: 'by_unknown' }],
    edges: [...edges, { from: 'by', to: 'by_unknown', label: 'unknown' }],
  })
})

test('one node runs on pinned input, and one tool runs alone', async ({ site }) => {
  const { page } = await open(site)
  await nodeAt(page, 'say').click()
  await page.getByRole('button', { name: 'Try a node' }).click()
  await page.getByRole('button', { name: 'Run this node' }).click()
  await expect(alertIn(page)).toContainText('ask')
  await box(page, 'Pinned input').fill('{"ask": {"values": {"finding": "unknown"}}}')
  await page.getByRole('button', { name: 'Run this node' }).click()
  await expect(page.getByRole('figure', { name: 'Output' })).toContainText('"said": "unknown"')
  const inBrowser = () => page.evaluate(() => JSON.stringify(Object.entries(localStorage)))
  expect(await inBrowser()).toMatch(/paicha\.draft\.[^"]*trial[^\]]*finding/)
  await box(page, 'Pinned input').fill('{"ask": {"values": {"finding": "no"}}, "password": "hunter2"}')
  await page.getByRole('button', { name: 'Run this node' }).click()
  await expect(page.getByRole('figure', { name: 'Output' })).toContainText('"said": "no"')
  expect(await inBrowser()).not.toContain('hunter2')

  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Workflows' }).click()
  await page.getByRole('link', { name: 'Tools' }).click()
  await page.getByRole('link', { name: /triage.look_up/ }).click()
  await expect(page.getByRole('heading', { name: 'triage.look_up' })).toBeVisible()
  await page.getByLabel('Vulnerability').fill('CVE-2026-40887')
  await page.getByRole('button', { name: 'Try it' }).click()
  await expect(page.getByRole('figure', { name: 'Output' })).toContainText('Vendure')
})
