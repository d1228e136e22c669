import { readFileSync } from 'node:fs'
import { expect, type Page } from '@playwright/test'
import writeWorkbook from 'write-excel-file/node'
import { noticePdf } from '../test/notices'
import {
  alertIn,
  answer,
  card,
  createFirstAccount,
  downloadDocx,
  openOwnCell,
  openPage,
  PROMPTS,
  signIn,
  startTriage,
  test,
} from './support/browser'
import { type Server, startServer } from './support/server'

let server: Server
test.describe.configure({ mode: 'serial' })
test.beforeAll(async () => {
  server = await startServer()
})
test.afterAll(() => server.stop())

const file = (name: string, buffer: Buffer) => ({ name, buffer, mimeType: 'application/octet-stream' })

async function addAssets(page: Page, button: string, name: string, buffer: Buffer): Promise<void> {
  await expect(page.getByLabel(button)).toBeEnabled()
  await page.getByLabel(button).setInputFiles(file(name, buffer))
  await page.getByRole('dialog').getByRole('button', { name: 'Import' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
}

async function download(page: Page, link: string): Promise<Buffer> {
  const [started] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: link }).click(),
  ])
  return readFileSync(await started.path())
}

test('a PDF notice and a spreadsheet give the hosts, each with its reason, in the order to fix', async ({
  browser,
}) => {
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  const sheet = await writeWorkbook([
    ['资产台账（11月）'],
    ['主机名', '软件名称', '版本号', '是否互联网暴露', '重要程度', '登录密码'],
    ['patched', 'Vendure', '3.6.2', '否', '核心', 'hunter2'],
    ['inner', 'Vendure', '3.6.1', '否', '一般', 'hunter2'],
    ['blank', 'Vendure', '', '否', '重要', 'hunter2'],
    ['edge', 'Vendure', '3.5.6', '是', '一般', 'hunter2'],
    ['proxy', 'nginx', '1.24.0', '是', '核心', 'hunter2'],
  ]).toBuffer()
  await addAssets(page, 'Choose files', '台账.xlsx', sheet)
  await page.getByLabel('Choose files').setInputFiles(file('通知.pdf', noticePdf()))
  await page.getByRole('button', { name: 'Confirm and start' }).click()
  await openOwnCell(page)

  await expect(card(page, 'Asset match').getByRole('listitem')).toHaveText([
    /^edge.*3\.0\.0 to before 3\.5\.7.*Affected$/,
    /^inner.*3\.6\.0 to before 3\.6\.2.*Affected$/,
    /^blank.*version.*Unknown$/,
    /^patched.*Not affected$/,
  ])
  await expect(card(page, 'Notice')).toContainText('示网办〔2026〕18号')
  await answer(page, PROMPTS.asset, 'Yes')

  await page.getByRole('link', { name: 'Open the host table' }).click()
  await expect(page.getByRole('row', { name: /Select edge/ })).toContainText(/High risk\s*\d{4}-\d\d-\d\d/)
  await page
    .getByLabel('Import their updates')
    .setInputFiles(file('back.xlsx', await download(page, 'Export for owners')))
  const preview = page.getByRole('dialog')
  await expect(preview).toContainText('Rows to update: 0. To add: 0. Unchanged: 4.')
  await preview.getByRole('button', { name: 'Cancel' }).click()
  await page.getByLabel('Import their updates').setInputFiles(file('台账.xlsx', sheet))
  await expect(alertIn(page)).toContainText('use “Compare with an inventory”')
  await page
    .getByLabel('Import their updates')
    .setInputFiles(file('back.csv', Buffer.from('主机,状态\nedge,已缓解\ninner,不受影响')))
  await expect(preview.getByRole('row').last()).toHaveText(/edge\s*Status\s*Affected\s*Mitigated/)
  await expect(preview).toContainText(/1 row is left out.*give a justification/)

  // Meanwhile a colleague changes the table, and finds it as it was before the preview.
  const colleague = await page.context().newPage()
  await colleague.goto(page.url())
  await expect(colleague.getByRole('row', { name: /Select edge/ })).not.toContainText('Mitigated')
  await expect(colleague.getByLabel('Import their updates')).toBeEnabled()
  await colleague
    .getByLabel('Import their updates')
    .setInputFiles(file('a.csv', Buffer.from('主机,状态\nnew-01,未知')))
  await colleague.getByRole('button', { name: 'Import 1 row' }).click()
  await expect(colleague.getByRole('dialog')).toBeHidden()
  await colleague.close()
  await preview.getByRole('button', { name: 'Import 1 row' }).click()
  await expect(preview).toContainText('has changed since the preview')
  await preview.getByRole('button', { name: 'Preview again' }).click()
  await preview.getByRole('button', { name: 'Import 1 row' }).click()
  await expect(page.getByText(/Rows updated: 1\..*Not taken: 1\./)).toContainText('give a justification')
  await expect(page.getByRole('row', { name: /Select edge/ })).toContainText('Mitigated')
  const { statements } = JSON.parse(String(await download(page, 'OpenVEX')))
  expect(new Set(statements.map(({ status }) => status))).toEqual(
    new Set(['affected', 'under_investigation', 'not_affected']),
  )
})

test('Log4Shell over 300 hosts, 280 of them fixed, gives a report whose counts add up', async ({
  browser,
}) => {
  const inventory = (versionOf: (index: number) => string): Buffer =>
    Buffer.from(
      ['host,product,version,internet_facing']
        .concat(
          Array.from(
            { length: 300 },
            (_, at) => `app-${at},log4j-core,${versionOf(at)},${at % 10 ? 'no' : 'yes'}`,
          ),
        )
        .join('\n'),
    )
  const page = await signIn(await openPage(browser, server.url))
  await addAssets(
    page,
    'Choose files',
    'december.csv',
    inventory(() => '2.14.1'),
  )
  await page.getByLabel('Vulnerability id or description').fill('CVE-2021-44228')
  await page.getByRole('button', { name: 'Start', exact: true }).click()
  await expect(card(page, 'Asset match')).toContainText(/Affected\s*300/)
  await answer(page, PROMPTS.asset, 'Yes')

  await page.getByRole('link', { name: 'Open the host table' }).click()
  await page.getByRole('button', { name: 'Compare with an inventory' }).click()
  await addAssets(
    page,
    'Upload an inventory',
    'january.csv',
    inventory((at) => (at < 280 ? '2.17.1' : '2.14.1')),
  )
  await page.getByRole('button', { name: 'Accept 280 changes' }).click()
  await expect(card(page, 'Proposed changes')).toBeHidden()
  await expect(page.getByRole('rowheader').first()).toHaveText('app-280')

  await page.getByRole('link', { name: /^Questions/ }).click()
  await answer(page, PROMPTS.exposure, 'Yes')
  await answer(page, PROMPTS.traces, 'No', { 'What was examined': '12月的访问日志' })
  await answer(page, PROMPTS.compromise, 'No', { 'What was examined': '12月的主机告警' })
  await answer(page, PROMPTS.remediation, 'No')
  await answer(page, PROMPTS.report, 'Write the report')
  const { text } = await downloadDocx(page, 'Download the report')
  expect(text).toContain('主机清单共登记300台主机，均受影响（见附件）')
  expect(text).toContain('300台主机中，30台对外暴露，270台未暴露')
  expect(text).toContain('300台主机中，280台已修复，20台尚未修复')
  const cells = (cell: RegExp): number => text.split('\n').filter((line) => cell.test(line)).length
  expect([/^app-\d+$/, /^已修复[\d年月日]*$/, /^受影响[\d年月日]*$/].map(cells)).toEqual([300, 280, 20])

  await page.goto('/')
  await addAssets(
    page,
    'Choose files',
    'february.csv',
    inventory(() => '2.17.1'),
  )
  await expect(async () => {
    await page.reload()
    await expect(card(page, 'Needs a look')).toContainText('Now fixed: 20 hosts.', { timeout: 500 })
  }).toPass()
  await page.getByRole('button', { name: 'Reopen' }).click()
  await expect(card(page, 'Asset match')).toContainText('20 proposed changes wait')
})

test('after a correction the Download button gives today’s report, and the old file is marked', async ({
  browser,
}) => {
  const allClear = '未使用受影响版本，不受该漏洞'
  const page = await signIn(await openPage(browser, server.url))
  await startTriage(page, 'CVE-2099-0001')
  await answer(page, PROMPTS.asset, 'No')
  await answer(page, PROMPTS.report, 'Write the report')
  expect((await downloadDocx(page, 'Download the report')).text).toContain(allClear)

  await page.getByText(PROMPTS.asset).click()
  await page.getByRole('button', { name: 'Correct it' }).click()
  await page.getByRole('dialog').getByRole('radio', { name: 'Yes', exact: true }).check()
  await page.getByRole('dialog').getByRole('button', { name: 'Submit the answer' }).click()
  await expect(page.getByText('Outdated', { exact: true }).first()).toBeVisible()
  for (const tab of [/^Questions/, /^Report$/]) {
    await page.getByRole('link', { name: tab }).click()
    if (tab.test('Report')) await page.waitForURL(/tab=report/)
    const { text } = await downloadDocx(page, 'Download the report')
    expect([text.includes(allClear), text.includes('确认有资产受影响')]).toEqual([false, true])
    const old = await downloadDocx(page, 'Get the outdated file')
    expect([old.name.startsWith('OUTDATED_'), old.text.includes(allClear)]).toEqual([true, true])
  }
})
