import { expect, test } from 'vitest'
import { blockText } from '@/lib/report/document/model'
import { ALL_ANSWERED, AS_OF, CHOICES, host, LETTERHEAD, NOTICE, triageCase } from '@/test/triage-cases'
import { composeCombined } from './combined'

const item = (status, triage) => ({ flaw: { ids: ['CVE-2099-0001'], name: null }, status, triage })
const fixed = item(
  'succeeded',
  triageCase(ALL_ANSWERED, { hosts: [host('fixed')], notice: NOTICE, report: CHOICES }),
)

function compose(items, language = 'zh') {
  const report = composeCombined({ notice: NOTICE, items, letterhead: LETTERHEAD, language, asOf: AS_OF })
  return { ...report, text: report.model.body.map(blockText).join('\n') }
}

test('with everything settled it is final, and each part refers to its own host table', () => {
  const { draft, verdict, text, model } = compose([fixed, fixed])
  expect([draft, verdict.level]).toEqual([false, 'low'])
  expect(text).not.toContain('报告完整性提示')
  expect(text.match(/附件\d/g)).toEqual(model.attachments.map(({ label }) => label))
})

test('a failed triage is not verified, but the compromise that it found stands', () => {
  const failed = item(
    'failed',
    triageCase({ asset: 'yes', compromise: 'yes' }, { hosts: [host('affected')] }),
  )
  const { draft, verdict, text } = compose([fixed, failed])
  expect([draft, verdict.level, verdict.incident]).toEqual([true, 'high', true])
  expect(text).toMatch(/^已确认发生入侵事件.*报告完整性提示\n[^\n]*排查因故中断/s)
})

test('in English an unstarted flaw is named too', () => {
  expect(compose([fixed, item(null, null)], 'en').text).toContain(
    'CVE-2099-0001. Its triage has not been started',
  )
})
