import { readFileSync } from 'node:fs'
import { type Browser, expect, type Page } from '@playwright/test'
import { strFromU8, unzipSync } from 'fflate'
import { type FlawReply, fillReply, unzipForms } from '../test/forms'
import { generateLedger, type LedgerRow, writeLedgerCsv } from '../test/ledger'
import { noticeLines } from '../test/notices'
import { card, createFirstAccount, downloadDocx, openPage, signIn, test } from './support/browser'
import { countClicks } from './support/count-clicks'
import { setLetterhead } from './support/example-triages'
import { type Server, startServer } from './support/server'
import { sessionApi } from './support/session-api'

// A lead's main job, at its real size. What is expected is counted from the ledger's rows alone.

/** `below` is the first safe 2.x. The first two share a product, so some hosts are hit twice. */
const FLAWS = [
  { product: 'Gatekeeper', kind: '命令执行', below: 10 },
  { product: 'Gatekeeper', kind: '任意文件读取', below: 4 },
  { product: 'Postbox', kind: 'SQL注入', below: 10 },
  ...['Wikiary', 'Tunnelo', 'Printhub', 'Camwatch', 'Formsmith'].map((product) => ({
    product,
    kind: '权限绕过',
    below: 10,
  })),
].map((flaw, at) => ({ ...flaw, id: `CVE-2099-${1111 * (at + 1)}` }))
type Flaw = (typeof FLAWS)[number]

const { units, rows } = generateLedger({ products: ['Gatekeeper', 'Postbox'] })
const [BY_FORM, BY_LINK, SILENT] = [units.slice(0, 20), units.slice(20, 27), units.slice(27)]
const FIXING = BY_FORM.filter((_, at) => at % 2 === 0)
const CHECKED = '3月24日至4月23日的访问日志和主机告警'

const isHit = (row: LedgerRow, flaw: Flaw) =>
  row.product === flaw.product && Number(row.version.split('.')[1]) < flaw.below
const hitsOf = (unit: string | null, flaw: Flaw) =>
  rows.filter((row) => row.unit === unit && isHit(row, flaw))
const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true })

let server: Server
test.beforeAll(async ({ browser }) => {
  server = await startServer()
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  await setLetterhead(page)
  const { send, upload } = sessionApi(page)
  await send('POST', '/units', { text: units.join('\n') })
  await upload('/inventories?name=台账', { name: '台账.csv', text: String(writeLedgerCsv(rows)) })
  await page.context().close()
})
test.afterAll(() => server.stop())

async function dropNotice(browser: Browser, flaws: Flaw[]): Promise<{ lead: Page; clicks(): number }> {
  const lead = await signIn(await openPage(browser, server.url))
  const clicks = await countClicks(lead)
  await lead.goto('/')
  const lines = flaws.flatMap(({ product, kind, id, below }, at) => [
    `${'一二三四五六七八'[at]}、${product}${kind}漏洞（${id}）`,
    `影响版本：${product} < 2.${below}.0`,
    `安全版本：${product} 2.${below}.0`,
  ])
  const text = noticeLines({ flaws: [...lines, '九、工作要求'], deadline: '2099年4月24日17时' }).join('\n')
  await expect(lead.getByLabel('Choose files')).toBeEnabled()
  await lead
    .getByLabel('Choose files')
    .setInputFiles({ name: '通知.txt', mimeType: 'text/plain', buffer: Buffer.from(text) })
  return { lead, clicks }
}

function replyOn(unit: string, flaw: Flaw): FlawReply {
  const hits = hitsOf(unit, flaw)
  if (hits.length === 0) return { affected: '否' }
  const fix = {
    status: '已修复',
    version: '2.12.0',
    measure: '升级',
    date: '2026-04-23',
    retestDate: '2026-04-24',
  }
  const clean = { finding: '否', checked: CHECKED }
  return {
    affected: '是',
    exposure: hits.some(({ exposed }) => exposed) ? '是' : '否',
    traces: clean,
    compromise: clean,
    remediation: FIXING.includes(unit) ? '是' : '否',
    hosts: FIXING.includes(unit) ? hits.map(({ host }) => ({ host, ...fix })) : [],
  }
}

async function answerByLink(phone: Page, unit: string, url: string): Promise<void> {
  await phone.goto(url)
  await phone.getByLabel('Your name').fill('值班员')
  await button(phone, /^“No” to /).click()
  for (const flaw of FLAWS.filter((each) => hitsOf(unit, each).length > 0)) {
    const own = card(phone, new RegExp(flaw.id))
    for (const name of [/logs or sensors/, /attempt succeed/, /every affected host fixed/])
      await own.getByRole('group', { name }).getByLabel('No', { exact: true }).check()
    for (const field of await own.getByLabel('What was examined').filter({ visible: true }).all())
      await field.fill(CHECKED)
  }
  await button(phone, 'Submit 8 of 8').click()
  await expect(phone.getByText('Everything that this link asks has been answered')).toBeVisible()
}

/** The attachments' tables, as rows of cells. */
function readTables(docx: Buffer): string[][][] {
  const xml = strFromU8(unzipSync(docx)['word/document.xml'])
  const within = (text: string, tag: string) => text.match(new RegExp(`<w:${tag}>.*?</w:${tag}>`, 'gs')) ?? []
  return within(xml, 'tbl')
    .map((table) =>
      within(table, 'tr').map((row) => within(row, 'tc').map((cell) => cell.replace(/<[^>]+>/g, ''))),
    )
    .filter(([headings]) => headings?.[0] === '序号')
}

async function issue(lead: Page): Promise<void> {
  await button(lead, 'Submit for review').click()
  await button(lead, /^(Allow it and approve|Approve)$/).click()
  await button(lead, 'Issue').click()
  await expect(card(lead, 'Sealed copy')).toBeVisible()
}

test('8 flaws, 30 units and 800 hosts end in one issued report, in at most 40 clicks', async ({
  browser,
}) => {
  test.slow()
  const { lead, clicks } = await dropNotice(browser, FLAWS)
  await button(lead, 'Confirm and start 8 triages').click()
  await button(lead, 'Send to units').click()
  await button(lead, 'Send to 30 units').click()

  const downloading = lead.waitForEvent('download')
  await lead.getByRole('link', { name: 'Download forms' }).click()
  const zip = readFileSync(await (await downloading).path())
  const forms = unzipForms(zip)
  await button(lead, 'Units’ links').click()
  const listed = (await lead.getByRole('figure', { name: 'Units’ links' }).innerText()).trim().split('\n')
  const links = Object.fromEntries(listed.map((line) => line.split(' ')))
  await lead.getByRole('dialog').getByRole('button', { name: 'Close' }).click()

  const phone = await openPage(browser, server.url, { viewport: { width: 375, height: 740 } })
  for (const unit of BY_LINK) await answerByLink(phone, unit, links[unit])

  const returned = BY_FORM.map(async (unit) => {
    const flaws = Object.fromEntries(FLAWS.map((flaw) => [flaw.id, replyOn(unit, flaw)]))
    const filled = await fillReply(forms[unit], { name: '李雷', phone: '8800', flaws })
    return { name: `${unit}.xlsx`, mimeType: 'application/zip', buffer: Buffer.from(filled) }
  })
  await lead.getByLabel('Import returned forms').setInputFiles(await Promise.all(returned))
  await button(lead, 'Import 20 forms').click()
  await expect(card(lead, 'Returned forms').getByRole('status')).toHaveText('Imported 20')

  const own = card(lead, 'Your own answers')
  await own.getByRole('button', { name: /^We run none of these/ }).click()
  await expect(own.getByRole('button', { name: /^We run none of these/ })).toBeHidden()
  for (const topic of ['Traces of attempts?', 'Compromised?'])
    await own.getByLabel(`All that are blank: ${topic}`).selectOption('no')
  for (const field of await own.getByLabel('What was examined').all()) await field.fill(CHECKED)
  await button(lead, 'Save answers').click()
  await expect(own).toBeHidden()

  for (const step of await lead.getByRole('group', { name: /^Step \d/ }).all()) {
    await step.getByLabel(/^(Owner|Who)/).fill('网信处')
    await step.locator('[type=date]').fill('2099-04-30')
  }
  await lead.locator('[name=followUpBy]').fill('2099-05-06')
  await issue(lead)
  const { text, bytes } = await downloadDocx(lead, 'Download for Word')
  expect(clicks()).toBeLessThanOrEqual(40)

  const hit = rows.filter((row) => FLAWS.some((flaw) => isHit(row, flaw)))
  const fixed = hit.filter(({ unit }) => FIXING.includes(unit)).length
  const count = (key: (row: LedgerRow) => unknown) => new Set(hit.map(key).filter(Boolean)).size
  const [places, systems] = [count(({ unit }) => unit), count(({ unit, system }) => `${unit} ${system}`)]
  const unverified = hit.filter(({ unit }) => SILENT.includes(unit)).length
  expect(text).toContain('27个单位已反馈，3个尚未反馈')
  expect(text).toContain(
    `3个漏洞涉及本级及${places}个单位、${systems}个系统的${hit.length}台主机，其中${fixed}台已修复，${hit.length - fixed - unverified}台尚未修复，${unverified}台修复情况尚未核实`,
  )
  const byUnit = readTables(bytes)[1].slice(2)
  expect(byUnit.map((cells) => [cells[1], cells[3], ...cells.slice(-2)])).toEqual(
    units.map((unit) => {
      const theirs = `${hit.filter((row) => row.unit === unit).length}`
      if (theirs === '0') return [unit, SILENT.includes(unit) ? '尚未核实' : '不受影响', '—', '—']
      return FIXING.includes(unit) ? [unit, '已修复', theirs, theirs] : [unit, '受影响', theirs, '0']
    }),
  )
  expect(text).toMatch(/〕1号/)
  expect(text).not.toMatch(/草稿|××/)
  expect((await sessionApi(lead).send('GET', '/editions')).items).toMatchObject([{ state: 'issued' }])
})

test('“we don’t run it” takes at most 6 clicks from the file to the issued report', async ({ browser }) => {
  const { lead, clicks } = await dropNotice(browser, [
    { product: 'Starbridge', kind: '命令执行', id: 'CVE-2099-9999', below: 3 },
  ])
  await button(lead, 'Confirm and start').click()
  await button(lead, 'We do not run it').click()
  await expect(card(lead, 'Your own answers')).toBeHidden()
  await issue(lead)
  expect(clicks()).toBe(6)
  const { text } = await downloadDocx(lead, 'Download for Word')
  expect(text).toMatch(/800台主机.*未使用相关产品，不受该漏洞（CVE-2099-9999）影响。\n特此报告/)
  expect(text).not.toMatch(/草稿|××|完整性提示/)
})
