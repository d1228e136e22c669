import { expect, test } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { hit, search } from '@/test/searches'
import { createHostJoiner, splitAddresses } from './join-hosts'

test('a target is joined by address or name, unless several hosts share it', () => {
  const join = createHostJoiner([
    { name: 'Web-01', addresses: splitAddresses('10.0.0.1，2001:db8::1; 10.0.0.9') },
    { name: 'oa.example.test', addresses: ['10.0.0.9'] },
  ])
  const targets = ['web-01', '10.0.0.1:8080', '::ffff:10.0.0.1', '[2001:DB8:0::1]:443', 'OA.example.test.']
  expect(targets.map((target) => join(target))).toEqual([...Array(4).fill('Web-01'), 'oa.example.test'])
  expect([join('10.0.0.9'), join('10.0.0.10'), join(null)]).toEqual([null, null, null])
  expect(join('10.0.0.9', 'oa.example.test:80')).toBe('oa.example.test')
})

test('a made-up log cannot make the tally as long as it likes', () => {
  const days = Array.from({ length: 9000 }, (_, at) =>
    hit({ at: new Date(Date.UTC(2000, 0, at)).toISOString() }),
  )
  const { tally } = search(days)
  expect([tally.length, tally.reduce((sum, { count }) => sum + count, 0)]).toEqual([3001, 9000])
})

test('every hit is counted on its local day, and a success outlasts any number of attempts', () => {
  const flood = Array.from({ length: 3000 }, (_, at) => hit({ source: `10.1.${at >> 8}.${at & 255}` }))
  const success = hit({ at: '2026-04-22T16:00:00.000Z', succeeded: true })
  const { hits, total, sources, tally } = search([...flood, success])
  expect([hits.length, total, sources]).toEqual([LIMITS.searchRows, 3001, 3001])
  expect(hits.at(-1)).toEqual(success)
  expect(tally.reduce((sum, { count }) => sum + count, 0)).toBe(3001)
  expect(tally.slice(-2)).toEqual([
    { day: '2026-04-22', source: null, host: null, rest: true, count: 2700, succeeded: 0 },
    { day: '2026-04-23', source: '203.0.113.5', host: 'shop-affected', count: 1, succeeded: 1 },
  ])
})
