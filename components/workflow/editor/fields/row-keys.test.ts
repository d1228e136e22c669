import { expect, test } from 'vitest'
import { keyedRows } from './row-keys'

const rows = (text) => text.split(' ').map((row) => ({ name: row.split('=')[0], content: row.split('=')[1] }))

test.each([
  ['typing', 'a=1 b=2', 'a=1 b=23', ['a', 'b']],
  ['a new name', 'a=1 b=2', 'a=1 z=2', ['a', 'b']],
  ['a row removed above', 'a=1 b=2 c=3', 'b=2 c=3', ['b', 'c']],
  ['a row added above', 'a=1', 'z=1 a=1', ['z', 'a']],
  ['a name that a colleague took', 'a=mine', 'a=theirs a_2=mine', ['a_2', 'a']],
])('a row keeps its key through %s', (_name, before, after, keys) => {
  expect(keyedRows(keyedRows([], rows(before)), rows(after)).map(({ key }) => key)).toEqual(keys)
})
