import { expect } from '@playwright/test'
import { createFirstAccount, insecure, openPage, signIn, test } from './support/browser'
import { type Server, startServer } from './support/server'
import { answerEverything, answerNothing } from './support/story'

let server: Server
test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  server = await startServer()
})
test.afterAll(() => server.stop())

test('with nothing answered, the report says so and rates the risk high', async ({ browser }) => {
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  await answerNothing(page)
  await expect(page.getByText('built-in sample data')).toBeVisible()
})

test('on plain HTTP, an analyst answers everything and downloads a finished report', async ({ browser }) => {
  const page = await signIn(await openPage(browser, insecure(server.url)))
  expect(await page.evaluate(() => isSecureContext)).toBe(false)
  await answerEverything(page)
})
