import { expect, it } from 'vitest'
import { accessTo, forTest, searchRequest } from '@/test/devices'
import { serveDevice } from '@/test/mock-device'
import { searchDevice, testDevice } from './operations'

// What a healthy server with no sign-in cannot be made to say. `npm run test:opensearch` has the rest.

const TYPED = { searchable: true, aggregatable: true }
const FIELDS = { fields: { timestamp: { date: TYPED }, 'rule.description': { keyword: TYPED } } }
const HIT = {
  _source: { rule: { description: 'CVE-2099-1234 exploit' } },
  fields: { timestamp: ['1765000000000'] },
}
const RESULT = {
  ...{ _scroll_id: 's', timed_out: false, _shards: { total: 3, successful: 3, failed: 0 } },
  hits: { total: { value: 1, relation: 'eq' }, hits: [HIT] },
}

it.each([
  [{ _shards: { total: 3, successful: 2, failed: 0 } }, 'partial', '1 of 3 shards'],
  [{ _clusters: { total: 2, successful: 1 } }, 'partial', 'remote cluster'],
  [{ timed_out: true }, 'partial', 'timed out'],
  [{ hits: { total: { value: 5, relation: 'eq' }, hits: [] } }, 'failed', 'broke off after 0 of 5'],
  [{ hits: { total: { value: 1, relation: 'gte' }, hits: [HIT] } }, 'failed', 'at hits.total.relation'],
  [{ error: { type: 'circuit_breaking_exception', reason: 'too large' } }, 'failed', 'too large'],
])('is not whole after %j', async (changes, outcome, reason) => {
  const server = await forTest(
    serveDevice(({ method }) => [200, method === 'GET' ? FIELDS : { ...RESULT, ...changes }]),
  )
  const found = await searchDevice(accessTo('wazuh', server), 'traces', searchRequest())
  expect(found).toMatchObject({ outcome, covered: null, reason: { en: expect.stringContaining(reason) } })
})

it.each([
  [
    { username: 'reader', password: 'pä:ss-word' },
    `Basic ${Buffer.from('reader:pä:ss-word').toString('base64')}`,
  ],
  [{ apiKey: 'VnVhQ2ZHY0JDZGJr' }, 'ApiKey VnVhQ2ZHY0JDZGJr'],
])('signs in with %j, and does not repeat it', async (credentials, header) => {
  const server = await forTest(
    serveDevice(({ headers }) => [401, { error: `refused ${headers.authorization}` }]),
  )
  const options = { index: 'logs-*', time: '@timestamp' }
  const error = await testDevice(accessTo('opensearch', server, credentials, { options })).catch(
    (thrown) => thrown,
  )
  expect(server.requests[0].headers.authorization).toBe(header)
  expect(error.message).toMatch(/HTTP 401.*\[secret /)
  expect(error.message).not.toContain(header.slice(-12))
})
