import { expect, it } from 'vitest'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { refusalOf } from '@/test/errors'
import { host } from '@/test/triage-cases'
import { NO_NOTICE } from './case'
import { readFacts, readHostTable, readNotice } from './entered'

it.each([undefined, null, {}, { issuer: '  ', rating: '', deadline: null }])(
  'reads %j as no notice',
  (input) => {
    expect(readNotice(input)).toEqual(NO_NOTICE)
  },
)

it.each([
  [{ rating: '高危' }, { rating: 'high' }],
  [{ rating: ' Critical ' }, { rating: 'critical' }],
  [{ deadline: '2026-04-24' }, { deadline: '2026-04-24' }],
  [{ deadline: '2026-04-24 17:00' }, { deadline: '2026-04-24T17:00' }],
  [{ deadline: '2026-04-24T17:00:00+08:00' }, { deadline: '2026-04-24T17:00:00+08:00' }],
])('tidies the notice %j', (input, tidy) => {
  expect(readNotice(input)).toEqual({ ...NO_NOTICE, ...tidy })
})

it.each([
  [{ rating: 'urgent' }, 'notice.rating'],
  [{ rating: 'constructor' }, 'notice.rating'],
  [{ deadline: 'tomorrow' }, 'notice.deadline: must be a date'],
  [{ deadline: '2026-02-30' }, 'notice.deadline'],
  [{ deadline: '0026-04-24' }, 'the year in full'],
  [{ exploited: 'no' }, 'notice.exploited'],
  [{ isuer: 'x' }, 'isuer'],
  ['a text', 'notice:'],
])('refuses the notice %j, and says where', (input, place) => {
  expect(refusalOf(() => readNotice(input))).toMatchObject({
    code: 'invalid-notice',
    message: expect.stringContaining(place),
  })
})

it('tidies typed facts, and keeps a score of 0', () => {
  expect(readFacts({ alias: 'ｃｖｅ-2021-44228', weakness: ' cwe-89', score: 0, fix: ' ' })).toEqual({
    ...NO_FACTS,
    alias: 'CVE-2021-44228',
    weakness: 'CWE-89',
    score: 0,
  })
})

it.each([
  [{ score: 10.1 }, 'score'],
  [{ weakness: 'SQL' }, 'CWE-89'],
  [{ alias: 'CNVD-2021-95914' }, 'not a CVE id'],
  [{ alias: 'CVE-2021-1' }, 'not a valid id'],
])('refuses the facts %j', (input, cause) => {
  expect(refusalOf(() => readFacts(input)).message).toContain(cause)
})

it('reads a host table, and names every cell that is wrong', () => {
  expect(readHostTable([host('fixed', { host: ' web ', ip: '' })])).toEqual([
    host('fixed', { host: 'web', ip: null }),
  ])
  const wrong = [host('fixed', { host: ' ' }), host('fine', { date: '23 April' })]
  expect(refusalOf(() => readHostTable(wrong)).message).toMatch(/0\.host.*1\.status.*1\.date/)
})
