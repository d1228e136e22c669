import { expect, test } from 'vitest'
import { faultOf } from '@/lib/engine/library/trigger-settings'
import { nextTime, timesFrom } from './trigger-settings'

function after(cron, timeZone, from) {
  const timing = { cron, timeZone, intervalSeconds: null }
  return timesFrom(timing, nextTime(timing, new Date(from)), 3).map((time) => time.toISOString().slice(5, 16))
}

test('cron is read in its time zone', () => {
  expect(after('0 9 * * 1-5', 'Asia/Shanghai', '2027-01-07T01:00Z')).toEqual([
    '01-08T01:00',
    '01-11T01:00',
    '01-12T01:00',
  ])
  expect(after('5/20 * * * *', 'UTC', '2027-01-07T01:00Z')).toEqual([
    '01-07T01:05',
    '01-07T01:25',
    '01-07T01:45',
  ])
})

test('a time that the clocks jump over fires as they jump', () => {
  expect(after('30 2 * * *', 'America/New_York', '2027-03-13T00:00Z')).toEqual([
    '03-13T07:30',
    '03-14T07:00',
    '03-15T06:30',
  ])
})

test('a time that comes twice fires once, also when asked between the two', () => {
  expect(after('30 2 * * *', 'Europe/Berlin', '2027-10-30T00:00Z')).toEqual([
    '10-30T00:30',
    '10-31T00:30',
    '11-01T01:30',
  ])
  expect(after('30 2 * * *', 'Europe/Berlin', '2027-10-31T01:10Z')[0]).toBe('11-01T01:30')
})

test('an hourly schedule neither stalls nor doubles as the clocks change', () => {
  expect(after('0 * * * *', 'America/New_York', '2027-11-07T04:30Z')).toEqual([
    '11-07T05:00',
    '11-07T06:00',
    '11-07T07:00',
  ])
  expect(after('0 * * * *', 'America/New_York', '2027-03-14T05:30Z')).toEqual([
    '03-14T06:00',
    '03-14T07:00',
    '03-14T08:00',
  ])
})

test('an interval keeps in step however late it is acted on', () => {
  const timing = { cron: null, timeZone: null, intervalSeconds: 60 }
  expect(nextTime(timing, new Date(605_000), new Date(0))).toEqual(new Date(660_000))
})

test.each([
  [{ cron: '0 0 31 2 *' }, /Cron expression: .*a time that exists/],
  [{ cron: '* * * * * *' }, /five cron fields/],
  [{ cron: '2027-01-01T00:00:00' }, /five cron fields/],
  [{ cron: '0 9 * * *', timeZone: 'Beijing' }, /Time zone: must be a time zone/],
  [{ cron: '0 9 * * *', intervalSeconds: 5 }, /either cron or intervalSeconds/],
  [{}, /either cron or intervalSeconds/],
  [{ intervalSeconds: 0 }, /Seconds between runs: must be at least 1/],
  [{ cron: '0 9 * * *', timezone: 'UTC' }, /timezone/],
])('the schedule %j is refused', (settings, cause) => {
  expect(faultOf('schedule', settings)?.en).toMatch(cause)
})
