import { expect, test } from 'vitest'
import { z } from 'zod'
import { jsonObjectSchema } from '@/lib/base/schemas'
import { captureLog } from '@/test/captured-log'
import { refusalOf } from '@/test/errors'
import { jsonColumn } from './json-column'

const first = jsonColumn('Edition.modelJson', z.object({ name: z.string(), rows: z.array(z.int()) }))
const renamed = ({ name, ...rest }) => ({ title: name, ...rest })
const second = jsonColumn('Edition.modelJson', z.object({ title: z.string() }), [renamed])
const third = jsonColumn('Edition.modelJson', z.object({ titles: z.array(z.string()) }), [
  renamed,
  ({ title }) => ({ titles: [title] }),
])

test('a value comes back as it was stored, with unknown members and in its order', () => {
  const text = '{"rows":[1],"__proto__":{"a":1},"id":"18446744073709551615","name":"\\u0000\\ud800"}'
  expect(first.write(first.read(text))).toBe(text)
  expect([first.read(null), first.write(null)]).toEqual([null, null])
})

test('a value gets the upgrades that came after it, and no others', () => {
  expect(third.read(first.write({ name: 'a', rows: [] }))).toEqual({ titles: ['a'] })
  expect(third.read(second.write({ title: 'b' }))).toEqual({ titles: ['b'] })
  expect(third.read(third.write({ titles: ['c'] }))).toEqual({ titles: ['c'] })
  expect(JSON.parse(third.write({ titles: [] }))).toEqual({ version: 2, value: { titles: [] } })
})

test('what a user stored is never taken for a version', () => {
  const input = jsonColumn('Run.inputJson', jsonObjectSchema)
  expect(input.read(input.write({ version: 9, value: 1 }))).toEqual({ version: 9, value: 1 })
})

test('a value of a newer release is refused by the name of its column', () => {
  for (const column of [first, second]) {
    const { code, message } = refusalOf(() => column.read(third.write({ titles: [] })))
    expect([code, message]).toEqual(['stored-too-new', expect.stringContaining('Edition.modelJson')])
  }
})

test.each([
  [first, '{"name":"private","rows":[1,"private"]}', '(Edition.modelJson: rows[1])'],
  [first, '{"name":private', '(Edition.modelJson)'],
  [second, 'null', '(Edition.modelJson)'],
])('a damaged value is refused by its place, and not quoted: %#', (column, text, place) => {
  const { code, phrase } = refusalOf(() => column.read(text))
  expect([code, phrase.en]).toEqual(['stored-damaged', expect.stringContaining(place)])
  expect(phrase.en + phrase.zh).not.toContain('private')
})

test('a list goes on past a damaged value, which is logged', () => {
  const logged = captureLog()
  expect(['{', '{"name":"a","rows":[]}'].map(first.readOrSkip)).toEqual([null, { name: 'a', rows: [] }])
  expect(logged).toEqual([expect.stringContaining('Edition.modelJson')])
})

test('nothing is written that could not be read back', () => {
  expect(() => first.write({ name: 'a', rows: [Number.NaN] })).toThrow('does not fit Edition.modelJson')
  const counts = jsonColumn('Run.outputJson', z.record(z.string(), z.int()))
  expect(counts.write({ a: 1, b: undefined })).toBe('{"a":1}')
})
