import { expect, type Page } from '@playwright/test'
import { BACKUPS_OPS } from '../test/backups-question'
import { startMockModel } from '../test/mock-model'
import { alertIn, card, createFirstAccount, downloadDocx, openPage, PROMPTS, test } from './support/browser'
import { nodeAt } from './support/editor'
import { startServer } from './support/server'

const KEY = 'sk-canary-7f3a9c2d17b6'

const calling = (name: string, args: object) => ({ calls: [{ name, arguments: args }] })

async function say(page: Page, text: string): Promise<void> {
  await page.getByRole('textbox', { name: 'Message' }).fill(text)
  await page.getByRole('button', { name: 'Send' }).click()
}

test('a model with its real window, an edit in plain words, and a report from the chat', async ({
  browser,
}) => {
  const [server, mock] = await Promise.all([startServer(), startMockModel()])
  const seen = []
  try {
    const page = await openPage(browser, server.url)
    const chat = card(page, 'Conversation')
    await createFirstAccount(page, server)

    await test.step('the admin adds qwen3.6-plus, once, and sees its real context window', async () => {
      await page.getByRole('link', { name: 'Assistant' }).click()
      await page.getByRole('link', { name: 'Add a model' }).click()
      await page.getByRole('button', { name: 'Add a model' }).click()
      const dialog = page.getByRole('dialog')
      await dialog.getByLabel('Base URL').fill(mock.baseUrl)
      await dialog.getByLabel('API key').fill(KEY)
      await dialog.getByLabel('Model name').fill('qwen3.6')
      await expect(dialog).toContainText('The catalog does not know this model')
      await dialog.getByLabel('Model name').fill('qwen3.6-plus')
      await expect(dialog).toContainText(/991,000.*64,000.*834,300The window is from the catalog/)
      await dialog.getByLabel('Context window').fill('128,000')
      await expect(dialog).toContainText(/100,800.*set by an admin.*far below the catalog’s 991,000/)
      await dialog.getByLabel('Context window').clear()
      await dialog.getByRole('button', { name: 'Save' }).click()
      const row = page.getByRole('listitem').filter({ hasText: 'qwen3.6-plus' })
      await expect(row).toContainText(/Large model.*991,000.*834,300/)

      await page.getByRole('button', { name: 'Add a model' }).click()
      await dialog.getByLabel('Base URL').fill(`${mock.baseUrl}/`)
      await dialog.getByLabel('Model name').fill('Qwen3.6-plus')
      await dialog.getByRole('button', { name: 'Save' }).click()
      await expect(alertIn(dialog)).toContainText('already in the list')
      await page.keyboard.press('Escape')
      await expect(row).toHaveCount(1)
      expect(mock.requests).toEqual([])

      mock.reply(
        { status: 401, body: { error: { message: `Wrong key ${KEY}` } } },
        'OK',
        { calls: [{ name: 'connection.check' }] },
        'OK',
      )
      for (const result of ['refused the API key', 'did not call', 'called a tool']) {
        await row.getByRole('button', { name: 'Test the connection' }).click()
        await expect(row).toContainText(result)
        seen.push(await page.content())
      }
      await page.getByRole('link', { name: 'Model usage' }).click()
      await expect(page.getByRole('row', { name: /Connection test.*unknown.*OK/ }).first()).toBeVisible()
      await expect(page.getByText('Key refused')).toBeVisible()
      await page.getByRole('link', { name: 'Getting started' }).click()
      await expect(page.getByRole('link', { name: /Done/ })).toHaveText([/^Add a model/])
    })

    await test.step('the health page calls the model once, and again when asked', async () => {
      const [before, again] = [mock.requests.length, page.getByRole('button', { name: 'Check again' })]
      mock.reply('OK', 'OK')
      await page.goto('/settings/health')
      await page.reload()
      await expect(page.getByText('was not called again')).toBeAttached()
      expect(mock.requests).toHaveLength(before + 1)
      await expect(async () => {
        if (mock.requests.length === before + 1) await again.click()
        await expect(page.getByText('was not called again')).not.toBeAttached({ timeout: 5000 })
      }).toPass()
      expect(mock.requests).toHaveLength(before + 2)
    })

    await test.step('a proposed question is reviewed on the canvas and accepted', async () => {
      const workflowId = 'vuln-triage'
      const stored = async () => (await page.request.get(`/api/v1/workflows/${workflowId}`)).json()
      await page.goto(`/workflows/${workflowId}`)
      await page.getByRole('button', { name: 'Assistant' }).click()
      mock.reply(
        calling('workflow.read', { workflowId }),
        calling('workflow.edit', { workflowId, baseRevision: 1, ops: BACKUPS_OPS }),
        'I propose **one question**. ![chart](http://paicha.test/chart.png)',
      )
      await say(page, 'add a question about backups after the exposure check')
      await expect(nodeAt(page, 'ask_backups')).toContainText('Added')
      await expect(chat).toContainText('Image not loaded')
      const proposal = chat.getByRole('region')
      await expect(proposal).toContainText(' → Are there backups')
      await expect(proposal).not.toContainText(/ask_exposure|ask_backups|promptI18n/)
      expect((await stored()).revision).toBe(1)
      await page.getByRole('button', { name: 'Accept' }).dblclick()
      await expect(chat).toContainText('Stored as revision 2')
      await expect(card(page, 'The proposed change')).toBeHidden()
      await expect(nodeAt(page, 'ask_backups')).toContainText('Are there backups')
      await expect(nodeAt(page, 'ask_backups')).toBeInViewport()
      expect(await stored()).toMatchObject({ revision: 2, publishedRevision: 1, problems: [] })
    })

    await test.step('a turn outlives a reload, stops, fails plainly, and delivers the DOCX', async () => {
      await page.getByRole('link', { name: 'Assistant' }).click()
      await page.getByRole('heading', { name: 'Assistant' }).waitFor()
      await page
        .getByLabel('Attach')
        .setInputFiles({ name: 'notice.txt', mimeType: 'text/plain', buffer: Buffer.from('CVE-2026-40887') })
      await expect(page.getByRole('button', { name: 'Remove notice.txt' })).toBeVisible()
      mock.reply({ hang: true }, { status: 401 }, calling('triage.start', { text: 'CVE-2026-40887' }))
      mock.reply(
        ({ last }) => calling('report.produce', { runId: /"id":"(.+?)"/.exec(last)?.[1] }),
        'Here it is.',
      )
      await say(page, 'Triage this and give me the report')
      await expect.poll(() => mock.requests.at(-1).last).toContain('notice.txt')
      await page.reload()
      await page.getByRole('button', { name: 'Stop' }).click()
      await page.getByRole('button', { name: 'Go on' }).click()
      await expect(alertIn(page)).toContainText('refused the API key')
      await page.getByRole('button', { name: 'Try again' }).click()
      await expect(chat).toContainText('Here it is.')
      await expect(page.getByText(/of 991,000 tokens/)).toBeVisible()
      expect((await downloadDocx(page, 'Download the report')).name).toContain('CVE-2026-40887')
      await chat.getByRole('link', { name: PROMPTS.asset }).click()
      await expect(card(page, PROMPTS.asset)).toBeVisible()
    })
  } finally {
    seen.push(await Promise.all([server.stop(), mock.close()]))
  }
  expect(JSON.stringify(seen)).not.toContain(KEY)
})
