import { readFileSync } from 'node:fs'
import { expect, type Page } from '@playwright/test'
import { generateLedger, writeLedgerCsv } from '../test/ledger'
import { regulatorTable, TABLE_NOTE } from '../test/regulator-table'
import { readSheets } from '../test/workbooks'
import { card, confirm, createFirstAccount, openPage, test } from './support/browser'
import { axeFaults, phoneFaults } from './support/page-faults'
import { startServer } from './support/server'
import { sessionApi } from './support/session-api'

const HEADINGS = [
  '序号',
  '单位名称',
  '是否受影响',
  '资产数量 / 受影响',
  '资产数量 / 已修复',
  '整改情况',
  '上报人',
  '备注',
]
const flaw = (id: string, product: string) => ({
  ids: [id],
  name: `${product}命令执行漏洞`,
  product,
  versions: '>= 2.0.0, < 2.10.0',
})

async function downloadRows(page: Page, start: () => Promise<void>): Promise<string[][]> {
  const [download] = await Promise.all([page.waitForEvent('download'), start()])
  return (await readSheets(readFileSync(await download.path())))[0].rows
}

test('a second notice reuses the first one’s answers, fills a regulator’s table and is found in the register', async ({
  browser,
}) => {
  test.slow()
  const server = await startServer()
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    const { send, upload } = sessionApi(page)
    const ledger = generateLedger()
    const { units } = await send('POST', '/units', { text: ledger.units.join('\n') })
    const inventory = await upload('/inventories', {
      name: '台账.csv',
      text: writeLedgerCsv(ledger.rows).toString(),
    })
    async function receive(title: string, flaws: object[]) {
      const { id } = await upload('/notices', { name: '通知.txt', text: `${title}\nCVE-2099-0001` })
      const notice = { title, issuer: '示例市网信办', deadline: '2099-04-24T17:00' }
      const { runIds } = await send('POST', `/notices/${id}/start`, {
        notice,
        flaws,
        inventoryIds: [inventory.id],
      })
      for (const runId of runIds)
        await expect.poll(async () => (await send('GET', `/runs/${runId}`)).status).toBe('waiting')
      await send('POST', `/notices/${id}/units`, { unitIds: units.map((unit) => unit.id) })
      return { id, runIds }
    }
    const isHit = (name: string) => ledger.rows.some(({ unit, affected }) => unit === name && affected)
    const first = await receive('关于两个高危漏洞的通报', [
      flaw('CVE-2099-0001', 'gatekeeper'),
      flaw('CVE-2099-0002', 'FortiOS'),
    ])
    const answering = units.slice(0, 27)
    for (const { id: unitId, name } of answering) {
      const values = [
        { finding: isHit(name) ? 'yes' : 'no' },
        { finding: 'no', notes: '我单位未使用Fortinet产品' },
      ]
      await send('POST', `/notices/${first.id}/answers`, {
        unitId,
        answers: first.runIds.map((runId, at) => ({ runId, values: values[at] })),
      })
    }
    const second = await receive('关于再次排查的通知', [
      flaw('cve-2099-0001', 'gatekeeper'),
      flaw('CVE-2099-0003', 'FortiWeb'),
    ])

    await page.goto(`/runs/${second.runIds[0]}`)
    const memory = card(page, 'Known from earlier triages')
    await expect(memory.getByRole('link', { name: /Triaged on/ })).toHaveAttribute(
      'href',
      `/runs/${first.runIds[0]}`,
    )
    await page.goto(`/notices/${second.id}`)
    await expect(memory.getByText('Runs no product of Fortinet')).toHaveCount(27)
    expect([...(await axeFaults(page)), ...(await phoneFaults(page))]).toEqual([])
    await memory.getByRole('button', { name: 'Confirm 54 offers' }).click()
    await expect(memory.getByRole('table')).toHaveCount(0, { timeout: 60_000 })

    const table = {
      name: '附表.xlsx',
      mimeType: 'application/octet-stream',
      buffer: Buffer.from(regulatorTable({ headings: HEADINGS })),
    }
    await page.getByLabel('Fill a regulator’s table').setInputFiles(table)
    const dialog = page.getByRole('dialog')
    await expect(dialog).toContainText('One row for each: unit.')
    await dialog.getByLabel('上报人').selectOption('Contact')
    expect(await axeFaults(page)).toEqual([])
    const rows = await downloadRows(page, () =>
      dialog.getByRole('button', { name: 'Save and download' }).click(),
    )
    for (const { name } of answering) {
      const count = ledger.rows.filter(({ unit, affected }) => unit === name && affected).length
      expect(rows.find((row) => row[1] === name)?.slice(2, 4)).toEqual([
        count > 0 ? '涉及' : '不涉及',
        String(count),
      ])
    }
    expect(rows.find((row) => row[1] === units[28].name)?.[2]).toBe('待核实')
    expect(rows.at(-3)).toEqual([TABLE_NOTE])
    await page.goto(`/notices/${first.id}`)
    await expect(page.getByLabel('Fill a regulator’s table')).toBeEnabled()
    expect(
      await downloadRows(page, () => page.getByLabel('Fill a regulator’s table').setInputFiles(table)),
    ).toHaveLength(rows.length)

    await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Notices' }).click()
    await expect(page.getByRole('row')).toHaveCount(3)
    expect([...(await axeFaults(page)), ...(await phoneFaults(page))]).toEqual([])
    await page.getByRole('searchbox').fill('fortiweb')
    await page.getByRole('searchbox').press('Enter')
    await expect(page.getByRole('row')).toHaveCount(2)
    const cleared = answering.filter(({ name }) => !isHit(name)).length
    await expect(page.getByRole('row', { name: /再次排查/ })).toContainText(`${cleared} / 30`)
    await expect(page.getByRole('row', { name: /再次排查/ })).toContainText(
      `${ledger.rows.filter(({ affected }) => affected).length} hosts unfixed`,
    )
    expect(await downloadRows(page, () => page.getByRole('link', { name: 'Export' }).click())).toHaveLength(2)
    await page.getByRole('link', { name: 'Punctuality' }).click()
    await expect(page.getByRole('row')).toHaveCount(31)
    await page.getByRole('link', { name: 'Remembered' }).click()
    await page.getByLabel('Unit').selectOption(units[0].name)
    await expect(page.getByRole('button', { name: 'Withdraw' })).toHaveCount(1)
    await confirm(page, 'Withdraw')
    await expect(page.getByText('王敏 withdrew it.')).toBeVisible()
  } finally {
    await server.stop()
  }
})
