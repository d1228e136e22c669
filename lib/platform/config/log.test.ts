import { expect, test } from 'vitest'
import { captureLog } from '@/test/captured-log'
import { log, logSettings, ONE_SHOT } from './log'

test('an entry is one line of JSON, with the stack and causes but no other member of an error', () => {
  const entries = captureLog()
  const cause = Object.assign(new Error('refused'), { code: 'ECONNREFUSED', client: { password: 'hunter2' } })
  log.error('Two\nlines', { runId: 'r1', error: new TypeError('outer', { cause }) })
  expect(entries).toEqual([expect.stringMatching(/^[^\n]+\n$/)])
  expect(JSON.parse(entries[0])).toMatchObject({
    time: expect.stringMatching(/^\d{4}-.*Z$/),
    level: 'error',
    message: 'Two\nlines',
    runId: 'r1',
    error: {
      name: 'TypeError',
      stack: expect.stringContaining('log.test.ts'),
      cause: { code: 'ECONNREFUSED' },
    },
  })
  expect(entries[0]).not.toContain('hunter2')
})

test('an error that is its own cause, and a thrown string, are logged', () => {
  const entries = captureLog()
  const error = new Error('round')
  error.cause = error
  for (const each of [error, 'plain']) log.warn('Odd', { error: each })
  expect(entries.map((entry) => JSON.parse(entry).error.message)).toEqual(['round', 'plain'])
})

test('levels below the chosen one are left out', () => {
  const entries = captureLog({ level: 'warn', format: 'json' })
  for (const write of Object.values(log)) write('A')
  expect(entries.map((entry) => JSON.parse(entry).level)).toEqual(['warn', 'error'])
})

test('as text, a user’s words start no entry of their own and do not steer the terminal', () => {
  const entries = captureLog({ level: 'info', format: 'text' })
  log.warn('Failed', { runId: 'r1', name: 'a b', error: new Error('x\n12:00:00 info  Ready\u001b[2J') })
  expect(entries[0].slice(9)).toBe(
    'warn  Failed runId=r1 name="a b"\n    x\n    12:00:00 info  Ready\uFFFD[2J\n',
  )
})

test('the variables override the defaults, and a bad one is refused by name', () => {
  expect(logSettings(ONE_SHOT, { PAICHA_LOG_LEVEL: 'DEBUG', PAICHA_LOG_FORMAT: '' })).toEqual({
    level: 'debug',
    format: 'text',
  })
  for (const name of ['PAICHA_LOG_LEVEL', 'PAICHA_LOG_FORMAT'])
    expect(() => logSettings(ONE_SHOT, { [name]: 'loud' })).toThrow(new RegExp(`^${name} must be one of`))
})
