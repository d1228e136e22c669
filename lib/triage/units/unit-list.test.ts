import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { unitKey } from '@/lib/evidence/model/unit-names'
import { readUnitList } from './unit-list'

test('reads names, addresses and a spreadsheet’s columns, each unit once', () => {
  const text =
    '序号\t单位名称\t邮箱\r\n1\t东区分局\tdong@example.cn\n\nSmith, Jones & Co <it@example.com>\n东区 分局\n西区分局，'
  expect(readUnitList(text).units).toEqual([
    { name: '东区分局', email: 'dong@example.cn', contact: null },
    { name: 'Smith, Jones & Co', email: 'it@example.com', contact: null },
    { name: '西区分局', email: null, contact: null },
  ])
})

test.each([
  ['1. 东区分局', '东区分局', null],
  ['12、东区分局；', '东区分局', null],
  ['（三）东区分局', '东区分局', null],
  ['十二、东区分局', '东区分局', null],
  ['② 东区分局', '东区分局', null],
  ['- North office', 'North office', null],
  ['1.301医院', '301医院', null],
  ['301 医院', '301 医院', null],
  ['12345热线中心', '12345热线中心', null],
  ['市一院（东院区）', '市一院（东院区）', null],
  ['市公安局 高新区', '市公安局 高新区', null],
  ['东区分局 张三', '东区分局', '张三'],
  ['东区分局（王主任）', '东区分局', '王主任'],
  ['3）东区分局 张三 13800000000', '东区分局', '张三 13800000000'],
  ['东区分局，欧阳小小，0571-88880000', '东区分局', '欧阳小小，0571-88880000'],
  ['东区 分局 138 0000 0000', '东区 分局', '138 0000 0000'],
  ['市一院（东院区）（张三 13800000000）', '市一院（东院区）', '张三 13800000000'],
  ['东区分局：联系人：张三 电话：13800000000 邮箱：a@example.cn', '东区分局', '张三 电话：13800000000'],
  ['东区分局联系人张三', '东区分局', '联系人张三'],
  ['4\t东区分局\t张三\t13800000000\ta@example.cn', '东区分局', '张三 13800000000'],
  ['2) North office, Ann Lee, +1 555 010 0000, ann@example.com', 'North office', 'Ann Lee, +1 555 010 0000'],
])('keeps numbering and contacts out of the name in %j', (line, name, contact) => {
  expect(readUnitList(line).units).toMatchObject([{ name, contact }])
})

test('takes a bare number for numbering only in a run', () => {
  const { units } = readUnitList('下属单位名单\n序号 单位名称 联系人\n7 东区分局 张三\n8 西区分局\n301 医院')
  expect(units.map(({ name }) => name)).toEqual(['东区分局', '西区分局', '301 医院'])
})

test.each(['\t', ','])('goes by a header with %j, and names the columns that it leaves out', (separator) => {
  const rows = [
    ['序号', '主管单位', '单位名称', '地址', '联系人', '手机', '邮箱'],
    ['1', '市局', '东区分局', '东街 1 号', '阿依古丽', '', 'a@example.cn'],
  ]
  expect(readUnitList(rows.map((row) => row.join(separator)).join('\n'))).toEqual({
    units: [{ name: '东区分局', contact: '阿依古丽', email: 'a@example.cn' }],
    ignoredColumns: ['主管单位', '地址'],
  })
})

test('names every bad line', () => {
  expect(() => readUnitList('a@example.com\nEast\nWest x@\nNorth\tLi\nA\0B')).toThrow(
    /line 1 .*line 3 .*line 4 .*line 5 /,
  )
  expect(() => readUnitList(' \n')).toThrow('there is no name')
})

test('any text gives distinct names or a refusal', () => {
  const piece = fc.constantFrom('甲', 'Ａ', 'a', ' ', '\t', '\n', ',', '1', '@', 'b@example.com', '\u200b')
  const property = fc.property(fc.string({ unit: piece }), (text) => {
    let keys: string[]
    try {
      keys = readUnitList(text).units.map(({ name }) => unitKey(name))
    } catch (error) {
      return isAppError(error)
    }
    return keys.every(Boolean) && new Set(keys).size === keys.length
  })
  fc.assert(property, { seed: 7 })
})
