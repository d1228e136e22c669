import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect } from '@playwright/test'
import { lacksPrograms } from '../test/programs'
import { card, createFirstAccount, insecure, openPage, signIn, test } from './support/browser'
import { type Server, startServer } from './support/server'
import { answerEverything, answerNothing } from './support/story'

const shared = (file) => fileURLToPath(new URL(`../../shared/${file}`, import.meta.url))

function checkFormat(bytes) {
  const file = test.info().outputPath('report.docx')
  writeFileSync(file, bytes)
  const { status, stdout, stderr } = spawnSync(shared('tools/check-gbt9704'), ['--render', file], {
    encoding: 'utf8',
  })
  return status === 0 ? 'passed' : stdout + stderr
}

let server: Server
test.skip(lacksPrograms('python3', 'soffice', 'pdftotext', 'pdftoppm'))
test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  server = await startServer()
})
test.afterAll(() => server.stop())

test('on uploaded records, silence gives a report that says so', async ({ browser }) => {
  const page = await openPage(browser, insecure(server.url))
  await createFirstAccount(page, server)
  expect(await page.evaluate(() => isSecureContext)).toBe(false)
  await page.goto('/settings/intelligence')
  await expect(page.getByLabel('Choose files')).toBeEnabled()
  await page
    .getByLabel('Choose files')
    .setInputFiles([
      shared('data/cve/CVE-2026-40887.json'),
      shared('data/kev/known_exploited_vulnerabilities.json'),
    ])
  await expect(page.getByText(/known_exploited_vulnerabilities.json: .* imported/)).toBeVisible()

  expect(checkFormat(await answerNothing(page))).toBe('passed')
  await expect(card(page, 'Intelligence')).toContainText(/CVE record\s*2026-\d\d-\d\d · imported\s*Found/)
  await expect(page.getByText('sample data')).toHaveCount(0)
})

test('on the same records, answers give a finished report', async ({ browser }) => {
  const page = await signIn(await openPage(browser, server.url))
  expect(checkFormat(await answerEverything(page))).toBe('passed')
})
