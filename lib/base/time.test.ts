import { expect, it } from 'vitest'
import { instantOf, isTimeZone, wallClock } from './time'

it('reads the wall clock of each zone, with midnight as 00', () => {
  const instant = new Date('2026-12-31T16:00:05Z')
  expect(wallClock(instant, 'Asia/Shanghai')).toBe('2027-01-01T00:00:05')
  expect(wallClock(instant, 'America/New_York')).toBe('2026-12-31T11:00:05')
})

it.each([
  ['2026-04-24', 'Asia/Shanghai', '2026-04-24T15:59:59.000Z'],
  ['2026-04-24T17:00', 'Asia/Shanghai', '2026-04-24T09:00:00.000Z'],
  ['2026-04-24T17:00:00.750', 'Asia/Kathmandu', '2026-04-24T11:15:00.750Z'],
  ['2026-04-24T17:00:00Z', 'Asia/Shanghai', '2026-04-24T17:00:00.000Z'],
  ['2026-04-24T17:00:00-05:00', 'Asia/Shanghai', '2026-04-24T22:00:00.000Z'],
  ['2026-03-08T01:30', 'America/New_York', '2026-03-08T06:30:00.000Z'],
  ['2026-03-08T03:30', 'America/New_York', '2026-03-08T07:30:00.000Z'],
])('reads %s in %s', (text, zone, instant) => {
  expect(instantOf(text, zone).toISOString()).toBe(instant)
})

it('knows a time zone from a city', () => {
  expect(['Asia/Shanghai', 'UTC', 'Beijing', ''].map(isTimeZone)).toEqual([true, true, false, false])
})
