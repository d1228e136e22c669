import { expect, test } from 'vitest'
import { noticeCase, UNITS } from '@/test/notice-cases'
import { ALL_ANSWERED, host, RULED_OUT, triageCase } from '@/test/triage-cases'
import { unitCase } from '@/test/unit-cases'
import { changesAcross, changesBetween } from './changes'

const withUnit = (unit) => triageCase(RULED_OUT, { units: unit ? [unitCase('甲', ...unit)] : [] })
const HACKED = { ...ALL_ANSWERED, compromise: 'yes' }

test.each([
  ['a reply that settles nothing', [{}], [{ asset: 'unknown' }], /^甲：已反馈$/],
  ['a plain “no”', [{}], [RULED_OUT], /甲：已反馈，有无资产受影响由“尚未核实”变为“否”$/],
  [
    'a compromise beside a “no”',
    [{}],
    [{ ...RULED_OUT, compromise: 'yes' }],
    /是否被入侵由“尚未核实”变为“是”/,
  ],
  [
    'a compromise that is taken back',
    [HACKED],
    [{ asset: 'no', compromise: 'no' }],
    /是否被入侵由“是”变为“否”/,
  ],
  ['what a new unit found', null, [HACKED], /甲：新纳入排查，.*是否被入侵由“尚未核实”变为“是”/],
  ['a new unit’s silence', null, [{}], /甲：新纳入排查，尚未反馈$/],
  [
    'hosts where none was listed',
    [{ asset: 'yes' }],
    [{ asset: 'yes' }, [host('affected')]],
    /^甲：新登记受影响主机1台$/,
  ],
  ['no fix of what is unknown', [{ asset: 'unknown' }], [{ asset: 'unknown', remediation: 'yes' }], /^$/],
])('tells of %s', (_, before, after, expected) => {
  const clauses = changesBetween(withUnit(before), withUnit(after))
  expect(clauses.map(({ zh }) => zh).join('；')).toMatch(expected)
})

test('a change that is the same for several flaws is told once', () => {
  const clauses = changesAcross(noticeCase({ silent: 1 }).items, noticeCase().items)
  expect(clauses.map(({ zh }) => zh)).toEqual([
    `全部8个漏洞方面，风险等级由“暂定高”变为“无”，${UNITS[29]}：已反馈，有无资产受影响由“尚未核实”变为“否”`,
  ])
})
