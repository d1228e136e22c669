import { afterEach, expect, test, vi } from 'vitest'
import { useDatabase } from '@/test/database'
import { mockService } from '@/test/mock-service'
import { callEach } from '@/test/outbound-callers'

vi.mock('node:dns/promises', () => ({ lookup: () => Promise.reject(new Error('ENOTFOUND')) }))

useDatabase()
afterEach(() => vi.unstubAllEnvs())

test('with a proxy and no outside DNS, what an admin set up works unlisted, and a workflow’s address does not', async () => {
  // It answers in place of the service that it is asked for.
  const proxy = await mockService((reply) => reply.end('{}'))
  vi.stubEnv('HTTP_PROXY', proxy.url)
  const urls = ['robot', 'source', 'model', 'workflow'].map((caller) => ({
    caller,
    to: `http://${caller}.test/`,
  }))
  expect(await callEach(urls)).toEqual(['ok', 'ok', 'ok', expect.stringContaining('cannot look up')])
  expect(proxy.requests.map(({ url }) => url)).toEqual(urls.slice(0, 3).map(({ to }) => to))
})
