import { parse } from 'csv-parse/sync'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { asText, csvLine } from './csv'

test.each(['=1+1', '+1', '-A1', '@SUM(A1)', ' =A1', '\tx', '\u200B=A1', '＝A1', '007', '1-2', '1e5', 'TRUE'])(
  '%j stays text',
  (text) => {
    expect(asText(text)).toBe(`'${text}`)
  },
)

test.each(['张三', 'CVE-2026-40887', 'a=b', '0192f3aa-7', ''])('%j is left alone', (text) => {
  expect(asText(text)).toBe(text)
})

test('any cells read back as they were written', () => {
  const cell = fc.string({ unit: fc.constantFrom('"', ',', ';', '\n', '\r', ' ', 'a', '查') })
  const property = fc.property(fc.array(cell, { minLength: 1 }), (cells) => {
    expect(parse(csvLine(cells))).toEqual([cells])
  })
  fc.assert(property, { seed: 7 })
})
