import { readFileSync } from 'node:fs'
import { expect } from '@playwright/test'
import { zipSync } from 'fflate'
import { fillReply, unzipForms } from '../test/forms'
import { card, createFirstAccount, openPage, test } from './support/browser'
import { type Server, startServer } from './support/server'
import { sessionApi } from './support/session-api'

let server: Server
test.beforeAll(async () => {
  server = await startServer()
})
test.afterAll(() => server.stop())

const LEDGER =
  '所属单位,系统名称,主机,产品,版本\n东区,门户,web-1,Acme Gate,1.10\n西区,办公,oa-1,Acme Gate,1.2'

test('forms go out in one zip, and come back in one drop that names the bad files', async ({ browser }) => {
  const page = await openPage(browser, server.url, { permissions: ['clipboard-read'] })
  await createFirstAccount(page, server)
  const api = sessionApi(page)
  const { units } = await api.send('POST', '/units', { text: '东区\n西区\n南区\n北区, it@north.example' })
  const ledger = await api.upload('/inventories', { name: 'ledger.csv', text: LEDGER })
  const { id } = await api.upload('/notices', {
    name: 'notice.txt',
    text: '关于排查两个漏洞的通知\n请排查。',
  })
  const { runIds } = await api.send('POST', `/notices/${id}/start`, {
    notice: { title: '关于排查两个漏洞的通知' },
    flaws: ['Acme Gate', 'Borg Mail'].map((product) => ({
      name: `${product}漏洞`,
      product,
      versions: '< 2.0',
    })),
    inventoryIds: [ledger.id],
  })
  for (const runId of runIds) await api.send('GET', `/runs/${runId}?wait=60`)
  await api.send('POST', `/notices/${id}/units`, { unitIds: units.map((unit) => unit.id), due: '2020-01-01' })
  await page.goto(`/notices/${id}`)

  const downloading = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Download forms' }).click()
  const forms = unzipForms(readFileSync(await (await downloading).path()))
  expect(Object.keys(forms)).toEqual(['东区', '西区', '南区', '北区'])

  const clerk = { name: '李雷', phone: '8800', rest: '否' }
  const fixed = { affected: '是', listed: { status: '已修复', version: '2.10' }, remediation: '是' }
  const files = {
    '东区(1).xlsx': await fillReply(forms.东区, { ...clerk, flaws: { 'Acme Gate': fixed } }),
    '西区.xlsx': await fillReply(forms.西区, clerk),
    '南区.zip': zipSync({
      '初稿.xlsx': await fillReply(forms.南区, { ...clerk, rest: '不确定' }),
      '定稿.xlsx': await fillReply(forms.南区, { ...clerk, rest: '不涉及' }),
    }),
    '北区.xlsx': forms.北区,
    '损坏.xlsx': forms.北区.slice(0, 500),
  }
  await expect(page.getByLabel('Import returned forms')).toBeEnabled()
  const dataTransfer = await page.evaluateHandle(
    (dropped) => {
      const transfer = new DataTransfer()
      for (const { name, bytes } of dropped) transfer.items.add(new File([new Uint8Array(bytes)], name))
      return transfer
    },
    Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...bytes] })),
  )
  await page.getByRole('heading', { level: 1 }).dispatchEvent('drop', { dataTransfer })

  const batch = card(page, 'Returned forms')
  const row = (name: string) => batch.getByRole('listitem').filter({ hasText: name })
  await expect(row('东区(1).xlsx')).toContainText(/Ready.*李雷 · 8800.*affected; all fixed; web-1: fixed/)
  await expect(row('西区.xlsx')).toContainText(/Not imported.*oa-1.*give a justification/s)
  await expect(row('北区.xlsx')).toContainText('Nothing is answered')
  await expect(row('损坏.xlsx')).toContainText('damaged')
  const states = async () =>
    (await api.send('GET', `/runs/${runIds[1]}/units`)).units.map(({ state }) => state)
  expect(await states()).toEqual(Array(4).fill('silent'))

  await batch.getByRole('button', { name: 'Import 1 form' }).click()
  await expect(row('东区(1).xlsx')).toContainText('Imported')
  await row('定稿.xlsx · 李雷').getByRole('button', { name: 'Import this one' }).click()
  await expect(row('定稿.xlsx · 李雷')).toContainText('Imported')
  expect(await states()).toEqual(['answered', 'silent', 'answered', 'silent'])

  await page.getByRole('button', { name: 'Copy late units (3)' }).click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /are late.*\n1\. 东区 \(replied in part; 李雷 8800\)\n2\. 西区\n3\. 北区 \(it@north\.example\)$/,
  )
})
