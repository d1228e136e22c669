import { expect, test } from 'vitest'
import { host, RULED_OUT, triageCase } from '@/test/triage-cases'
import { currentModelSummary, modelSummaryWarnings, summaryBasis } from './model-summary'

const clear = triageCase(RULED_OUT)
const open = triageCase({ asset: 'yes', remediation: 'no' }, { hosts: [host('affected')] })

test('a summary is withdrawn when the findings change', () => {
  const modelSummary = { text: 'Not affected.', language: 'en', model: 'm', basis: summaryBasis(clear) }
  expect(currentModelSummary({ ...clear, modelSummary })).toBe(modelSummary)
  expect(currentModelSummary({ ...open, modelSummary })).toBeNull()
  expect(modelSummaryWarnings({ ...open, modelSummary })[0].phrase.en).toContain('have changed')
})
