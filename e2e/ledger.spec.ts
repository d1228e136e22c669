import { expect } from '@playwright/test'
import { generateLedger, LEDGER_PASSWORD, writeLedgerCsv } from '../test/ledger'
import { card, createFirstAccount, openPage, PROMPTS, startTriage, test } from './support/browser'
import { startServer } from './support/server'
import { sessionApi } from './support/session-api'

const { units, rows } = generateLedger({
  products: ['vendure'],
  spellings: { 东城区人民医院: '东城人民医院', 本级: '局机关' },
})
const LEDGER = { name: '台账.csv', mimeType: 'text/csv', buffer: writeLedgerCsv(rows) }

test('a ledger is uploaded, its unit names are resolved, and each unit is handed its own hosts', async ({
  browser,
}) => {
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    const [dialog, api] = [page.getByRole('dialog'), sessionApi(page)]
    await page.goto('/settings/units')
    const pasted = units.slice(0, 26).map((name, at) => `${at + 1}、${name} 张三 13800000000`)
    await page.getByLabel('One unit a line').fill(pasted.join('\n'))
    await page.getByRole('button', { name: 'Add units' }).click()
    await expect(page.getByText('26 added')).toBeVisible()

    await page.goto('/inventories')
    await expect(page.getByLabel('Upload an inventory')).toBeEnabled()
    await page.getByLabel('Upload an inventory').setInputFiles(LEDGER)
    await expect(dialog.getByLabel('Read 所属单位 as')).toHaveValue('unit')
    await dialog.getByLabel('Read 等保级别 as').selectOption('detail')
    await expect(card(page, 'How the first rows are read')).toContainText('三级')
    await expect(dialog).toContainText('800 components on 800 hosts')
    await expect(dialog).not.toContainText(LEDGER_PASSWORD)
    await dialog.getByRole('button', { name: 'Import' }).click()

    const names = card(page, 'Unit names that are not on the list')
    await expect(page.getByRole('heading', { name: '台账', exact: true })).toBeVisible()
    await expect(names).toContainText('6 unit names')
    await names.getByRole('button', { name: 'It is 东城区人民医院' }).click()
    await expect(names).toContainText('5 unit names')
    await names.getByLabel('Whom 局机关 means').selectOption('own')
    await names.getByRole('button', { name: 'Add all 4 as units' }).click()
    await expect(names).toContainText('Every name is resolved.')

    await page.goto('/inventories')
    await expect(page.getByLabel('Upload an inventory')).toBeEnabled()
    await page.getByLabel('Upload an inventory').setInputFiles(LEDGER)
    await expect(dialog).toContainText('There is already “台账”')
    await expect(dialog.getByRole('button', { name: 'Import' })).toBeDisabled()
    await dialog.getByLabel('This is a newer copy').check()
    await dialog.getByRole('button', { name: 'Replace' }).click()
    await expect(card(page, 'Components')).toContainText('等保级别')
    expect((await api.send('GET', '/inventories')).inventories).toHaveLength(1)

    await startTriage(page, 'CVE-2026-40887')
    const matched = rows.filter(({ product }) => product === 'vendure')
    await expect(card(page, PROMPTS.asset)).toContainText('Filled in from the host table')
    const path = new URL(page.url()).pathname
    await page.goto(`${path}?tab=hosts`)
    await page.getByRole('searchbox').fill('东城区人民医院')
    const theirs = matched.filter(({ unit }) => unit === '东城区人民医院')
    await expect(page.getByRole('rowheader')).toHaveText(theirs.map(() => /^srv-/))
    const unitIds = (await api.send('GET', '/units')).units.map(({ id }) => id)
    await api.send('POST', `${path}/units`, { unitIds, due: '2099-01-01' })
    await page.reload()
    await page.getByRole('searchbox').fill('')
    await expect(page.getByRole('rowheader')).toHaveCount(matched.filter(({ unit }) => !unit).length)
    await page.goto(`${path}?tab=units&unit=${unitIds[0]}`)
    await expect(page.getByRole('rowheader', { name: /^srv-/ })).toHaveCount(theirs.length)
  } finally {
    await server.stop()
  }
})
