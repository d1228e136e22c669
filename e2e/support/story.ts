import { expect, type Page } from '@playwright/test'
import { answer, card, confirm, downloadDocx, PROMPTS, startTriage } from './browser'

// The main job, told once and played on the built-in sample and on the real records.

const CVE = 'CVE-2026-40887'
const FILE_NAME = /^vul_triage_CVE-2026-40887_\d{8}\.docx$/

async function expectIntelligence(page: Page): Promise<void> {
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(`Vendure SQL injection ${CVE}`)
  await expect(card(page, 'Intelligence')).toContainText('9.1 Critical')
  await expect(card(page, PROMPTS.asset)).toContainText('3.5.7')
  await expect(card(page, PROMPTS.asset)).toContainText('no asset inventory')
  await expect(page.getByRole('radio', { checked: true })).toHaveCount(0)
  await expect(card(page, 'Verdict so far')).toContainText('High risk (provisional)')
}

export async function answerNothing(page: Page): Promise<Buffer> {
  await startTriage(page, `请排查 ${CVE.toLowerCase()} 并上报`)
  await expectIntelligence(page)
  await confirm(page, 'Stop waiting')

  const { name, text, bytes } = await downloadDocx(page, 'Download the report')
  await expect(card(page, 'Verdict')).toContainText('Not yet verified')
  expect(name).toMatch(FILE_NAME)
  expect(text).toContain('一、报告完整性提示')
  expect(text).toContain('风险等级暂定为高')
  expect(text).toContain('（草稿）')
  expect(text).toContain('××单位')
  expect(text).not.toMatch(/未发现|不受影响/)
  return bytes
}

export async function answerEverything(page: Page): Promise<Buffer> {
  await page.goto('/settings/letterhead')
  const letterhead = {
    Name: '示例市数据局',
    'Number prefix': '示数',
    Signer: '李华',
    Contact: '王敏',
    Telephone: '0000-1234',
  }
  for (const [label, text] of Object.entries(letterhead))
    await page.getByLabel(label, { exact: true }).fill(text)
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByText('Saved.')).toBeVisible()

  await page.goto('/')
  await page.getByText('Details of the notice').click()
  await page.getByLabel('Title').fill('关于开展Vendure漏洞排查的通知')
  await page.getByLabel('Issuer').fill('示例市网信办')
  await page.getByLabel('Number').fill('示网办〔2026〕18号')
  await page.getByLabel('Vulnerability id or description').fill(CVE)
  await page.getByRole('button', { name: 'Start', exact: true }).click()
  await expectIntelligence(page)

  const hosts =
    'host\tip\tversion\tstatus\nshop-web-01\t10.0.0.5\t3.5.6\t\nshop-web-02\t10.0.0.6\t3.6.2\tnot affected'
  await answer(page, PROMPTS.asset, 'Yes', { 'Paste hosts': hosts })
  await card(page, PROMPTS.exposure).getByRole('radio', { name: 'Yes' }).check()
  await card(page, PROMPTS.exposure).getByLabel('shop-web-01').check()
  await answer(page, PROMPTS.exposure, 'Yes')
  await answer(page, PROMPTS.traces, 'No', { 'What was examined': '3月24日至4月23日的访问日志' })

  await page.getByRole('link', { name: 'Report', exact: true }).click()
  await expect(page.getByRole('article')).toContainText('报告完整性提示')
  expect((await downloadDocx(page, 'Download an interim report')).text).toContain('是否已被入侵')
  await page.getByRole('link', { name: /^Questions/ }).click()

  await answer(page, PROMPTS.compromise, 'No', { 'What was examined': '4月23日的进程、账号和文件变更' })
  await card(page, PROMPTS.remediation).getByRole('radio', { name: 'Yes' }).check()
  await card(page, PROMPTS.remediation).getByLabel('shop-web-01').check()
  await answer(page, PROMPTS.remediation, 'Yes')
  await expect(card(page, PROMPTS.report)).toBeVisible()
  await expect(page.getByLabel('Scope')).toHaveCount(0)
  await expect(card(page, 'Verdict so far')).toContainText(/Low risk\s*Fixed/)
  const run = page.url()

  await page.getByRole('link', { name: 'Go to the report' }).click()
  await page.getByRole('button', { name: 'Prepare an edition' }).click()
  await page.getByLabel('Scope').fill('全部生产主机')
  await page.getByRole('button', { name: 'Submit for review' }).click()
  await page.getByRole('button', { name: 'Allow it and approve' }).click()
  await page.getByLabel('Document number').fill('12')
  await page.getByRole('button', { name: 'Issue', exact: true }).click()
  await expect(card(page, 'Record')).toContainText('SHA-256')
  const { name, text, bytes } = await downloadDocx(page, 'Download for Word')
  await page.goto(run)
  await expect(page.getByRole('link', { name: 'Download the report' })).toBeVisible()
  expect(name).toMatch(FILE_NAME)
  for (const part of [
    '示例市网信办：',
    '示网办〔2026〕18号',
    '〕12号',
    '李华',
    '全部生产主机',
    'shop-web-01',
    '风险等级为低',
  ]) {
    expect(text).toContain(part)
  }
  expect(text).not.toMatch(/报告完整性提示|草稿|××/)
  return bytes
}
