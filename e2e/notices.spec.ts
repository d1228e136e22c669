import { expect } from '@playwright/test'
import { HALF_READ, noticeLines, noticePdf, THREE_FLAWS } from '../test/notices'
import {
  alertIn,
  card,
  createFirstAccount,
  downloadDocx,
  openOwnCell,
  openPage,
  test,
} from './support/browser'
import { startServer } from './support/server'

const pdf = (name: string, buffer: Buffer) => ({ name, buffer, mimeType: 'application/pdf' })

test('a notice with three flaws is corrected, confirmed and reported on as one', async ({ browser }) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    const files = page.getByLabel('Choose files')
    await expect(files).toBeEnabled()
    await files.setInputFiles(pdf('扫描件.pdf', noticePdf([])))
    await expect(alertIn(page)).toContainText('No text could be recognised')

    await files.setInputFiles(pdf('通知.pdf', noticePdf(noticeLines({ flaws: THREE_FLAWS }))))
    await expect(page.getByLabel('Number')).toHaveValue('示网办〔2026〕18号')
    await expect(page.getByLabel('Deadline')).toHaveValue('2026-04-24')
    await page.getByRole('button', { name: /^泛微e-cology/ }).click()
    const second = page.getByRole('group', { name: 'Vulnerability 2' })
    await expect(second.getByLabel('Affected versions')).toHaveValue('泛微e-cology 9.0至10.58（不含）')
    await page.getByLabel('Issuer').fill('示例市委网信办')
    await page.getByRole('checkbox', { name: 'Vulnerability 3' }).uncheck()
    await page.getByRole('button', { name: 'Confirm and start 2 triages' }).dblclick()

    const flaws = card(page, 'Flaws by unit')
    await expect(flaws.getByRole('columnheader').getByRole('link')).toHaveCount(2)
    await expect(flaws.getByRole('row', { name: /^Own/ }).getByRole('cell')).toHaveText([
      /^(Late|Waiting)/,
      /^(Late|Waiting)/,
      /^Unknown/,
    ])
    const { text } = await downloadDocx(page, 'Download for Word')
    expect(text).toContain('示例市委网信办：')
    expect(text).toContain('用友NC反序列化漏洞。尚未开展排查')
  } finally {
    await server.stop()
  }
})

test('a passage that the ranges leave out is highlighted, and clears nobody until it is settled', async ({
  browser,
}) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    const text = (name: string, content: string) => ({
      name,
      buffer: Buffer.from(content),
      mimeType: 'text/plain',
    })
    const files = page.getByLabel('Choose files')
    await expect(files).toBeEnabled()
    await files.setInputFiles([
      text('通报.txt', `${HALF_READ}\n已停止维护的版本同样受影响。`),
      text('台账.csv', 'host,product,version\ngw-new,星桥网关,4.0.3\ngw-fixed,星桥网关,3.2.5'),
    ])
    await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click()
    await expect(page.getByRole('dialog')).toHaveCount(0)
    const flaw = page.getByRole('group', { name: 'Vulnerability 1' })
    await expect(flaw.locator('mark')).toHaveText(['4.0.3', '停止维护'])
    await flaw.getByRole('button', { name: 'It adds no further version' }).first().click()
    await expect(flaw.locator('mark')).toHaveText(['停止维护'])
    await flaw.getByRole('button', { name: 'Undo' }).click()
    await flaw.getByRole('button', { name: 'Add as affected: 星桥网关 4.0.3' }).click()
    await expect(flaw.getByLabel('Affected versions')).toHaveValue(
      '3.1.2 <= 星桥网关 < 3.2.5\n星桥网关 4.0.3',
    )
    await expect(flaw.locator('mark')).toHaveText(['停止维护'])
    await page.getByRole('button', { name: 'Confirm and start' }).click()
    await openOwnCell(page)

    const statuses = async () => {
      const reply = await page.request.get(`${server.url}/api/v1${new URL(page.url()).pathname}/hosts`)
      const { hosts }: { hosts: { host: string; status: string }[] } = await reply.json()
      return Object.fromEntries(hosts.map(({ host, status }) => [host, status]))
    }
    await expect(page.locator('mark')).toHaveText(['停止维护'])
    await expect.poll(statuses).toEqual({ 'gw-new': 'affected', 'gw-fixed': 'unknown' })
    await page.getByRole('button', { name: 'It adds no further version' }).click()
    await expect(page.locator('mark')).toHaveCount(0)
    await expect.poll(statuses).toEqual({ 'gw-new': 'affected', 'gw-fixed': 'not_affected' })
  } finally {
    await server.stop()
  }
})
