import { expect, it } from 'vitest'
import { refusalOf } from '@/test/errors'
import { jsonEqual, parseJson } from './json'

it('parses a file that starts with a byte order mark', () => {
  expect(parseJson('\uFEFF{"a": [1]}', 'flow.json')).toEqual({ a: [1] })
})

it.each([
  ['{\n  "a": 1,\n}', 'line 3, column 1'],
  ['{\n  "a": [1,]\n}', 'line 2, column 11'],
  ['{\n  "position 3": yes\n}', 'line 2, column 17'],
  ['{\n  "a": “b”\n}', 'line 2, column 8'],
  ['{\n  "a":', 'line 2, column 7'],
  ['<html>', 'line 1, column 1'],
  ['', 'line 1, column 1'],
])('names the file and the place of the fault in %j', (text, place) => {
  const { code, message } = refusalOf(() => parseJson(text, 'flow.json'))
  expect(code).toBe('invalid-json')
  expect(message).toMatch(new RegExp(`^flow.json is not valid JSON \\(${place}\\): \\w.*$`))
})

it.each([
  [{ a: 1, b: [{ c: null }] }, { b: [{ c: null }], a: 1 }, true],
  [[1, 2], [2, 1], false],
  [[1], [1, 1], false],
  [{ a: null }, { b: null }, false],
  [{}, { a: 1 }, false],
  [{}, [], false],
  [{}, null, false],
  [1, '1', false],
])('compares %j with %j', (a, b, equal) => {
  expect([jsonEqual(a, b), jsonEqual(b, a)]).toEqual([equal, equal])
})
