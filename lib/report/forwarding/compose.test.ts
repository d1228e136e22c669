import { expect, test } from 'vitest'
import { blockText } from '@/lib/report/document/model'
import { AS_OF, LETTERHEAD, NOTICE } from '@/test/triage-cases'
import { composeForwarding } from './compose'

test.each([NOTICE.title, `《${NOTICE.title}》`])('%s is named once, in one pair of marks', (title) => {
  const rest = { flawCount: 8, dueAt: null, date: AS_OF, serial: 1, letterhead: LETTERHEAD, language: 'zh' }
  const model = composeForwarding({ ...rest, notice: { ...NOTICE, title } })
  expect(model.title).toBe('示例市数据局转发示例市网信办关于开展漏洞排查的通知')
  expect(blockText(model.body[0])).toContain(
    '现将示例市网信办《关于开展漏洞排查的通知》（示网办〔2026〕18号）转发',
  )
})
