import { expect } from '@playwright/test'
import { startMockModel } from '../test/mock-model'
import { createFirstAccount, openPage, test } from './support/browser'
import { startServer } from './support/server'

const ASIDE = '顺带一提，跑着4.0.1到4.0.6的那批也逃不掉'
const OTHER = '星桥门户的登录页也能被绕开'
const NOTICE = `关于星桥网关命令执行漏洞（CVE-2099-0001）的通报\n影响版本：\n3.1.2 <= 星桥网关 < 3.2.5\n背景：\n${ASIDE}。${OTHER}。`
const FLAWS = [
  {
    name: null,
    ids: [{ value: 'CVE-2099-0001', quote: 'CVE-2099-0001' }],
    affected: [
      { product: '星桥网关', range: '>= 4.0.1, <= 4.0.6', quote: ASIDE },
      { product: '星桥网关', range: '< 9.9', quote: '9.9之前均受影响' },
    ],
  },
  { name: { value: OTHER, quote: OTHER }, ids: [], affected: [] },
]

test('a model fails, is asked again, and proposes a range and a flaw beside the rules’ reading', async ({
  browser,
}) => {
  const [server, mock] = await Promise.all([startServer(), startMockModel()])
  try {
    const page = await openPage(browser, server.url)
    await createFirstAccount(page, server)
    const added = await page.request.post(`${server.url}/api/v1/models`, {
      headers: { origin: server.url },
      data: { provider: 'openai-compatible', model: 'm', baseUrl: mock.baseUrl, contextWindow: 32_000 },
    })
    expect(added.ok()).toBe(true)
    await page.reload()
    let answer: (reply: string) => void = () => {}
    const slow = new Promise((done) => (answer = done))
    mock.reply(() => slow, JSON.stringify({ flaws: FLAWS }))
    const files = page.getByLabel('Choose files')
    await expect(files).toBeEnabled()
    await files.setInputFiles({ name: '通报.txt', buffer: Buffer.from(NOTICE), mimeType: 'text/plain' })

    await expect(page.getByText('The model m is reading it too')).toBeVisible()
    await expect(page.getByRole('button', { name: 'Confirm and start' })).toBeEnabled()
    answer('Nothing is affected.')
    await expect(page.getByText('The model gave no second reading')).toBeVisible()
    await page.getByRole('button', { name: 'Try again' }).click()

    const second = page.getByRole('region', { name: 'Second reading, by the model m' })
    await expect(second).toContainText('1 value was discarded')
    await second.getByRole('button', { name: 'Add as affected: 星桥网关 >= 4.0.1, <= 4.0.6' }).click()
    await expect(page.getByText('A model read “星桥网关 >= 4.0.1, <= 4.0.6”')).toBeVisible()
    await second.getByRole('button', { name: 'Triage this too' }).click()
    await page.reload()
    await expect(second).toContainText('Covered')
    await page.getByRole('button', { name: 'Confirm and start 2 triages' }).click()
    await expect(page).toHaveURL(/\/notices\//)
    expect(mock.requests).toHaveLength(2)
  } finally {
    await Promise.all([server.stop(), mock.close()])
  }
})
