import { strFromU8, unzipSync } from 'fflate'
import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { getNoticeFile } from '@/lib/triage/notices/notices'
import { sendNotice } from '@/lib/triage/notices/send-notice'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { ANALYST } from '@/test/runs'
import { confirmNotice } from '@/test/sent-notice'
import { readSheets } from '@/test/workbooks'
import { composeForwarding } from './compose'

useDatabase()
setUpApi()
beforeAll(() => installBuiltIns())

it('the zip has a form named after each unit, the forwarding notice and the original', async () => {
  const names = ['市第一医院', '../A/B', '..?a*b', 'CON']
  await addUnits(ANALYST, { text: names.join('\n') })
  const { id } = await confirmNotice()
  await refused(send(`GET /notices/${id}/forms`), 409, 'notice-not-sent')
  await sendNotice(ANALYST, id, { unitIds: (await listUnits()).map((unit) => unit.id) })
  const files = unzipSync(
    new Uint8Array(await (await send(`GET /notices/${id}/forms?serial=7`)).arrayBuffer()),
  )
  const forms = ['市第一医院.xlsx', '_._A_B.xlsx', '_._a_b (2).xlsx', '_CON.xlsx']
  expect(Object.keys(files)).toEqual(['转发通知.docx', '附件/notice.txt', ...forms])
  for (const [at, name] of forms.entries())
    expect((await readSheets(files[name]))[0].rows[1][1]).toBe(names[at])
  expect(Buffer.from(files['附件/notice.txt'])).toEqual(Buffer.from((await getNoticeFile(id)).bytes))
  const text = strFromU8(unzipSync(files['转发通知.docx'])['word/document.xml']).replace(/<[^>]+>/g, '')
  expect(text).toMatch(/〕7号.*各有关单位：现将《Three flaws》转发给你们.*3个漏洞.*于2099年4月24日17时前/)
  expect(text).not.toContain('签发人')
})

it.each([
  ['关于排查高危漏洞的通知', '示例局转发市网信办关于排查高危漏洞的通知'],
  ['市网信办关于排查高危漏洞的通知', '示例局转发市网信办关于排查高危漏洞的通知'],
  ['《漏洞预警》第3期', '示例局关于转发市网信办《〈漏洞预警〉第3期》的通知'],
  [null, '示例局转发市网信办漏洞排查通知'],
])('forwarding %s has the title %s', (title, expected) => {
  const model = composeForwarding({
    notice: { issuer: '市网信办', title, number: null },
    flawCount: 1,
    dueAt: null,
    date: '2026-04-23',
    serial: null,
    letterhead: { ...BLANK_LETTERHEAD, name: '示例局' },
    language: 'zh',
  })
  expect(model.title).toBe(expected)
})
