import { readFileSync } from 'node:fs'
import { expect } from '@playwright/test'
import {
  answer,
  card,
  createFirstAccount,
  downloadDocx,
  openOwnCell,
  openPage,
  PROMPTS,
  test,
} from './support/browser'
import { startServer } from './support/server'

const TUTORIAL = readFileSync('docs/tutorial.md', 'utf8')
const find = (pattern: RegExp): string => pattern.exec(TUTORIAL)?.[1] ?? `nothing like ${pattern}`

test('the tutorial goes as it is written', async ({ browser }, { outputDir }) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    const files = page.getByLabel('Choose files')
    await expect(files).toBeEnabled()
    await files.setInputFiles(['docs/samples/notice.txt', 'docs/samples/assets.csv'])
    await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click()
    await expect(page.getByRole('dialog')).toHaveCount(0)
    await expect(page.getByLabel('Issuer')).toHaveValue('Example City Cybersecurity Office')
    await page.getByRole('button', { name: 'Confirm and start' }).click()
    await openOwnCell(page)

    await expect(card(page, PROMPTS.asset)).toBeVisible()
    await page.getByRole('link', { name: /^Hosts/ }).click()
    const rows = [...TUTORIAL.matchAll(/^\| `(shop-\w+)` +\| (.+?) +\|/gm)]
    expect(rows).toHaveLength(3)
    for (const [, host, status = ''] of rows)
      await expect(page.getByRole('row').filter({ hasText: host })).toContainText(status)
    await expect(page.getByText('mail-01')).toHaveCount(0)

    await page.getByRole('link', { name: /^Questions/ }).click()
    await expect(card(page, 'Verdict so far')).toContainText('High risk (provisional)')
    await answer(page, PROMPTS.asset, 'Yes')
    await answer(page, PROMPTS.exposure, 'No')
    await answer(page, PROMPTS.traces, 'No', { 'What was examined': find(/type `(.+?)`/) })
    await answer(page, PROMPTS.compromise, 'Unknown')
    await answer(page, PROMPTS.remediation, 'No')
    await answer(page, PROMPTS.report, 'Write the report')
    const { text } = await downloadDocx(page, 'Download the report')
    for (const part of ['报告完整性提示', '是否已被入侵', '状态不明', '暂定为高', '（草稿）'])
      expect(text).toContain(part)

    const command = find(/npx paicha (triage .*)/).split(' ')
    const { code, stdout } = await server.cli(command.map((word) => (word === 'reports' ? outputDir : word)))
    expect(code).toBe(0)
    expect(stdout).toContain(find(/```text\n(.*?)```/s))
  } finally {
    await server.stop()
  }
})
