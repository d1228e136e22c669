import { expect, type Page } from '@playwright/test'
import { noticeLines, THREE_FLAWS } from '../test/notices'
import {
  addPerson,
  alertIn,
  createFirstAccount,
  openPage,
  PASSWORD,
  signIn,
  startTriage,
  test,
} from './support/browser'
import { setLetterhead } from './support/example-triages'
import { type Server, startServer } from './support/server'

let server: Server
let colleague: string

test.beforeAll(async ({ browser }) => {
  server = await startServer()
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  colleague = await addPerson(page, 'Li', 'admin')
})
test.afterAll(() => server.stop())

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })
const stored = (page: Page) => page.evaluate(() => JSON.stringify(localStorage))

async function leaveAndReturn(page: Page): Promise<void> {
  await page.getByRole('link', { name: 'Inbox', exact: true }).click()
  await page.waitForURL(/\/inbox/)
  await page.goBack()
}

test('an edition’s wording outlives Back and reload, and never replaces a colleague’s unseen', async ({
  browser,
}) => {
  const page = await signIn(await openPage(browser, server.url))
  await setLetterhead(page)
  await startTriage(page, 'CVE-2021-44228')
  await page.goto(`${page.url()}?tab=report`)
  await button(page, 'Prepare an edition').click()
  const [scope, owner] = [page.getByLabel('Scope'), page.getByLabel('Owner').first()]
  const unsaved = (each: Page) => each.getByText('shows your changes once they are saved')
  await expect(button(page, 'Save')).toBeEnabled()
  await page.getByLabel('Addressed to').fill('示例市网信办')
  await scope.fill('本级及12个分局')
  await leaveAndReturn(page)
  await expect(scope).toHaveValue('本级及12个分局')
  await page.reload()
  await expect(scope).toHaveValue('本级及12个分局')
  await expect(unsaved(page)).toBeVisible()

  const other = await signIn(await openPage(browser, server.url), colleague)
  await other.goto(page.url())
  await expect(button(other, 'Save')).toBeEnabled()
  await other.getByLabel('Scope').fill('仅本级')
  await other.getByLabel('Owner').first().fill('安全科')
  await other.getByLabel('By', { exact: true }).first().fill('2099-01-31')
  await other.getByLabel('Follow-up report by').fill('2099-02-01')
  await button(other, 'Save').click()
  await expect(unsaved(other)).toBeHidden()

  await button(page, 'Submit for review').click()
  await expect(alertIn(page)).toContainText('Someone saved a change')
  await expect(owner).toHaveValue('安全科')
  await expect(scope).toHaveValue('本级及12个分局')
  await page.reload()
  await button(page, 'Save').click()
  await expect(page.locator('[data-overtaken]')).toBeFocused()
  await expect(page.locator('[data-overtaken]')).toContainText('仅本级')
  await button(page, 'Keep mine').click()
  await button(page, 'Save').click()
  await expect(unsaved(page)).toBeHidden()
  expect(await stored(page)).not.toContain('分局')

  await other.getByLabel('What is to be done').first().fill('下周复查')
  await button(page, 'Submit for review').click()
  await expect(page.getByRole('heading', { name: 'Review it' })).toBeVisible()
  await other.reload()
  await expect(other.getByRole('status').filter({ hasText: 'before you saved' })).toContainText('下周复查')
})

test('a notice under review outlives Back and reload, and is gone once it is confirmed', async ({
  browser,
}) => {
  const page = await signIn(await openPage(browser, server.url))
  const subject = page.getByLabel('Vulnerability id or description')
  const text = noticeLines({ flaws: THREE_FLAWS }).join('\n')
  await expect(button(page, 'Start')).toBeEnabled()
  await subject.fill(text)
  await page.reload()
  await expect(subject).toHaveValue(text)
  await button(page, 'Start').click()
  await page.getByLabel('Issuer').fill('示例市委网信办')
  await button(page, 'Remove vulnerability 3').click()
  await button(page, 'Add a vulnerability').click()
  const added = page.getByRole('group', { name: 'Vulnerability 3' })
  await added.getByLabel('Name').fill('星桥网关命令注入漏洞')
  await leaveAndReturn(page)
  await button(page, '星桥网关命令注入漏洞').click()
  await expect(added.getByLabel('Name')).toHaveValue('星桥网关命令注入漏洞')
  await page.reload()
  await expect(page.getByLabel('Issuer')).toHaveValue('示例市委网信办')
  await button(page, '星桥网关命令注入漏洞').click()
  await expect(added.getByLabel('Products')).toHaveValue('')
  await button(page, 'Confirm and start 3 triages').click()
  await page.waitForURL(/\/notices\//)
  await expect(page.getByRole('columnheader', { name: '星桥网关命令注入漏洞' })).toBeVisible()
  await page.goBack()
  await expect(subject).toHaveValue('')
  expect(await stored(page)).toBe('{}')
})

test('a procedure and its corrected plan are kept for their author alone', async ({ browser }) => {
  const page = await signIn(await openPage(browser, server.url))
  const procedure = page.getByLabel('Procedure', { exact: true })
  const open = () => page.goto('/workflows/from-procedure')
  await open()
  await procedure.fill('Isolate the laptop. Call its owner.')
  await button(page, 'Find the tasks').click()
  await page.getByLabel('Type of task 2').selectOption('document')
  await button(page, 'Sign out').click()
  await page.waitForURL(/sign-in/)
  await signIn(page, colleague)
  await open()
  await expect(procedure).toBeEnabled()
  await expect(procedure).toHaveValue('')
  await button(page, 'Sign out').click()
  await page.waitForURL(/sign-in/)
  await signIn(page)
  await open()
  await button(page, 'Clear it').click()
  await expect(procedure).toHaveValue('')
  await button(page, 'Undo').click()
  await expect(page.getByLabel('Type of task 2')).toHaveValue('document')
  await button(page, 'Make the draft').click()
  await page.waitForURL(/\/workflows\/(?!from-procedure)/)
  expect(await stored(page)).not.toContain('laptop')
  expect(await stored(page)).not.toContain(PASSWORD)
})

test('a run’s input is kept until it is sent, without its secret, and so are a trigger’s choices', async ({
  browser,
}) => {
  const page = await signIn(await openPage(browser, server.url))
  const inputs = ['host', 'api_key'].map((key) => ({ key, type: 'text' }))
  const nodes = [{ id: 'say', type: 'set', values: {} }]
  const headers = { origin: server.url }
  const data = { name: 'Probe', start: 'say', inputs, nodes, edges: [] }
  const { id } = await (await page.request.post('/api/v1/workflows', { data, headers })).json()
  await page.request.post(`/api/v1/workflows/${id}/publish`, { data: {}, headers })
  await page.goto(`/workflows/${id}/run`)
  await expect(button(page, 'Run')).toBeEnabled()
  await page.getByLabel('host').fill('web-07')
  await page.getByLabel('api_key').fill('hunter2')
  await expect(page.getByLabel('api_key')).toHaveValue('hunter2')
  expect(await stored(page)).not.toContain('hunter2')
  await page.reload()
  await expect(page.getByLabel('host')).toHaveValue('web-07')
  await button(page, 'Run').click()
  await page.waitForURL(/\/runs\//)
  expect(await stored(page)).not.toContain('web-07')

  await page.goto(`/workflows/${id}/triggers`)
  for (const [add, choice, value] of [
    [/schedule/i, 'When', 'interval'],
    [/webhook/i, 'Authentication', 'hmac'],
  ] as const) {
    await page.getByRole('button', { name: add }).click()
    await page.getByLabel(choice, { exact: true }).selectOption(value)
    await page.reload()
    await page.getByRole('button', { name: add }).click()
    await expect(page.getByLabel(choice, { exact: true })).toHaveValue(value)
    await page.keyboard.press('Escape')
  }
})

test('settings are kept too, and merge with what a colleague saved', async ({ browser }) => {
  const [page, other] = [
    await signIn(await openPage(browser, server.url)),
    await signIn(await openPage(browser, server.url), colleague),
  ]
  const type = async (who: Page, label: string, text: string): Promise<void> => {
    await who.goto('/settings/letterhead')
    await expect(button(who, 'Save')).toBeEnabled()
    await who.getByLabel(label, { exact: true }).fill(text)
  }
  await type(page, 'Signer', '赵磊')
  await type(other, 'Telephone', '010-5550')
  await button(other, 'Save').click()
  await expect(other.getByText('Saved.')).toBeVisible()
  await leaveAndReturn(page)
  await button(page, 'Save').click()
  await expect(page.getByLabel('Telephone')).toHaveValue('010-5550')
  await button(page, 'Save').click()
  await expect(page.getByText('Saved.')).toBeVisible()
  await other.reload()
  await expect(other.getByLabel('Signer')).toHaveValue('赵磊')
  await expect(other.getByLabel('Telephone')).toHaveValue('010-5550')

  await page.goto('/settings/rules')
  await page.getByRole('textbox', { name: 'AGENTS.md' }).fill('Answer in Chinese.')
  await page.reload()
  await expect(page.getByRole('textbox', { name: 'AGENTS.md' })).toHaveValue('Answer in Chinese.')
})
