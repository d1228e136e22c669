import { utils, write } from '@e965/xlsx'
import { expect } from '@playwright/test'
import { alertIn, card, createFirstAccount, openPage, PROMPTS, startTriage, test } from './support/browser'
import { startServer } from './support/server'

const SHEET =
  '主机名,软件,Stand,登录密码\nshop-01,vendure,3.5.6,hunter2\nweb-01,nginx,1.24.0,hunter2\nweb-02,Acme,Inc,1.0,x'
const fileOf = (name, text) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) })

test('a sheet is dropped, its mapping corrected, then checked, searched, replaced and deleted', async ({
  browser,
}) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    const dialog = page.getByRole('dialog')
    await createFirstAccount(page, server)
    await page.getByRole('link', { name: 'Assets', exact: true }).click()
    await expect(page.getByLabel('Upload an inventory')).toBeEnabled()
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([text], 'march.csv'))
      return transfer
    }, SHEET)
    await page.dispatchEvent('main', 'drop', { dataTransfer })
    await dialog.getByLabel('Read Stand as').selectOption('version')
    await expect(card(page, 'How the first rows are read')).toContainText('3.5.6')
    await expect(dialog).not.toContainText('hunter2')
    await dialog.getByRole('button', { name: 'Import' }).click()

    await expect(card(page, '1 row not read')).toContainText('#4')
    await page.getByLabel('Vulnerability id').fill('CVE-2026-40887')
    await page.getByRole('button', { name: 'Check' }).click()
    await expect(card(page, 'Check a vulnerability').getByRole('row').nth(1)).toContainText(
      /shop-01.*Affected/,
    )
    await page.getByRole('searchbox').fill('nginx')
    await page.getByRole('searchbox').press('Enter')
    await expect(card(page, 'Components').getByRole('row')).toHaveCount(2)

    await page.getByLabel('Replace').setInputFiles(fileOf('cut.xml', '<bom>'))
    await expect(alertIn(dialog)).toContainText('cut off')
    await dialog.getByRole('button', { name: 'Cancel' }).click()
    await page.getByLabel('Replace').setInputFiles(fileOf('april.csv', 'host,product\nshop-02,vendure 3.6.2'))
    await dialog.getByRole('button', { name: 'Replace' }).click()
    await expect(card(page, 'Components')).toContainText('shop-02')

    await page.getByRole('button', { name: 'Delete' }).click()
    await dialog.getByRole('button', { name: 'Delete' }).click()
    await expect(page.getByText('No inventories yet')).toBeVisible()
  } finally {
    await server.stop()
  }
})

test('an .xls with unknown headings is mapped, and so is an HTML table', async ({ browser }) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    const dialog = page.getByRole('dialog')
    await createFirstAccount(page, server)
    const rows = [
      ['甲', '乙', '丙'],
      ['shop-01', 'vendure', '3.5.6'],
    ]
    const files = {
      'binary.xls': write(utils.book_new(utils.aoa_to_sheet(rows)), { bookType: 'biff8', type: 'buffer' }),
      'page.xls': `<table>${rows.map((cells) => `<tr><td>${cells.join('<td>')}`).join('')}</table>`,
    }
    for (const [name, content] of Object.entries(files)) {
      await page.goto(`${server.url}/inventories`)
      await expect(page.getByLabel('Upload an inventory')).toBeEnabled()
      await page.getByLabel('Upload an inventory').setInputFiles(fileOf(name, content))
      await expect(dialog).toContainText('map them in the preview')
      await expect(dialog.getByRole('button', { name: 'Import' })).toBeDisabled()
      for (const [heading, field] of Object.entries({ 甲: 'host', 乙: 'product', 丙: 'version' }))
        await dialog.getByLabel(`Read ${heading} as`).selectOption(field)
      await expect(card(page, 'How the first rows are read')).toContainText(/shop-01.*vendure.*3\.5\.6/)
      await dialog.getByRole('button', { name: 'Import' }).click()
      await expect(card(page, 'Components')).toContainText('3.5.6')
    }
  } finally {
    await server.stop()
  }
})

test('a shell’s list is pasted as a question’s hosts', async ({ browser }) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    await startTriage(page, 'CVE-2021-44228')
    const asset = card(page, PROMPTS.asset)
    await asset.getByRole('radio', { name: 'No', exact: true }).check()
    await asset
      .getByLabel('Paste hosts')
      .fill('[me@app-01 lib]$ ls\nguava-31.1.jar log4j-core-2.14.1.jar\nnotes.txt')
    await expect(asset).toContainText(/2 packages read.*1 line names no package/)
    await asset.getByRole('button', { name: 'Submit the answer' }).click()
    await expect(alertIn(asset)).toContainText('an affected version on app-01')

    await page.getByRole('link', { name: 'Hosts' }).click()
    async function paste(text) {
      await page.getByRole('button', { name: 'Paste hosts' }).click()
      await page.getByRole('dialog').getByRole('textbox').fill(text)
      await expect(page.getByRole('dialog')).toContainText('1 host read: app-02')
      await page.getByRole('button', { name: 'Add to the table' }).click()
      await expect(page.getByRole('dialog')).toBeHidden()
    }
    const row = page.getByRole('row', { name: /app-02/ })
    await paste('app-02')
    await row.getByRole('checkbox').check()
    await paste('guava-31.1.jar\nlog4j-core-2.14.1.jar')
    await expect(row).toContainText(/Affected.*log4j-core.*2\.14\.1/)
  } finally {
    await server.stop()
  }
})
