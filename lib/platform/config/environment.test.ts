import { expect, test } from 'vitest'
import { environment } from './environment'

test('empty variables count as unset', () => {
  expect(environment({ PORT: '', PAICHA_URL: '', DATABASE_URL: '', PAICHA_HOME: '/data' })).toEqual({
    home: '/data',
    port: 3000,
    workerPort: null,
    host: '127.0.0.1',
    url: null,
    offline: false,
    databaseUrl: null,
  })
})

test.each([
  ['PORT', '80a'],
  ['PORT', '70000'],
  ['PAICHA_WORKER_PORT', '0'],
  ['PAICHA_HOST', 'http://example.test'],
  ['PAICHA_URL', 'example.test:3000'],
  ['PAICHA_URL', 'https://example.test/paicha'],
  ['PAICHA_OFFLINE', 'maybe'],
  ['DATABASE_URL', 'mysql://example.test/db'],
])('%s=%s is refused by name', (name, value) => {
  expect(() => environment({ [name]: value })).toThrow(new RegExp(`^${name} `))
})

test('a malformed DATABASE_URL is not repeated', () => {
  expect(() => environment({ DATABASE_URL: 'postgres://me:hunter2/x@example.test/db' })).toThrow(
    /^(?!.*hunter2)DATABASE_URL/,
  )
})
