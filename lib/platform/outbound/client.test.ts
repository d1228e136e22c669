import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib'
import { describe, expect, test, vi } from 'vitest'
import { mockService, redirectTo } from '@/test/mock-service'
import { sendGuarded } from './client'
import { firstHop, redirectedHop } from './request'
import { responseValue } from './response-body'

// Every request is aimed at a mock of this file, and no name is really looked up.
const resolve = async () => ['127.0.0.1']

function send(service, options = {}, request = {}) {
  return sendGuarded(
    { method: 'GET', url: service.url, ...request },
    { allowed: [service.host], resolve, ...options },
  )
}

describe('the guard', () => {
  test('refuses loopback before connecting, however it is written, and by a name that leads there', async () => {
    const service = await mockService()
    for (const host of ['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'mock.test']) {
      const reply = send(service, { allowed: [] }, { url: `http://${host}:${service.port}` })
      await expect(reply).rejects.toMatchObject({ code: 'address-not-allowed' })
    }
    expect(service.connections()).toBe(0)
  })

  test('connects to the address that it checked, with no second look-up', async () => {
    const [service, lookUp] = [await mockService(), vi.fn(resolve)]
    const host = `mock.test:${service.port}`
    await send(service, { allowed: [host], resolve: lookUp }, { url: `http://${host}/a?b=c#d` })
    expect(service.requests).toMatchObject([{ url: '/a?b=c', headers: { host } }])
    expect(lookUp.mock.calls).toEqual([['mock.test']])
  })

  test('checks a redirect’s target too, by address and by name', async () => {
    const inner = await mockService()
    for (const target of [inner.url, `http://inner.test:${inner.port}`]) {
      const outer = await mockService(redirectTo(target))
      await expect(send(outer, { followRedirects: true })).rejects.toMatchObject({
        code: 'address-not-allowed',
      })
      expect(outer.requests).toHaveLength(1)
    }
    expect(inner.connections()).toBe(0)
  })
})

describe('redirects', () => {
  test.each([
    [302, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', 'data'],
  ])('after a %i a POST goes on as %s, without its credentials', async (status, method, body) => {
    const target = await mockService()
    const first = await mockService(redirectTo(target.url, status))
    const request = { method: 'POST', body: 'data', headers: { 'X-Api-Key': 'k', 'Idempotency-Key': 'i' } }
    await send(first, { followRedirects: true, allowed: [first.host, target.host] }, request)
    expect(target.requests).toMatchObject([{ method, body, headers: { 'idempotency-key': 'i' } }])
    expect(target.requests[0].headers).not.toHaveProperty('x-api-key')
  })

  test('a circle ends at the limit', async () => {
    const service = await mockService(redirectTo('/again'))
    await expect(send(service, { followRedirects: true })).rejects.toThrow('redirected more than 10 times')
    expect(service.requests).toHaveLength(11)
  })

  test('only http and https are followed', () => {
    const hop = firstHop({ method: 'GET', url: 'http://mock.test' })
    expect(() => redirectedHop(hop, 302, 'ftp://mock.test')).toThrow('not an http:// or https:// address')
  })
})

test.each([
  [{ url: 'mock.test/a' }, 'full http://'],
  [{ url: 'ftp://mock.test' }, 'full http://'],
  [{ url: 'http://mock.test/a\nb' }, 'no line break'],
  [{ method: 'GET /' }, 'not an HTTP method'],
  [{ method: 'connect' }, 'not an HTTP method'],
  [{ headers: { Host: 'other.test' } }, 'cannot be set'],
  [{ headers: { 'a b': 'c' } }, 'has a name'],
  [{ headers: { a: 'b\r\nc: d' } }, 'line break'],
])('%j cannot be sent', (request, message) => {
  expect(() => firstHop({ method: 'GET', url: 'http://mock.test', ...request })).toThrow(message)
})

describe('a response', () => {
  const encoded = (coding, bytes) =>
    mockService((reply) => reply.setHeader('content-encoding', coding).end(bytes))

  test.each([
    ['identity', Buffer.from],
    ['gzip', gzipSync],
    ['br', brotliCompressSync],
    ['deflate', deflateSync],
    ['deflate', deflateRawSync],
  ])('in %s is whole at the limit, and refused one byte past it', async (coding, compress) => {
    const text = 'x'.repeat(2048)
    expect((await send(await encoded(coding, compress(text)), { maxBytes: 2048 })).text).toBe(text)
    const over = send(await encoded(coding, compress(`${text}x`)), { maxBytes: 2048 })
    await expect(over).rejects.toThrow('over the limit of 2 KB')
  })

  test('that never ends is refused at the limit', async () => {
    const service = await mockService((reply) => {
      const more = () => reply.write(Buffer.alloc(1 << 20))
      reply.on('drain', more)
      more()
    })
    await expect(send(service)).rejects.toThrow('over the limit of 8 MB')
  })

  test('that is cut off or cannot be decompressed is a failure, not a shorter text', async () => {
    const cut = await mockService((reply) =>
      reply.setHeader('content-length', 9).write('half', () => reply.destroy()),
    )
    await expect(send(cut)).rejects.toMatchObject({ code: 'request-failed' })
    await expect(send(await encoded('gzip', 'plain'))).rejects.toMatchObject({ code: 'response-unreadable' })
  })

  test.each(['text/plain; charset=GB2312', 'text/plain'])('in GBK is read, sent as %s', async (type) => {
    const service = await mockService((reply) =>
      reply.setHeader('content-type', type).end(Buffer.from('c5c5b2e9', 'hex')),
    )
    expect((await send(service)).text).toBe('排查')
  })

  test('keeps every digit of a huge number, as text', () => {
    const json =
      '{"id": 9007199254740993, "n": [-12, 0.1234567890123456, 1e999], "s": "\\" 9007199254740993\\\\"}'
    expect(responseValue(json)).toEqual({
      id: '9007199254740993',
      n: [-12, 0.1234567890123456, '1e999'],
      s: '" 9007199254740993\\',
    })
  })

  test('nested too deep is refused', () => {
    expect(() => responseValue('['.repeat(201) + ']'.repeat(201))).toThrow('limit of 200 levels')
  })
})

test('a silent server or resolver times out, and a failed look-up is named', async () => {
  const service = await mockService(() => {})
  const named = { url: `http://mock.test:${service.port}` }
  await expect(send(service, { timeoutSeconds: 0.05 })).rejects.toThrow('took longer than 0.05 s')
  const stuck = { timeoutSeconds: 0.05, resolve: () => new Promise(() => {}) }
  await expect(send(service, stuck, named)).rejects.toMatchObject({ code: 'timeout' })
  const failing = { resolve: () => Promise.reject(new Error('ENOTFOUND')) }
  await expect(send(service, failing, named)).rejects.toThrow(`mock.test:${service.port} failed: ENOTFOUND`)
})

test('cancelling closes the connection', async () => {
  const [stop, closed] = [new AbortController(), vi.fn()]
  const service = await mockService((reply) => {
    reply.on('close', closed)
    stop.abort()
  })
  await expect(send(service, { signal: stop.signal })).rejects.toMatchObject({ name: 'AbortError' })
  await vi.waitFor(() => expect(closed).toHaveBeenCalled(), 60_000)
})
