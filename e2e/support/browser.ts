import { readFileSync } from 'node:fs'
import {
  type Browser,
  type BrowserContextOptions,
  test as base,
  expect,
  type Locator,
  type Page,
} from '@playwright/test'
import { strFromU8, unzipSync } from 'fflate'
import type { Server } from './server'

export const PASSWORD = 'correct horse battery'
export const ADMIN = { name: '王敏', email: 'wang@example.test' }

const pageFaults: string[] = []

/** Any test fails if a page threw, broke its Content-Security-Policy, or asked another host for anything. */
export const test = base.extend<{ noPageFaults: undefined }>({
  noPageFaults: [
    async ({ browser }, use) => {
      await use(undefined)
      for (const context of browser.contexts()) await context.close()
      expect(pageFaults.splice(0)).toEqual([])
    },
    { auto: true },
  ],
})

/** A new browser profile. `url` is the server's address as this person knows it. */
export async function openPage(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<Page> {
  const context = await browser.newContext({
    baseURL: url,
    viewport: { width: 1360, height: 900 },
    ...options,
  })
  context.on('weberror', (error) => pageFaults.push(error.error().message))
  context.on('request', (request) => {
    if (/^https?:/.test(request.url()) && !request.url().startsWith(url)) pageFaults.push(request.url())
  })
  // The event, since a refused `eval` that is caught leaves nothing in the console.
  await context.exposeFunction('reportViolation', (text: string) => pageFaults.push(text))
  await context.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
    reportViolation(\`CSP: \${event.effectiveDirective} refused \${event.blockedURI} in \${event.documentURI}\`), true)`)
  return context.newPage()
}

/** For a test that causes a fault on purpose. What is taken no longer fails it. */
export function takePageFaults(): string[] {
  return pageFaults.splice(0)
}

/** The same server under a name that makes it no secure context, as an IP address would. */
export function insecure(url: string): string {
  return url.replace('127.0.0.1', 'paicha.test')
}

export async function createFirstAccount(page: Page, { setupUrl }: Server): Promise<void> {
  await page.goto(`/setup${new URL(setupUrl).search}`)
  await page.getByLabel('Name').fill(ADMIN.name)
  await page.getByLabel('Email').fill(ADMIN.email)
  await page.getByLabel('Password').fill(PASSWORD)
  await page.getByRole('button', { name: 'Create the account' }).click()
  await page.getByRole('heading', { name: 'Start a triage' }).waitFor()
}

export async function signIn(page: Page, email = ADMIN.email, password = PASSWORD): Promise<Page> {
  if (!page.url().includes('/sign-in')) await page.goto('/sign-in')
  await page.getByLabel('Email').fill(email)
  await page.getByLabel('Password').fill(password)
  await page.getByRole('button', { name: 'Sign in' }).click()
  await expect(page.getByRole('button', { name: 'Sign out' })).toBeVisible()
  return page
}

/** Returns the new person's email address. */
export async function addPerson(admin: Page, name: string, role: string): Promise<string> {
  const email = `${name.toLowerCase()}@example.test`
  await admin.goto('/settings/people')
  await admin.getByRole('button', { name: 'Add a person' }).click()
  const dialog = admin.getByRole('dialog')
  await dialog.getByLabel('Name').fill(name)
  await dialog.getByLabel('Email').fill(email)
  await dialog.getByLabel('Password').fill(PASSWORD)
  await dialog.getByLabel('Role').selectOption(role)
  await dialog.getByRole('button', { name: 'Create the account' }).click()
  await expect(admin.getByText(email)).toBeVisible()
  return email
}

export async function startTriage(page: Page, text: string): Promise<void> {
  await page.goto('/')
  await page.getByLabel('Vulnerability id or description').fill(text)
  await page.getByRole('button', { name: 'Start', exact: true }).click()
  await page.waitForURL(/\/runs\//)
}

export function card(page: Page, name: string | RegExp): Locator {
  return page.getByRole('region', { name })
}

/** From a notice's page, follows the organisation's own cell of its first flaw. */
export async function openOwnCell(page: Page): Promise<void> {
  await page
    .getByRole('row', { name: /^Own organisation/ })
    .getByRole('link')
    .first()
    .click()
  await page.waitForURL(/\/runs\//)
}

export const PROMPTS = {
  asset: /Has any host run/,
  exposure: /reachable from the internet/,
  traces: /Do logs or sensors/,
  compromise: /Did an attempt succeed/,
  remediation: /Is every affected host fixed/,
  report: /Should a report be written/,
}

/** Chooses `choice`, fills in `fields` by their labels, and submits. */
export async function answer(
  page: Page,
  prompt: RegExp,
  choice: string,
  fields: Record<string, string> = {},
): Promise<void> {
  const question = card(page, prompt)
  await question.getByRole('radio', { name: choice, exact: true }).first().check()
  for (const [label, text] of Object.entries(fields)) await question.getByLabel(label).fill(text)
  await question.getByRole('button', { name: 'Submit the answer' }).click()
  await expect(question).toBeHidden()
}

export async function confirm(page: Page, name: string): Promise<void> {
  await page.getByRole('button', { name }).click()
  await page.getByRole('dialog').getByRole('button', { name }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

/** Follows a link to a Word file, and opens it. */
export async function downloadDocx(
  page: Page,
  link: string,
): Promise<{ name: string; text: string; bytes: Buffer }> {
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: link }).click(),
  ])
  const bytes = readFileSync(await download.path())
  const xml = strFromU8(unzipSync(bytes)['word/document.xml'] as Uint8Array)
  const text = xml
    .replaceAll('</w:p>', '\n')
    .replace(/<[^>]+>/g, '')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
  return { name: download.suggestedFilename(), text, bytes }
}

/** Next's route announcer is an alert too, so this leaves it out. */
export function alertIn(scope: Page | Locator): Locator {
  return scope.locator('[role=alert]:not(#__next-route-announcer__)')
}
