import { readFileSync } from 'node:fs'
import { expect, type Page } from '@playwright/test'
import { noticeLines, THREE_FLAWS } from '../test/notices'
import { alertIn, card, createFirstAccount, downloadDocx, openPage, test } from './support/browser'
import { setLetterhead } from './support/example-triages'
import { startServer } from './support/server'
import { sessionApi } from './support/session-api'

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true })

test('a lone lead issues a nil report from the notice’s page in three clicks, and follows it up', async ({
  browser,
}) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    await setLetterhead(page)
    const { send, upload } = sessionApi(page)
    const { id, proposal } = await upload('/notices', {
      name: 'notice.txt',
      text: noticeLines({ flaws: THREE_FLAWS }).join('\n'),
    })
    const { runIds } = await send('POST', `/notices/${id}/start`, proposal)
    for (const runId of runIds) {
      const { questions } = await send('GET', `/runs/${runId}?wait=60`)
      await send('POST', `/questions/${questions[0].id}/answer?wait=60`, { values: { finding: 'no' } })
    }

    await page.goto(`/notices/${id}`)
    await expect(page.getByText('no other account can')).toBeVisible()
    await button(page, 'Submit for review').click()
    await button(page, 'Allow it and approve').click()
    await button(page, 'Issue').click()
    await expect(card(page, 'Sealed copy')).toBeVisible()
    const nil = await downloadDocx(page, 'Download for Word')
    expect(nil.text).toMatch(/〕1号[\s\S]*（终报）/)
    expect(nil.text).not.toMatch(/草稿|××/)
    for (const runId of runIds) expect((await send('GET', `/runs/${runId}?wait=60`)).status).toBe('succeeded')

    const sealed = page.getByLabel('Add the sealed copy')
    await sealed.setInputFiles({ name: '草稿.docx', mimeType: 'application/zip', buffer: nil.bytes })
    await expect(alertIn(page)).toContainText('is not a PDF')
    await sealed.setInputFiles({
      name: '盖章件.pdf',
      mimeType: 'application/pdf',
      buffer: Buffer.from('%PDF-1.7'),
    })
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: '盖章件.pdf' }).click(),
    ])
    expect(readFileSync(await download.path(), 'utf8')).toBe('%PDF-1.7')

    await button(page, 'Prepare a follow-up').click()
    await page.getByText('Classification, urgency and sections').click()
    await page.getByLabel('Classification', { exact: true }).selectOption('confidential')
    await button(page, 'Submit for review').click()
    await expect(alertIn(page)).toContainText('lacks the copy number')
    await expect(page.getByRole('article')).toContainText('秘密')
    // Enter saves, and must not submit.
    await page.getByLabel('Copy number').fill('7')
    await page.getByLabel('Copy number').press('Enter')
    await expect(page.getByRole('article')).toContainText(/000007\s*秘密/)
    await button(page, 'Submit for review').click()
    await page.getByLabel('Comment').fill('写明原因')
    await button(page, 'Send back').click()
    await expect(page.getByText('sent it back: 写明原因')).toBeVisible()
    await page.goto('/inbox')
    await expect(card(page, 'Reports to write or issue')).toContainText('写明原因')
  } finally {
    await server.stop()
  }
})
