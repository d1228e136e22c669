import { expect, test } from 'vitest'
import { noticeCase, UNITS, unitHost } from '@/test/notice-cases'
import { ALL_ANSWERED, host, triageCase } from '@/test/triage-cases'
import { fillRows } from './values'

/** The first lines of a table with these fields, whose sender has put `given` into its rows. */
function fill({ items }, fields, given = []) {
  const columns = fields.map((_, index) => ({ index, heading: '列', choices: [] }))
  const findings = { items, organisation: '数据局', contacts: new Map(), today: '2026-04-23' }
  return fillRows(findings, columns, fields, given).map((row) => row.join('|'))
}

const hitBySecond = noticeCase({
  flaws: 2,
  hostsOf: (flaw, unit) => (flaw === 1 && unit === 0 ? [unitHost(0, 0, 'affected')] : []),
})

test('a host that one flaw lists without its address counts once', () => {
  const hostsOf = (flaw, unit) =>
    unit === 0 ? [{ ...unitHost(0, 0, 'affected'), ...(flaw === 0 && { ip: null }) }] : []
  const notice = noticeCase({ flaws: 2, hostsOf })
  expect(fill(notice, ['hostsAffected'])).toEqual(['1'])
  expect(fill(notice, ['host', 'ip'])).toEqual(['app-1|10.0.20.101'])
})

test('a host is not cleared or fixed while its unit is silent on another flaw of the row', () => {
  const notice = noticeCase({
    flaws: 2,
    hostsOf: (flaw, unit) =>
      flaw === 0 && unit === 0 ? [unitHost(0, 0, 'fixed'), unitHost(0, 1, 'not_affected')] : [],
    repliesOf: (flaw, unit) => (flaw === 1 && unit === 0 ? {} : null),
  })
  expect(fill(notice, ['host', 'affected', 'fixed', 'compromised']).slice(0, 2)).toEqual([
    'app-1|是|待核实|待核实',
    'app-2|待核实|待核实|待核实',
  ])
  expect(fill(notice, ['host', 'flawId', 'affected']).slice(0, 2)).toEqual([
    'app-1|CVE-2099-1000|是',
    'app-2|CVE-2099-1000|否',
  ])
})

test('a system of a silent unit is not cleared by the one host that the inventory knows', () => {
  const hostsOf = (_, unit) => (unit === 29 ? [unitHost(29, 0, 'not_affected')] : [])
  expect(fill(noticeCase({ flaws: 1, silent: 1, hostsOf }), ['system', 'affected'])[0]).toBe(
    '办公系统|待核实',
  )
})

test('what the organisation found goes to the unit whose host it was', () => {
  const hosts = [
    host('affected', { host: 'a', unit: '东区', exposure: 'yes' }),
    host('fixed', { host: 'b', unit: '西区' }),
    host('not_affected', { host: 'c', unit: '南区' }),
  ]
  const replies = { ...ALL_ANSWERED, compromise: { finding: 'yes', hosts: ['a'] }, remediation: 'no' }
  const items = [{ flaw: { ids: [], name: 'x' }, status: 'waiting', triage: triageCase(replies, { hosts }) }]
  expect(fill({ items }, ['unit', 'affected', 'exposed', 'compromised', 'fixed'])).toEqual([
    '数据局|待核实|待核实|待核实|待核实',
    '东区|是|是|是|否',
    '西区|是|待核实|待核实|待核实',
    '南区|待核实|待核实|待核实|待核实',
  ])
})

test('a row that the sender gave two flaws answers for both, and for none that the notice lacks', () => {
  const fields = ['flawId', 'affected']
  expect(fill(hitBySecond, fields, [['cve20991000、cve20991001', '']])).toEqual(['|是'])
  expect(fill(hitBySecond, fields, [['cve20991000、cve20999999', '']])[0]).toBe('|待核实')
  expect(fill(hitBySecond, fields, [['cve20991000/cnvd209900000', '']])[0]).toBe('|否')
})

test('a row that the sender gave a product answers for that product alone', () => {
  const given = ['别的产品', 'acmeportal', '星桥网关'].map((product) => [product, ''])
  expect(fill(hitBySecond, ['product', 'affected'], given)).toEqual(['|待核实', '|是', '|否'])
  expect(fill(noticeCase({ flaws: 1 }), ['product', 'affected'], given.slice(0, 1))).toEqual([
    '|待核实',
    '星桥网关|否',
  ])
})

test('the organisation’s row may be called 本级', () => {
  const lines = fill(hitBySecond, ['unit', 'affected'], [['本级', '']])
  expect(lines.slice(0, 2)).toEqual(['|否', `${UNITS[0]}|是`])
})

test('a unit that has fixed one host of two is partly fixed', () => {
  const hostsOf = (_, unit) => (unit === 0 ? [unitHost(0, 0, 'fixed'), unitHost(0, 1, 'affected')] : [])
  expect(fill(noticeCase({ flaws: 1, hostsOf }), ['remediation', 'fixed'])).toEqual(['部分修复|否'])
})
