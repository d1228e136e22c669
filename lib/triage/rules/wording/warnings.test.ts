import { expect, it } from 'vitest'
import { intelligence, record, triageCase } from '@/test/triage-cases'
import { intelligenceWarnings, subjectWarnings } from './warnings'

const noRecord = (status) => intelligence(record(), { record: null, sources: [{ source: 'cve', status }] })

it.each([
  [[], intelligence()],
  [[], null],
  [['rejected'], intelligence(record({ state: 'REJECTED' }))],
  [['reserved'], intelligence(record({ state: 'RESERVED' }))],
  [['sample'], intelligence(record({ origin: 'sample' }))],
  [['not-found'], noRecord('not_found')],
  [['no-intelligence'], noRecord('unavailable')],
])('warns of %j', (codes, found) => {
  expect(intelligenceWarnings(triageCase({}, { intelligence: found })).map(({ code }) => code)).toEqual(codes)
})

it('quotes every broken id beside a valid one, in both languages', () => {
  const [{ code, phrase }] = subjectWarnings('CVE-2021-44228/45046 and CVE-2026-12')
  expect(code).toBe('malformed-id')
  expect(phrase.en).toContain('“CVE-2021-44228/45046”, “CVE-2026-12”')
  expect(phrase.zh).toContain('“CVE-2021-44228/45046”、“CVE-2026-12”')
})

it.each(['CVE-2021-44228', 'A flaw in the gateway', 'CVE-2026-12', ''])(
  'adds no warning for “%s”',
  (text) => {
    expect(subjectWarnings(text)).toEqual([])
  },
)
