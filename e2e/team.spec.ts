import { expect, type Page } from '@playwright/test'
import { startSmtp } from '../test/smtp-server'
import {
  addPerson,
  answer,
  card,
  createFirstAccount,
  downloadDocx,
  openPage,
  PROMPTS,
  signIn,
  startTriage,
  test,
} from './support/browser'
import { startServer } from './support/server'

const UNITS = [...'甲乙丙丁戊己庚辛壬癸子丑'].map((name, at) => ({
  name: `${name}区分局`,
  email: `unit${at}@example.test`,
}))
const [FIRST, SILENT] = [UNITS[0], UNITS[11]]
const LETTERHEAD = {
  Name: '示例市数据局',
  'Number prefix': '示数',
  Signer: '李华',
  Contact: '王敏',
  Telephone: '0000-1234',
}

async function fillIn(scope: Pick<Page, 'getByLabel'>, fields: Record<string, string>): Promise<void> {
  for (const [label, text] of Object.entries(fields))
    await scope.getByLabel(label, { exact: true }).fill(text)
}

async function setUp(admin: Page, smtpPort: number): Promise<void> {
  await admin.goto('/settings/letterhead')
  await fillIn(admin, LETTERHEAD)
  await admin.getByRole('button', { name: 'Save' }).click()
  await expect(admin.getByText('Saved.')).toBeVisible()
  await admin.goto('/settings/notifications')
  await admin.getByRole('button', { name: 'Set up email' }).click()
  const dialog = admin.getByRole('dialog')
  await fillIn(dialog, {
    'SMTP server': '127.0.0.1',
    Port: String(smtpPort),
    'Sender’s address': 'paicha@example.test',
  })
  await dialog.getByLabel('Encryption').selectOption('none')
  await dialog.getByRole('button', { name: 'Save' }).click()
  await expect(dialog).toBeHidden()
}

/** From a draft on the lead's screen to the issued file. */
async function signOff(lead: Page, approver: Page, mails: () => string[], kind: string, serial: string) {
  await lead.getByLabel('Edition').selectOption(kind)
  await fillIn(lead, { 'Addressed to': '示例市网信办', Scope: '本级及12个分局' })
  if (kind === 'initial') {
    await fillIn(lead.getByRole('group', { name: 'Step 1' }), { Owner: '安全科', By: '2099-01-31' })
    await fillIn(lead, { 'Follow-up report by': '2099-02-01' })
  }
  await lead.getByRole('button', { name: 'Submit for review' }).click()
  await expect(lead.getByText('A second person has to approve it')).toBeVisible()

  await expect.poll(() => mails().join()).toContain(new URL(lead.url()).pathname)
  await approver.goto('/inbox')
  await card(approver, 'Reports that await your approval').getByRole('link').click()
  await approver.getByRole('button', { name: 'Approve' }).click()
  await expect(card(approver, 'Issue it')).toBeVisible()

  await lead.reload()
  await lead.getByLabel('Document number').fill(serial)
  await lead.getByRole('button', { name: 'Issue', exact: true }).dblclick()
  await expect(card(lead, 'Record')).toContainText('SHA-256')
  return downloadDocx(lead, 'Download for Word')
}

test('eleven units say no and one is silent: the interim report rates high and names it, and stays as sent', async ({
  browser,
}) => {
  const [smtp, server] = await Promise.all([
    startSmtp(),
    startServer({ env: { PAICHA_ALLOWED_HOSTS: '127.0.0.1' } }),
  ])
  try {
    const admin = await openPage(browser, server.url)
    await createFirstAccount(admin, server)
    await setUp(admin, smtp.port)
    const [zhang, li] = [await addPerson(admin, 'Zhang', 'analyst'), await addPerson(admin, 'Li', 'analyst')]
    const lead = await signIn(await openPage(browser, server.url), zhang)
    const approver = await signIn(await openPage(browser, server.url), li)

    await lead.goto('/settings/units')
    await lead
      .getByLabel('One unit a line')
      .fill(UNITS.map(({ name, email }) => `${name}, ${email}`).join('\n'))
    await lead.getByRole('button', { name: 'Add units' }).click()
    await expect(lead.getByText(SILENT.email)).toBeVisible()
    await startTriage(lead, 'CVE-2026-40887')
    const run = new URL(lead.url()).pathname
    await answer(lead, PROMPTS.asset, 'No')
    await lead.goto(`${run}?tab=units`)
    await lead.getByRole('button', { name: 'Send to units' }).click()
    await lead.getByLabel('All 12').check()
    await lead.getByRole('dialog').getByLabel('Due').fill('2099-01-01T17:00')
    await lead.getByRole('button', { name: 'Send to 12 units' }).click()

    const mailsToLi = () => smtp.messages.filter(({ to }) => to.includes(li)).map(({ text }) => text)
    const linkOf = ({ email }) => smtp.messages.find(({ to, link }) => link && to.includes(email))?.link
    await expect.poll(() => UNITS.filter(linkOf).length).toBe(12)
    const owner = await openPage(browser, server.url, { viewport: { width: 375, height: 740 } })
    async function sayNo(unit): Promise<void> {
      await owner.goto(linkOf(unit))
      await owner.getByLabel('Your name').fill('值班员')
      await answer(owner, PROMPTS.asset, 'No')
    }
    for (const unit of UNITS.slice(0, 11)) await sayNo(unit)
    await lead.reload()
    await expect(lead.getByRole('row', { name: new RegExp(FIRST.name) })).toContainText('Not affected')
    await expect(lead.getByRole('row', { name: new RegExp(SILENT.name) })).toContainText(
      'High risk (provisional)',
    )

    await lead.goto(`${run}?tab=report`)
    await lead.getByRole('button', { name: 'Prepare an edition' }).click()
    const interim = await signOff(lead, approver, mailsToLi, 'initial', '12')
    const interimPage = lead.url()
    expect(interim.text).toMatch(/示数〔\d{4}〕12号[\s\S]*风险等级暂定为高/)
    expect(interim.text).toMatch(new RegExp(`一、报告完整性提示\n.*${SILENT.name}.*尚未反馈`))
    expect(interim.text).not.toMatch(/草稿|××/)

    await sayNo(SILENT)
    await lead.goto('/inbox')
    await card(lead, 'Reports to write or issue')
      .getByRole('link', { name: /Follow-up report/ })
      .click()
    const final = await signOff(lead, approver, mailsToLi, 'final', '13')
    expect(final.text).toMatch(
      new RegExp(`与初报（示数〔\\d{4}〕12号）相比.*风险等级由“暂定高”变为“无”.*${SILENT.name}`),
    )
    expect(final.text).not.toContain('报告完整性提示')
    await lead.goto(interimPage)
    expect((await downloadDocx(lead, 'Download for Word')).bytes.equals(interim.bytes)).toBe(true)
  } finally {
    await Promise.all([server.stop(), smtp.close()])
  }
})
