import { expect, test } from 'vitest'
import { changedLines } from './changed-lines'

test('long text is cut down to the lines that differ, with some around them', () => {
  expect(changedLines('1\n2\n3\nold\n5\n6\n7', '1\n2\n3\nnew\nmore\n5\n6\n7')).toEqual([
    { lead: '…\n2\n3', differing: 'old', rest: '5\n6\n…' },
    { lead: '…\n2\n3', differing: 'new\nmore', rest: '5\n6\n…' },
  ])
})

test('a repeated line that was added is the only difference', () => {
  expect(changedLines('a\na', 'a\na\na').map(({ differing }) => differing)).toEqual(['', 'a'])
})

test('a number that became text shows as a difference', () => {
  expect(changedLines(5, '5').map(({ differing }) => differing)).toEqual(['5', '"5"'])
})
