import { expect, test } from 'vitest'
import { localPath, pageParam } from './search-params'

test.each([
  '//paicha.test/x',
  '/\\paicha.test',
  'http://paicha.test',
  '/.//paicha.test',
  '/\t/paicha.test',
  'javascript:1',
])('signing in does not lead on to %s', (next) => expect(localPath(next)).toBe('/'))

test('signing in leads on to a path of this site', () => {
  expect(localPath('/runs/1?tab=hosts')).toBe('/runs/1?tab=hosts')
})

test('a page number that is not one is the first page', () => {
  expect(['3', '0', '-1', '1e9', 'x', undefined].map(pageParam)).toEqual([3, 1, 1, 1, 1, 1])
})
