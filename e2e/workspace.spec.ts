import { setTimeout as sleep } from 'node:timers/promises'
import { expect, type Locator, type Page } from '@playwright/test'
import { noticeLines } from '../test/notices'
import { alertIn, card, createFirstAccount, openPage, signIn, test } from './support/browser'
import { type Server, startServer } from './support/server'
import { sessionApi } from './support/session-api'

const PRODUCTS = ['Acme Gate', 'Borg Mail', 'Cobalt Wiki', 'Dune Relay']
const LEDGER = [
  '所属单位,主机名,软件名称,版本,是否对外',
  '本级,gate-1,Acme Gate,1.0,是',
  '本级,mail-1,Borg Mail,2.2,否',
  '东区,wiki-1,Cobalt Wiki,1.5,否',
].join('\n')

let server: Server
let unitIds: string[]
let inventoryId: string

test.beforeAll(async ({ browser }) => {
  server = await startServer()
  const page = await openPage(browser, server.url)
  await createFirstAccount(page, server)
  const { send, upload } = sessionApi(page)
  const { units }: { units: { id: string }[] } = await send('POST', '/units', { text: '东区\n西区' })
  unitIds = units.map(({ id }) => id)
  inventoryId = (await upload('/inventories?name=台账', { name: '台账.csv', text: LEDGER })).id
  await page.context().close()
})
test.afterAll(() => server.stop())

const button = (scope: Page | Locator, name: string | RegExp): Locator => scope.getByRole('button', { name })

async function expectRow(page: Page, name: string, states: string[]): Promise<void> {
  const cells = card(page, 'Flaws by unit')
    .getByRole('row', { name: new RegExp(`^${name}`) })
    .locator('> td')
  await expect(cells).toHaveText(states.map((state) => new RegExp(`^${state}`)))
}

async function dropNotice(
  page: Page,
  flaws: [product: string, id: string, versions?: string][],
): Promise<void> {
  const lines = flaws.flatMap(([product, id, versions = '< 2.0'], at) => [
    `${'一二三四五六七八'[at]}、${product}命令执行漏洞（${id}）`,
    `影响版本：${product} ${versions}`,
  ])
  const buffer = Buffer.from(
    noticeLines({ flaws: [...lines, '九、工作要求'], deadline: '2099年4月24日17时' }).join('\n'),
  )
  await expect(page.getByLabel('Choose files')).toBeEnabled()
  await page.getByLabel('Choose files').setInputFiles({ name: '通知.txt', mimeType: 'text/plain', buffer })
}

/** A flaw in each product, sent to both units. */
async function openSentNotice(page: Page): Promise<string> {
  const { send, upload } = sessionApi(page)
  const { id } = await upload('/notices', { name: 'a.txt', text: noticeLines().slice(0, 2).join('\n') })
  const { runIds } = await send('POST', `/notices/${id}/start`, {
    notice: { title: '四个漏洞', deadline: '2099-04-24T17:00' },
    flaws: PRODUCTS.map((product) => ({ name: `${product} flaw`, product, versions: '< 2.0' })),
    inventoryIds: [inventoryId],
  })
  for (const runId of runIds) await send('GET', `/runs/${runId}?wait=60`)
  await send('POST', `/notices/${id}/units`, { unitIds })
  await page.goto(`/notices/${id}`)
  return id
}

test('eight flaws are confirmed on one screen, after a slip is merged and a flaw dropped', async ({
  browser,
}) => {
  const page = await signIn(await openPage(browser, server.url))
  await dropNotice(page, [
    ['Elm Shop', 'CVE-2099-1234'],
    ['Elm Shop', 'CVE-2099-1243', '3.0至3.2'],
    ...['Fir', 'Gum', 'Hazel', 'Ivy', 'Juniper', 'Kapok'].map((name, at): [string, string] => [
      `${name} Portal`,
      `CVE-2099-${2222 + at * 1111}`,
    ]),
  ])
  await expect(button(page, 'Confirm and start 8 triages')).toBeInViewport()
  const table = page.getByRole('table', { name: 'Vulnerabilities' })
  await expect(table.getByRole('textbox')).toHaveCount(0)

  await expect(table.getByRole('row', { name: /CVE-2099-1243/ })).toContainText(
    'Two digits swapped from CVE-2099-1234',
  )
  await button(table, 'Merge').click()
  await expect(table.getByRole('row').nth(1)).toContainText(
    /CVE-2099-1234 · CVE-2099-1243.*< 2\.0.*3\.0至3\.2/s,
  )
  await button(page, 'Remove vulnerability 2').click()
  await button(page, 'Undo the removal').click()
  await button(page, 'Remove vulnerability 7').click()
  await button(page, 'Confirm and start 6 triages').click()

  await button(page, 'We run none of these 6').click()
  await expectRow(page, 'Own organisation', Array(6).fill('Not affected'))
  const { flaws } = await sessionApi(page).send('GET', new URL(page.url()).pathname)
  expect(flaws[0].flaw.ids).toEqual(['CVE-2099-1234', 'CVE-2099-1243'])
  expect(JSON.stringify(flaws)).not.toContain('Kapok')
})

test('a page that takes longer to draw than it waits between draws still comes to rest', async ({
  browser,
}) => {
  const page = await signIn(await openPage(browser, server.url))
  await page.route(/\/notices\/[\w-]+\?_rsc/, async (route) => {
    const response = await route.fetch()
    await sleep(2500)
    await route.fulfill({ response }).catch(() => {})
  })
  await dropNotice(
    page,
    PRODUCTS.map((product, at) => [product, `CVE-2099-${7000 + at * 111}`]),
  )
  await button(page, 'Confirm and start 4 triages').click()
  await expectRow(page, 'Own organisation', ['Affected', 'Waiting', 'Affected', 'Waiting'])
  await page.unrouteAll({ behavior: 'ignoreErrors' })
})

test('a notice of one flaw that we do not run takes one click after it is confirmed', async ({ browser }) => {
  const page = await signIn(await openPage(browser, server.url))
  await dropNotice(page, [['Larch Desk', 'CVE-2099-9001']])
  await button(page, 'Confirm and start').click()
  await button(page, 'We do not run it').click()
  await expectRow(page, 'Own organisation', ['Not affected'])
  await expect(card(page, 'Your own answers')).toBeHidden()
})

test('many flaws are answered at once, with what the ledger shows offered and a match held against a "no"', async ({
  browser,
}) => {
  const page = await signIn(await openPage(browser, server.url))
  await openSentNotice(page)
  await expectRow(page, '东区', ['Waiting', 'Waiting', 'Affected.*1 unfixed', 'Waiting'])

  const own = card(page, 'Your own answers')
  await button(own, 'We run none of these 3').click()
  await expectRow(page, 'Own organisation', ['Affected', 'Not affected', 'Not affected', 'Not affected'])
  await expect(own.getByLabel('Reachable from outside?')).toHaveValue('yes')
  await own.getByLabel('Traces of attempts?').selectOption('no')
  await own.getByLabel('Compromised?').selectOption('unknown')
  await own.getByLabel('What was examined for traces').fill('4月的访问日志')
  await button(own, 'Save answers').click()
  await expect(own).toBeHidden()

  await button(page, 'Answer for 东区').click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('All that are blank: Ran an affected').selectOption('no')
  await dialog.getByLabel('Cobalt Wiki flaw: Ran an affected').selectOption('no')
  await button(dialog, 'Save answers').click()
  await expect(alertIn(dialog)).toContainText('affected version on wiki-1')
  await expect(dialog.getByRole('combobox')).toHaveCount(1)
  await dialog.getByLabel('Why no host is affected').fill('该模块未安装')
  await button(dialog, 'Save answers').click()
  await expect(dialog).toBeHidden()
  await expectRow(page, '东区', Array(4).fill('Not affected'))

  await page.getByRole('link', { name: /^Needs attention/ }).click()
  await expect(page.getByRole('rowheader', { name: /^[东西]区/ })).toHaveText([/^西区/])
  await page.getByRole('row', { name: /^西区/ }).getByRole('link').first().click()
  await expect(page).toHaveURL(new RegExp(`/runs/.*unit=${unitIds[1]}`))
})

test('a ledger that comes late is matched into every flaw at once, against a unit’s "no"', async ({
  browser,
}) => {
  const page = await signIn(await openPage(browser, server.url))
  await openSentNotice(page)
  await button(page, 'Answer for 西区').click()
  await button(page, 'It runs none of these 4').click()
  await expectRow(page, '西区', Array(4).fill('Not affected'))
  await expect(page.getByText('not matched here')).toBeHidden()

  const text = '所属单位,主机名,软件名称,版本\n西区,gate-9,Acme Gate,1.0\n西区,relay-9,Dune Relay,1.0'
  await sessionApi(page).upload('/inventories?name=补报', { name: '补报.csv', text })
  await page.reload()
  await expect(page.getByText('not matched here: 补报')).toBeVisible()
  await button(page, 'Match all flaws against it').click()
  await expectRow(page, '西区', ['Conflict', 'Not affected', 'Not affected', 'Conflict'])
  await expectRow(page, '东区', ['Waiting', 'Waiting', 'Affected', 'Waiting'])
  await expect(page.getByText('not matched here')).toBeHidden()
})

test('a correction widens a range, drops a flaw for a reason, merges two and adds one', async ({
  browser,
}) => {
  const page = await signIn(await openPage(browser, server.url))
  await openSentNotice(page)
  await button(page, 'We run none of these 3').click()
  await expectRow(page, 'Own organisation', ['Affected', 'Not affected', 'Not affected', 'Not affected'])
  await button(page, 'Answer for 西区').click()
  await button(page, 'It runs none of these 4').click()
  await expectRow(page, '西区', Array(4).fill('Not affected'))

  await page.getByRole('link', { name: 'Correct the notice' }).click()
  await expect(button(page, 'Save the correction')).toBeEnabled()
  await page.getByLabel('Title').fill('更正后的通知')
  await button(page, /^Borg Mail flaw/).click()
  await page.getByLabel('Affected versions').fill('< 2.5')
  await button(page, /^Dune Relay flaw/).click()
  const fourth = page.getByRole('group', { name: 'Vulnerability 4' })
  await fourth.getByLabel('It is the same flaw as').selectOption({ label: 'Cobalt Wiki flaw' })
  await button(fourth, 'Merge').click()
  await button(page, 'Remove vulnerability 1').click()
  await button(page, 'Add a vulnerability').click()
  await page.getByRole('group', { name: 'Vulnerability 3' }).getByLabel('Name').fill('Elm Shop flaw')
  await page.getByLabel('Why drop Acme Gate flaw?').fill('无')
  await button(page, 'Save the correction').click()
  await expect(alertIn(page)).toContainText('Acme Gate flaw has findings')
  await page.reload()
  await page.getByLabel('Why drop Acme Gate flaw?').fill('上级已撤回该项')
  await button(page, 'Save the correction').click()

  await expect(page.getByRole('heading', { level: 1 })).toHaveText('更正后的通知')
  await expectRow(page, 'Own organisation', ['Affected.*1 unfixed', 'Waiting', 'Waiting'])
  await expectRow(page, '西区', ['Waiting', 'Waiting', 'Waiting'])
  await expect(card(page, 'Flaws by unit')).toContainText(/Acme Gate flaw was dropped by .*上级已撤回该项/)
  await expect(card(page, 'Flaws by unit')).toContainText('Dune Relay flaw was merged into Cobalt Wiki flaw')
})
