import { expect } from '@playwright/test'
import { card, createFirstAccount, openPage, test } from './support/browser'
import { axeFaults, phoneFaults } from './support/page-faults'
import { startServer } from './support/server'
import { sessionApi } from './support/session-api'

const PRODUCTS = [
  'Acme Gate',
  'Borg Mail',
  'Cobalt Wiki',
  'Delta VPN',
  'Echo CMS',
  'Fjord ERP',
  'Gale Proxy',
  'Helix OA',
]
const UNITS = Array.from({ length: 30 }, (_, at) => `第${at + 1}分局`)
const LEDGER = [
  '所属单位,主机名,IP地址,软件名称,版本,是否互联网暴露',
  '第1分局,gate-01,10.1.0.1,Acme Gate,1.4,是',
  '第1分局,mail-01,10.1.0.2,Borg Mail,1.9,否',
  '第2分局,other-gate,10.2.0.1,Acme Gate,1.4,否',
].join('\n')

test('a notice goes out in two clicks, and a unit answers its eight flaws on a phone', async ({
  browser,
}) => {
  const server = await startServer()
  try {
    const lead = await openPage(browser, server.url)
    await createFirstAccount(lead, server)
    const { send, upload } = sessionApi(lead)
    await send('POST', '/units', { text: UNITS.join('\n') })
    const inventory = await upload('/inventories', { name: 'ledger.csv', text: LEDGER })
    const { id } = await upload('/notices', { name: 'notice.txt', text: '关于开展漏洞排查的通知' })
    const { runIds } = await send('POST', `/notices/${id}/start`, {
      notice: { title: '关于开展漏洞排查的通知', deadline: '2099-04-24T17:00' },
      flaws: PRODUCTS.map((product, at) => ({
        name: `${product}命令执行漏洞`,
        product,
        versions: '< 2.0',
        conditions: at === 0 ? '仅在开启写入功能时' : null,
      })),
      inventoryIds: [inventory.id],
    })
    for (const runId of runIds) await send('GET', `/runs/${runId}?wait=60`)

    await lead.goto(`/notices/${id}`)
    await lead.getByRole('button', { name: 'Send to units' }).click()
    await expect(lead.getByRole('dialog').getByLabel('Due')).toHaveValue('2099-04-24T17:00')
    await lead.getByRole('button', { name: 'Send to 30 units' }).click()
    await lead.getByRole('button', { name: 'Units’ links' }).click()
    const lines = (await lead.getByRole('figure', { name: 'Units’ links' }).innerText()).trim().split('\n')
    expect(lines.slice(1).map((line) => line.split(' ')[0])).toEqual(UNITS)

    const phone = await openPage(browser, server.url, { viewport: { width: 375, height: 740 } })
    await phone.goto(lines[1].split(' ')[1])
    const [gate, mail] = [card(phone, /Acme Gate/), card(phone, /Borg Mail/)]
    await expect(gate).toContainText('仅在开启写入功能时')
    await expect(gate).toContainText('gate-01')
    expect(await phone.content()).not.toContain('other-gate')
    await expect(gate.getByRole('group', { name: /reachable/ }).getByLabel('Yes')).toBeChecked()
    await phone.getByLabel('Your name').fill('李工')
    await phone.getByLabel('Your telephone').fill('010-5550100')
    expect([...(await axeFaults(phone)), ...(await phoneFaults(phone))]).toEqual([])

    await phone.getByRole('button', { name: '“No” to the other 6' }).click()
    await mail
      .getByRole('group', { name: 'Is your unit affected?' })
      .getByLabel('No', { exact: true })
      .check()
    await mail.getByLabel('Why none is affected').fill('该主机已于3月下线')
    await phone.reload()
    await phone.getByRole('button', { name: 'Submit 8 of 8' }).click()
    await expect(phone.getByText('Saved. 1 flaw still has questions.')).toBeVisible()

    const choose = (name: RegExp, finding: string) =>
      gate.getByRole('group', { name }).getByLabel(finding, { exact: true }).check()
    await choose(/logs or sensors/, 'No')
    await choose(/attempt succeed/, 'No')
    for (const field of await gate.getByLabel('What was examined').filter({ visible: true }).all())
      await field.fill('4月以来的访问日志和主机告警')
    await choose(/every affected host fixed/, 'Yes')
    await phone.getByRole('button', { name: 'Submit 1 of 1' }).click()
    await expect(phone.getByText('Everything that this link asks has been answered')).toBeVisible()
    const verdicts = await Promise.all(
      runIds.map(async (runId) => (await send('GET', `/runs/${runId}/units`)).units[0].verdict.status),
    )
    expect(verdicts).toEqual(['fixed', ...Array(7).fill('not_affected')])

    await lead.goto('/inbox')
    await lead.getByRole('link', { name: /第3分局.*8 flaws to answer/ }).click()
    await lead.getByRole('button', { name: '“No” to all 8' }).click()
    await lead.getByRole('button', { name: 'Submit 8 of 8' }).click()
    await expect(card(lead, 'Nothing more to answer').getByText('Not affected')).toHaveCount(8)
  } finally {
    await server.stop()
  }
})
