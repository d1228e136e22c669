import { expect, test } from 'vitest'
import { workbook } from '@/test/workbooks'
import { readInventory } from './read-inventory'

const read = (content, mapping = {}) =>
  readInventory({
    fileName: 'ledger',
    bytes: typeof content === 'string' ? Buffer.from(content) : content,
    mapping,
  })
const listOwners = async (content) =>
  (await read(content)).listing.components.map(({ unit, system, host }) => [unit, system, host].join('/'))

test.each([
  ['unit', 'system'],
  ['Organisation', 'System name'],
  ['Department', 'Business system'],
  ['所属单位', '系统名称'],
  ['单位名称（必填）', '业务系统'],
  ['部门', '所属系统'],
  ['*使用单位', '信息系统名称'],
])('reads %s and %s', async (unit, system) => {
  expect(await listOwners(`${unit},${system},主机名,软件,版本\n东区,人事,a,nginx,1.2.0`)).toEqual([
    '东区/人事/a',
  ])
})

test('takes the unit that has the host, and not its department, its superior or a contractor', async () => {
  const text = '运维单位,部门,主管单位,所属单位,主机名,软件\n某公司,信息科,市局,东区,a,nginx'
  expect(await listOwners(text)).toEqual(['东区//a'])
})

test('calls a host by its system where it has no name, and counts it by its address', async () => {
  const text =
    '单位,系统名称,IP,软件\n东区,人事,10.0.0.1,nginx\n东区,人事,10.0.0.2,nginx\n西区,人事,10.0.0.1,nginx'
  const { listing, tables } = await read(text)
  expect(tables[0].columns.map(({ field }) => field)).toEqual(['unit', 'system', 'ip', 'product'])
  expect(await listOwners(text)).toEqual(['东区/人事/人事', '东区/人事/人事', '西区/人事/人事'])
  expect([listing.hosts, listing.units.map(({ hosts }) => hosts)]).toEqual([3, [2, 1]])
})

test('reads merged cells alike in a workbook and in the text that is saved from it', async () => {
  const rows = [
    ['单位', '系统名称', '主机名', '软件'],
    ['东区', '人事', 'a', 'nginx'],
    ['', '', '', 'redis'],
    ['', '财务', 'b', 'nginx'],
    ['西区', '门户', 'a', 'nginx'],
    ['', '', 'c', 'nginx'],
  ]
  const expected = ['东区/人事/a', '东区/人事/a', '东区/财务/b', '西区/门户/a', '西区/门户/c']
  const merges = ['A2:A4', 'A5:A6', 'B2:B3', 'B5:B6', 'C2:C3']
  expect(await listOwners(workbook({ 表: { rows, merges } }))).toEqual(expected)
  expect(await listOwners(rows.join('\n'))).toEqual(expected)
})

test('gives a host with a blank unit to nobody where units are written on each row, and says so', async () => {
  const text = '单位,主机名,软件\n东区,a,nginx\n东区,b,nginx\n,c,nginx\n西区,d,nginx\n,e,nginx'
  expect(await listOwners(text)).toEqual(['东区//a', '东区//b', '//c', '西区//d', '//e'])
  expect((await read(text)).listing.warnings[0].en).toMatch(/No unit is given.*#4, #6/)
})

test('takes the names of sheets for units only where they look like that', async () => {
  const rows = [
    ['主机名', '科室', '软件'],
    ['a', '信息科', 'nginx'],
  ]
  expect(await listOwners(workbook({ 东区分局: { rows }, 市一院: { rows } }))).toEqual([
    '东区分局//a',
    '市一院//a',
  ])
  expect(await listOwners(workbook({ 服务器: { rows }, 数据中心: { rows } }))).toEqual([
    '信息科//a',
    '信息科//a',
  ])
})

test('never continues a host into another unit', async () => {
  const text = '单位,主机名,IP,软件\n东区,a,10.0.0.1,nginx\n西区,,10.0.0.1,nginx'
  expect(await listOwners(text)).toEqual(['东区//a', '西区//10.0.0.1'])
})

const KEEP = { 1: { columns: { 3: 'detail', 4: 'detail' } } }

test('keeps only the further columns that are picked', async () => {
  const text = '主机名,软件,等保级别,域名,运维厂商\na,nginx,三级,a.example.cn,某公司'
  expect((await read(text)).listing.components[0].details).toBeUndefined()
  expect((await read(text, KEEP)).listing.components[0].details).toEqual({
    等保级别: '三级',
    域名: 'a.example.cn',
  })
})

test.each([
  '密 码',
  'ＰＡＳＳＷＯＲＤ',
  'P@ssw0rd',
  '账号/口令',
  'Pass (root)',
  '*PW',
  'SSH Key',
  'AppKey',
  'key',
  'kouling',
  '登录密碼2',
])('never keeps a column called %s', async (heading) => {
  const { listing, tables } = await read(`主机名,软件,${heading},域名\na,nginx,hunter2,a.cn`, KEEP)
  expect(JSON.stringify([listing.components, tables])).not.toContain('hunter2')
  expect(listing.components[0].details).toEqual({ 域名: 'a.cn' })
})

test.each(['root/hunter2', '密码：hunter2', 'pwd=hunter2', 'mysql://app:hunter2@db'])(
  'never keeps a remark %s',
  async (cell) => {
    const { listing } = await read(`主机名,软件,备注,域名\na,nginx,${cell},a.cn`, KEEP)
    expect(listing.components[0].details).toEqual({ 域名: 'a.cn' })
    expect(listing.warnings.map(({ en }) => en).join()).toContain('may be a password')
  },
)
