import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { unitKey } from '@/lib/evidence/model/unit-names'
import { readUnitList } from './unit-list'

test('reads names, addresses and a spreadsheet’s columns, each unit once', () => {
  const text =
    '序号\t单位名称\t邮箱\r\n1\t东区分局\tdong@example.cn\n\nSmith, Jones & Co <it@example.com>\n东区 分局\n西区分局，'
  expect(readUnitList(text)).toEqual([
    { name: '东区分局', email: 'dong@example.cn' },
    { name: 'Smith, Jones & Co', email: 'it@example.com' },
    { name: '西区分局', email: null },
  ])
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
      keys = readUnitList(text).map(({ name }) => unitKey(name))
    } catch (error) {
      return isAppError(error)
    }
    return keys.every(Boolean) && new Set(keys).size === keys.length
  })
  fc.assert(property, { seed: 7 })
})
