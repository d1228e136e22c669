import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { FINDINGS } from '@/lib/base/finding'
import { verbatim } from '@/lib/base/language'
import { CRITICALITIES } from '@/lib/evidence/model/component'
import { host, triageCase } from '@/test/triage-cases'
import { HOST_STATUSES } from '../case'
import { applyRows } from './sheet-in'
import { hostSheet } from './sheet-out'
import { readReturnedRows } from './sheet-rows'

const match = {
  status: 'affected',
  version: '3.5.6',
  reason: verbatim('In range.'),
  source: 'a #1',
  stamps: [],
  purls: [],
}
const TABLE = ['a', 'b', 'c'].map((name) => host('affected', { host: name, match }))
const { id } = triageCase({})
const rules = { judge: () => null, now: '2026-04-30T00:00:00.000Z', today: '2026-04-30' }
const readTabs = (grids) =>
  readReturnedRows(
    grids.map(({ name, rows }) => ({
      name,
      separator: null,
      rows: rows.map((cells, at) => ({ line: at + 1, cells })),
    })),
  )
const applySheets = (flaw, hosts, sheets) => applyRows(flaw, { hosts, rules }, readTabs(sheets).rows)
const typedSheet = (text) => [{ name: 'Sheet1', rows: text.split('\n').map((line) => line.split(',')) }]
const reasons = ({ problems }) => problems.map(({ en }) => en)

/** The sheet as it comes back, with cells changed by host and English heading. */
function returned(hosts, changes = {}, language = 'en') {
  const options = { startDay: '2026-04-22', dueDays: { high: 3, medium: 14, low: 30 } }
  const [sheet, english] = [language, 'en'].map((each) =>
    hostSheet(triageCase({}, { hosts }), { ...options, language: each }),
  )
  const rows = sheet.rows.map((row) =>
    row.map((cell, at) => changes[row[1]]?.[english.columns[at].heading] ?? cell),
  )
  return [
    { name: 'Hosts', rows: [[sheet.instructions], sheet.columns.map(({ heading }) => heading), ...rows] },
  ]
}

it('changes nothing when it comes back untouched, in either language', () => {
  const row = fc.record({
    status: fc.constantFrom(...HOST_STATUSES),
    exposure: fc.constantFrom(...FINDINGS),
    criticality: fc.constantFrom(null, ...CRITICALITIES),
    version: fc.constantFrom(null, '2.10', '1, 2', 'unknown', "'3"),
    owner: fc.option(fc.string()),
    justification: fc.constantFrom(null, '=1+1', 'two\nlines'),
  })
  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), fc.constantFrom('en', 'zh'), (rows, language) => {
      const hosts = rows.map((cells, at) => host(cells.status, { ...cells, host: `h${at}` }))
      expect(applySheets(id, hosts, returned(hosts, {}, language))).toEqual({
        hosts,
        updated: 0,
        added: 0,
        unchanged: hosts.length,
        problems: [],
        changes: [],
      })
    }),
    { seed: 5 },
  )
})

it('lets two owners return copies of one sheet without undoing each other', () => {
  const first = applySheets(
    id,
    TABLE,
    returned(TABLE, { a: { Status: '已修复', Version: '3.10', Date: '2026/4/25' } }, 'zh'),
  )
  const second = applySheets(
    id,
    first.hosts,
    returned(TABLE, { b: { Status: 'mitigated' }, c: { Status: '' } }),
  )
  expect(second).toMatchObject({ updated: 1, unchanged: 2, problems: [] })
  expect(second.hosts).toMatchObject([
    { status: 'fixed', version: '3.10', date: '2026-04-25', match },
    { status: 'mitigated' },
    { status: 'affected' },
  ])
})

it('reports each row that it cannot take, and takes the rest', () => {
  const now = TABLE.map((row) => (row.host === 'c' ? { ...row, status: 'mitigated' } : row))
  const [sheet] = returned(TABLE, {
    a: { Status: 'not affected' },
    b: { Status: 'done?' },
    c: { Status: 'fixed' },
  })
  const result = applySheets(id, now, [{ ...sheet, rows: [...sheet.rows, ['4', 'forgotten', '10.0.0.9']] }])
  expect(result.problems.map(({ en }) => en)).toEqual([
    expect.stringMatching(/on a\. .*give a justification/),
    expect.stringMatching(/^Row 4: "done\?" is not a status/),
    expect.stringMatching(/^Row 5: c was changed here too/),
  ])
  expect(result.hosts).toEqual([...now, expect.objectContaining({ host: 'forgotten', status: 'unknown' })])
})

it('clears a matched host with a justification', () => {
  const sheet = returned(TABLE, { a: { Status: '不受影响', Justification: '未启用该模块' } }, 'zh')
  expect(applySheets(id, TABLE, sheet).hosts[0]).toMatchObject({
    status: 'not_affected',
    justification: '未启用该模块',
  })
})

it('refuses the sheet of another vulnerability, and a file with no host rows', () => {
  expect(() => applySheets('CVE-2099-0002', TABLE, returned(TABLE))).toThrow(/another vulnerability/)
  expect(() => readTabs(typedSheet('a,b'))).toThrow(/no rows/)
})

it.each([
  'host,product,version\na,Vendure,3.6.2',
  '主机名,软件名称,版本号,状态\na,Vendure,3.6.2,在用\nb,Vendure,3.6.2,停用\nc,Vendure,3.6.2,未知',
  'host,version,status\na,3.6.2,',
])('refuses an asset sheet, and says where it belongs: %j', (text) => {
  expect(() => readTabs(typedSheet(text))).toThrow(/Compare with an inventory/)
})

it('leaves out an asset tab beside the returned one, and a typed row that states no status', () => {
  const { rows, problems } = readTabs([...returned(TABLE), ...typedSheet('host,version\na,9')])
  expect([rows.length, problems.length]).toEqual([TABLE.length, 1])
  const result = applySheets(id, TABLE, typedSheet('host,version,status\na,3.6.2,fixed\nb,9,'))
  expect([result.updated, reasons(result)]).toEqual([1, ['Row 3: b has neither a status nor a row key.']])
})

it('leaves out a fix on the affected version or in the future, and takes one whose version was emptied', () => {
  const table = TABLE.map((row) => ({ ...row, version: match.version }))
  const fixes = { a: {}, b: { Version: '3.6.2', Date: '2026-05-01' }, c: { Version: '' } }
  for (const cells of Object.values(fixes)) cells.Status = 'fixed'
  const result = applySheets(id, table, returned(table, fixes))
  expect(reasons(result)).toEqual([expect.stringMatching(/does not fit/), expect.stringMatching(/future/)])
  expect(result.hosts).toEqual([table[0], table[1], { ...table[2], status: 'fixed', version: null }])
})

describe('a corrected name or address', () => {
  const table = TABLE.map((row, at) => ({ ...row, ip: `10.0.0.${at + 1}` }))
  const names = ({ hosts }) => hosts.map((row) => `${row.host} ${row.ip}`)

  it.each([
    [{ 'IP address': '10.0.9.9' }, 'a 10.0.9.9'],
    [{ Host: 'web' }, 'web 10.0.0.1'],
    [{ Host: 'web', 'IP address': '10.0.9.9' }, 'web 10.0.9.9'],
    [{ Host: '', Owner: 'Li' }, 'a 10.0.0.1'],
  ])('changes its row, which another copy of the sheet still finds: %j', (cells, name) => {
    const first = applySheets(id, table, returned(table, { a: cells }))
    const second = applySheets(id, first.hosts, returned(table, { a: { Status: 'mitigated' } }))
    expect(names(second)).toEqual([name, 'b 10.0.0.2', 'c 10.0.0.3'])
    expect(second.hosts[0]).toMatchObject({ status: 'mitigated', match })
    expect(applySheets(id, second.hosts, returned(table, { a: cells }))).toMatchObject({ unchanged: 3 })
  })

  it('is listed cell by cell', () => {
    const { changes } = applySheets(
      id,
      table,
      returned(table, { b: { 'IP address': '10.0.9.9', Status: '已缓解' } }),
    )
    const cells = [
      { column: 'ip', from: '10.0.0.2', to: '10.0.9.9' },
      { column: 'status', from: 'affected', to: 'mitigated' },
    ]
    expect(changes).toEqual([{ host: 'b', ip: '10.0.0.2', unit: null, added: false, cells }])
  })

  it('is followed in a sheet that release 0.1.0 exported', () => {
    const [sheet] = returned(table, { a: { 'IP address': '10.0.9.9' }, b: { Host: 'db' } })
    const rows = sheet.rows.map((row, at) => (at < 2 ? row : row.with(-1, row.at(-1).slice(0, 65))))
    expect(names(applySheets(id, table, [{ ...sheet, rows }]))).toEqual([
      'a 10.0.9.9',
      'db 10.0.0.2',
      'c 10.0.0.3',
    ])
  })

  it('is a new host when its row was copied, key and all', () => {
    const [sheet] = returned(table)
    const rows = [...sheet.rows, sheet.rows[2].with(1, 'd').with(2, '10.0.0.4')]
    expect(applySheets(id, table, [{ ...sheet, rows }])).toMatchObject({ added: 1, updated: 0, problems: [] })
  })

  it('is left out when it names another row, was corrected otherwise, or has no key', () => {
    const moved = applySheets(id, table, returned(table, { a: { 'IP address': '10.0.9.9' } })).hosts
    for (const [hosts, sheets, reason] of [
      [table, returned(table, { a: { Host: 'b', 'IP address': '10.0.0.2' } }), /has the key of a /],
      [moved, returned(table, { a: { 'IP address': '10.0.8.8' } }), /changed here too/],
      [table.slice(1), returned(table), /removed from the table/],
      [table, typedSheet('host,ip,status\na,10.0.9.9,mitigated'), /may be a \(10\.0\.0\.1\)/],
    ]) {
      const result = applySheets(id, hosts, sheets)
      expect([result.hosts, reasons(result)]).toEqual([hosts, [expect.stringMatching(reason)]])
    }
  })
})
