import { readFileSync } from 'node:fs'
import { type BrowserContextOptions, expect } from '@playwright/test'
import {
  addPerson,
  alertIn,
  card,
  confirm,
  createFirstAccount,
  insecure,
  openPage,
  signIn,
  test,
} from './support/browser'
import {
  type Api,
  apiOf,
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
  saveStatus,
} from './support/editor'
import { type Server, startServer } from './support/server'

let server: Server
let api: Api
let session: BrowserContextOptions['storageState']
test.beforeAll(async ({ browser }) => {
  server = await startServer()
  const page = await openPage(browser, insecure(server.url))
  await createFirstAccount(page, server)
  session = await page.context().storageState()
  api = await apiOf(server)
})
test.afterAll(() => server.stop())

const SMALL = {
  name: 'Small',
  start: 'ask',
  nodes: [
    {
      id: 'ask',
      type: 'ask',
      prompt: 'Is it so?',
      fields: [{ key: 'finding', type: 'finding' }],
      position: { x: 0, y: 0 },
    },
    { id: 'say', type: 'set', values: { said: '{{ ask.values.finding }}' }, position: { x: 0, y: 108 } },
  ],
  edges: [{ from: 'ask', to: 'say' }],
}

const signedIn = (browser) => openPage(browser, insecure(server.url), { storageState: session })

async function open(browser, file: object = SMALL) {
  const { id } = await api('POST', '/workflows', file)
  const page = await signedIn(browser)
  await page.goto(`/workflows/${id}`)
  await saved(page)
  async function stored() {
    await saved(page)
    return (await api('GET', `/workflows/${id}`)).definition
  }
  return { id, page, stored }
}

const arrows = ({ edges }) =>
  edges.map(({ from, to, label }) => `${from}>${to}${label ? `:${label}` : ''}`).sort()

test('nodes are added, inserted, connected, moved and deleted with the mouse, and it all undoes', async ({
  browser,
}) => {
  const { page, stored } = await open(browser)
  const middle = await centreOf(edgeAt(page, 'ask', 'say'))
  await page.mouse.move(middle.x, middle.y)
  await page.mouse.click(middle.x, middle.y)
  await page.getByRole('combobox', { name: 'Add a node' }).fill('bran')
  await page.keyboard.press('Enter')
  await box(page, 'Value to decide on').pressSequentially('ask.values.fin')
  await page.getByRole('option', { name: 'ask.values.finding' }).click()

  await drag(page, outletOf(page, 'branch', 'new'), await centreOf(nodeAt(page, 'say'), { x: 250, y: 0 }))
  await page.getByRole('option', { name: /^Set values/ }).click()
  await expect(outletOf(page, 'branch', 'out-yes')).toHaveText('yes')
  await drag(page, nodeAt(page, 'say'), await centreOf(nodeAt(page, 'say'), { x: -120, y: 90 }))
  const built = await stored()
  expect(arrows(built)).toEqual(['ask>branch', 'branch>say', 'branch>set:yes'])
  expect(built.nodes[1].position.x).toBeLessThan(-80)

  await page.keyboard.down('Shift')
  await drag(
    page,
    await centreOf(nodeAt(page, 'say'), { x: -130, y: 50 }),
    await centreOf(nodeAt(page, 'set'), { x: 20, y: 0 }),
  )
  await page.keyboard.up('Shift')
  await expect(inspector(page)).toContainText('2 nodes')
  await page.keyboard.press('Delete')
  expect(arrows(await stored())).toEqual(['ask>branch'])

  const [undo, redo] = ['Undo', 'Redo'].map((name) => page.getByRole('button', { name }))
  await page.keyboard.press('Control+z')
  expect(await stored()).toEqual(built)
  while (await undo.isEnabled()) await undo.click()
  expect(await stored()).toEqual(SMALL)
  while (await redo.isEnabled()) await redo.click()
  expect(arrows(await stored())).toEqual(['ask>branch'])
})

test('tidying puts a node under the one before it, and the minimap follows', async ({ browser }) => {
  const [ask, say] = SMALL.nodes
  const { page, stored } = await open(browser, {
    ...SMALL,
    nodes: [ask, { ...say, position: { x: 400, y: -200 } }],
  })
  const boxes = page.locator('.react-flow__minimap path.fill-edge')
  await expect(boxes).toHaveAttribute('d', /^M0 0h.*zM400 -200h.*z$/)
  await page.getByRole('button', { name: 'Tidy the layout' }).click()
  await expect(boxes).not.toHaveAttribute('d', /M400 -200h/)
  const [above, below] = (await stored()).nodes.map(({ position }) => position)
  expect([below.x, below.y > above.y]).toEqual([above.x, true])
  await expect(boxes).toHaveAttribute('d', new RegExp(`zM${below.x} ${below.y}h`))
})

test('a new id reaches what refers to it, and copies paste into another workflow', async ({ browser }) => {
  const { page, stored } = await open(browser)
  await nodeAt(page, 'ask').click()
  await box(page, 'Id').fill('say')
  await page.keyboard.press('Enter')
  await expect(alertIn(page)).toHaveText('That is already in use.')
  await box(page, 'Id').fill('check')
  await page.keyboard.press('Enter')
  expect(await stored()).toMatchObject({
    start: 'check',
    nodes: [{}, { values: { said: '{{ check.values.finding }}' } }],
  })

  await nodeAt(page, 'say').click({ modifiers: ['Shift'] })
  await page.keyboard.press('Control+c')
  const other = await api('POST', '/workflows', {
    ...SMALL,
    start: 'check',
    nodes: [{ id: 'check', type: 'set', values: {} }],
    edges: [],
  })
  await page.goto(`/workflows/${other.id}`)
  await saved(page)
  await page.keyboard.press('Control+v')
  await expect(edgeAt(page, 'check_2', 'say')).toBeAttached()
  await saved(page)
  const { definition } = await api('GET', `/workflows/${other.id}`)
  expect(definition.nodes.at(-1).values).toEqual({ said: '{{ check_2.values.finding }}' })
})

test('the question builder writes fields, options and conditions, and the preview follows', async ({
  browser,
}) => {
  const { page, stored } = await open(browser)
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
  browser,
}) => {
  const child = await api('POST', '/workflows', {
    name: 'Double it',
    start: 'double',
    inputs: [{ key: 'n', type: 'number', required: true }],
    nodes: [{ id: 'double', type: 'set', values: { twice: '{{ n * 2 }}' } }],
  })
  const { page, stored } = await open(browser, {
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
  await api('POST', `/workflows/${child.id}/publish`)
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

test('errors are marked, block publishing, and go with one click', async ({ browser }) => {
  const set = (id) => ({ id, type: 'set', values: {} })
  const { page, stored } = await open(browser, {
    start: 'pick',
    inputs: [{ key: 'side' }],
    nodes: [
      { id: 'pick', type: 'branch', select_key: 'side' },
      set('left'),
      set('right'),
      { ...set('meet'), join: 'all' },
    ],
    edges: [
      { from: 'pick', to: 'left', label: 'left' },
      { from: 'pick', to: 'right' },
      { from: 'left', to: 'meet' },
      { from: 'right', to: 'meet' },
    ],
  })
  await expect(nodeAt(page, 'meet').getByRole('img', { name: '1 error' })).toBeVisible()
  await page.getByRole('button', { name: 'Publish' }).click()
  await expect(page.getByRole('button', { name: 'Publish now' })).toBeDisabled()
  await page.keyboard.press('Escape')
  await problems(page).getByRole('listitem').getByRole('button').last().click()
  await expect(problems(page)).toHaveText('No problems')
  expect((await stored()).nodes[3].join).not.toBe('all')

  // A file without positions is laid out, and stays as it was shown once a node is moved.
  await drag(page, nodeAt(page, 'meet'), await centreOf(nodeAt(page, 'meet'), { x: 0, y: 60 }))
  const [pick, left, right] = (await stored()).nodes.map(({ position }) => position)
  expect([pick.y < left.y, left.y === right.y, left.x < right.x]).toEqual([true, true, true])
})

test('edits made offline survive a reload, and one that clashes is held for a decision', async ({
  browser,
}) => {
  const { id, page, stored } = await open(browser)
  const cutOff = () =>
    page.route('**/*', (route) =>
      route.request().resourceType() === 'fetch' ? route.abort() : route.continue(),
    )
  async function clash(mine, theirs) {
    await cutOff()
    await find(page, 'say')
    await box(page, 'Name').fill(mine)
    await expect(saveStatus(page)).toContainText('1 change is kept in this browser')
    const { revision } = await api('GET', `/workflows/${id}`)
    await api('POST', `/workflows/${id}/edits`, {
      baseRevision: revision,
      ops: [{ op: 'update_node', id: 'say', set: { name: theirs } }],
    })
    await page.reload()
    await expect(nodeAt(page, 'say')).toContainText(mine)
    await page.unrouteAll()
    await expect(alertIn(page)).toContainText(
      new RegExp(`Someone else changed this first.*${theirs}.*${mine}`),
    )
    expect((await api('GET', `/workflows/${id}`)).definition.nodes[1].name).toBe(theirs)
  }

  await clash('Mine', 'Theirs')
  await page.getByRole('button', { name: 'Overwrite with mine' }).click()
  expect((await stored()).nodes[1].name).toBe('Mine')

  await clash('Again', 'Final')
  await page.getByRole('button', { name: 'Keep theirs' }).click()
  await expect(nodeAt(page, 'say')).toContainText('Final')
  expect((await stored()).nodes[1].name).toBe('Final')
})

test('the history shows who changed what between any two revisions, and restores one', async ({
  browser,
}) => {
  const { id, page, stored } = await open(browser)
  await api('POST', `/workflows/${id}/edits`, {
    baseRevision: 1,
    ops: [{ op: 'update_node', id: 'ask', set: { prompt: 'Is it really so?' } }],
  })
  await api('POST', `/workflows/${id}/edits`, { baseRevision: 2, ops: [{ op: 'remove_node', id: 'say' }] })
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

test('one node runs on pinned input, and one tool runs alone', async ({ browser }) => {
  const { page } = await open(browser)
  await nodeAt(page, 'say').click()
  await page.getByRole('button', { name: 'Try a node' }).click()
  await page.getByRole('button', { name: 'Run this node' }).click()
  await expect(alertIn(page)).toContainText('ask')
  await box(page, 'Pinned input').fill('{"ask": {"values": {"finding": "unknown"}}}')
  await page.getByRole('button', { name: 'Run this node' }).click()
  await expect(page.getByRole('figure', { name: 'Output' })).toContainText('"said": "unknown"')

  await page.getByRole('link', { name: 'Tools' }).click()
  await page.getByRole('link', { name: /triage.look_up/ }).click()
  await expect(page.getByRole('heading', { name: 'triage.look_up' })).toBeVisible()
  await page.getByLabel('Vulnerability').fill('CVE-2026-40887')
  await page.getByRole('button', { name: 'Try it' }).click()
  await expect(page.getByRole('figure', { name: 'Output' })).toContainText('Vendure')
})

test('workflows are created, imported, exported, duplicated, found, run and archived', async ({
  browser,
}) => {
  const page = await signedIn(browser)
  const choose = (text) =>
    page
      .getByLabel('Import')
      .setInputFiles({ name: 'flow.json', mimeType: 'application/json', buffer: Buffer.from(text) })
  await page.goto('/workflows')
  await page.getByRole('button', { name: 'New workflow' }).click()
  await page.getByLabel('Name').fill('100% 新流程')
  await page.getByRole('button', { name: 'Create' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('100% 新流程')
  await page.getByRole('button', { name: 'Publish' }).click()
  await page.getByRole('button', { name: 'Publish now' }).click()
  await expect(page.getByText('Published', { exact: true })).toBeVisible()

  await page.goto('/workflows')
  await expect(page.getByLabel('Import')).toBeEnabled()
  await choose('{\n  "start": "a",\n  "nodes": [}\n}')
  await expect(alertIn(page)).toContainText('line 3')
  await page.keyboard.press('Escape')
  const strange = {
    name: 'Strange',
    start: 'a',
    nodes: [{ id: 'a', type: 'teleport', to: 'Mars' }],
    edges: [],
    extra: [1],
  }
  await choose(`\uFEFF${JSON.stringify(strange, null, 2).replaceAll('\n', '\r\n')}`)
  const report = page.getByRole('dialog', { name: 'Imported as a draft' })
  await expect(report).toContainText(/unknown type “teleport”.*Flocks/)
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

test('an analyst may look at a workflow, and can change nothing', async ({ browser }) => {
  const { id, page: admin } = await open(browser)
  const page = await signIn(await openPage(browser, server.url), await addPerson(admin, 'Zhao', 'analyst'))
  await page.goto(`/workflows/${id}`)
  await expect(saveStatus(page)).toHaveText('Read only')
  await nodeAt(page, 'ask').click()
  await expect(box(page, 'Name')).toBeDisabled()
  await page.keyboard.press('Delete')
  await box(page, 'Question').press('x')
  await expect(box(page, 'Question')).toHaveText('Is it so?')
  await expect(page.getByRole('button', { name: 'Publish' })).toHaveCount(0)
})
