import { expect } from '@playwright/test'
import { scanOf } from '../test/scans'
import { workbook } from '../test/workbooks'
import { createFirstAccount, openPage, test } from './support/browser'
import { startServer } from './support/server'

const file = (name: string, bytes: Uint8Array) => ({
  name,
  buffer: Buffer.from(bytes),
  mimeType: 'application/octet-stream',
})
const sheet = (...rows: string[][]) => workbook({ Sheet1: { rows } })

test('a scan is shown beside its text, and a workbook is taken for what it lists', async ({ browser }) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    const files = page.getByLabel('Choose files')
    await expect(files).toBeEnabled()
    const flaws = sheet(['漏洞名称', '影响版本'], ['星桥网关注入漏洞', '< 2.0'])
    await files.setInputFiles(file('清单.xlsx', flaws))
    await expect(page.getByRole('heading', { name: 'Check what was read from 清单.xlsx' })).toBeVisible()
    await page.getByRole('button', { name: 'Discard' }).click()

    await files.setInputFiles(file('scan.jpg', await scanOf()))
    const picture = page.getByRole('img', { name: 'Scanned page 1' })
    await expect(picture).toBeVisible({ timeout: 90_000 })
    await picture.scrollIntoViewIfNeeded()
    await expect
      .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth))
      .toBeGreaterThan(0)
    await expect(page.locator('details mark')).toHaveText(['CVE-2099-0001', '1.0', '1.4'])
    await page.getByRole('button', { name: 'Its versions agree with the picture' }).click()
    await page.getByRole('button', { name: /^Confirm and start/ }).click()
    await expect(page).toHaveURL(/\/(runs|notices)\//)

    for (const ledger of [
      file('台账.xlsx', sheet(['主机名', '软件', '版本'], ['web-01', 'nginx', '1.2.0'])),
      file('导出.xls', Buffer.from('<table><tr><td>主机名<td>软件<tr><td>web-01<td>nginx</table>')),
    ]) {
      await page.goto(server.url)
      await expect(files).toBeEnabled()
      await files.setInputFiles(ledger)
      await expect(page.getByRole('dialog').getByText('web-01').first()).toBeVisible()
    }
  } finally {
    await server.stop()
  }
})
