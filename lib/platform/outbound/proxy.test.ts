import { afterEach, describe, expect, test, vi } from 'vitest'
import { freePort } from '@/test/free-port'
import { mockService, redirectTo } from '@/test/mock-service'
import { lacksPrograms } from '@/test/programs'
import { startProxy } from '@/test/proxy-server'
import { sendGuarded } from './client'
import { whyFailed } from './failure'
import { fetchTrusted } from './fetch'
import { proxyFor } from './proxy'

afterEach(() => vi.unstubAllEnvs())

describe('the variables', () => {
  const hostFor = (url) => proxyFor(new URL(url))?.host ?? null

  test('each scheme has its own, in either case, and the scheme of the proxy may be left out', () => {
    vi.stubEnv('HTTPS_PROXY', 'upper.test:3128')
    expect([hostFor('https://a.test'), hostFor('http://a.test')]).toEqual(['upper.test:3128', null])
    vi.stubEnv('https_proxy', 'http://lower.test:8080/')
    expect(hostFor('https://a.test')).toBe('lower.test:8080')
  })

  test.each([
    ['*', 'a.test', true],
    ['corp.test', 'corp.test', true],
    ['other.test, CORP.test', 'siem.corp.test', true],
    ['.corp.test', 'corp.test', true],
    ['*.corp.test', 'a.b.corp.test.', true],
    ['corp.test', 'notcorp.test', false],
    ['corp.test:8443', 'corp.test:8443', true],
    ['corp.test:8443', 'corp.test', false],
    ['192.0.2.0/24', '192.0.2.7', true],
    ['192.0.2.7', '192.0.2.70', false],
    ['<local>,2001:db8::1', '[2001:db8::1]', true],
    ['', 'localhost:11434', true],
    ['', '127.0.0.1', true],
    ['', '[::1]', true],
  ])('with NO_PROXY=%s, going direct to %s is %s', (list, host, isDirect) => {
    vi.stubEnv('HTTPS_PROXY', 'http://proxy.test:3128')
    vi.stubEnv('NO_PROXY', list)
    expect(hostFor(`https://${host}`)).toBe(isDirect ? null : 'proxy.test:3128')
  })

  test('a name that leads to loopback is not taken to a proxy on another machine', () => {
    vi.stubEnv('HTTP_PROXY', 'proxy.test:3128')
    expect(proxyFor(new URL('http://a.test'), ['127.0.1.1'])).toBeNull()
  })

  test.each(['socks5://me:hunter2@proxy.test', 'http://me:hunter2/@proxy.test'])(
    '%s is refused, not passed over or quoted',
    (value) => {
      vi.stubEnv('HTTPS_PROXY', value)
      expect(() => hostFor('https://a.test')).toThrow(/^HTTPS_PROXY must look like(?!.*hunter2)/)
    },
  )
})

describe.skipIf(lacksPrograms('tinyproxy'))('through a real proxy', () => {
  async function proxied(...settings) {
    const proxy = await startProxy(...settings)
    vi.stubEnv('HTTP_PROXY', proxy.url)
    return { proxy, service: await mockService() }
  }
  const get = (url, options) =>
    sendGuarded({ method: 'GET', url }, { resolve: async () => ['127.0.0.1'], ...options })
  const noDns = () => Promise.reject(new Error('ENOTFOUND'))

  test('a request and a fetch arrive whole, and NO_PROXY goes past it', async () => {
    const { proxy, service } = await proxied()
    const request = { method: 'POST', headers: { 'x-key': 'k' }, body: '排查' }
    await sendGuarded({ ...request, url: `${service.url}/a?b` }, { allowed: [service.host] })
    await (await fetchTrusted(`${service.url}/c`, request)).text()
    vi.stubEnv('NO_PROXY', '127.0.0.0/8')
    await get(service.url, { allowed: [service.host] })
    expect(proxy.asked()).toEqual([`POST ${service.url}/a?b`, `POST ${service.url}/c`])
    expect(service.requests).toMatchObject([request, request, { method: 'GET' }])
  })

  test('an internal address is refused before the proxy hears of it, also after a redirect', async () => {
    const { proxy, service } = await proxied()
    const outer = await mockService(redirectTo(service.url))
    for (const url of [service.url, `http://localhost:${service.port}`, outer.url]) {
      const reply = get(url, { allowed: [outer.host], followRedirects: true })
      await expect(reply).rejects.toMatchObject({ code: 'address-not-allowed' })
    }
    expect([proxy.asked(), service.connections()]).toEqual([[`GET ${outer.url}/`], 0])
  })

  test('the proxy is given the address that was checked, and cannot look up another', async () => {
    const { proxy, service } = await proxied()
    const host = `localhost:${service.port}`
    await get(`http://${host}/a`, { allowed: ['127.0.0.1'] })
    expect(proxy.asked()).toEqual([`CONNECT ${service.host}`])
    expect(service.requests).toMatchObject([{ url: '/a', headers: { host } }])
  })

  test('a name that only the proxy can look up must be listed', async () => {
    const { proxy, service } = await proxied()
    const url = `http://localhost:${service.port}/`
    await expect(get(url, { allowed: ['127.0.0.1'], resolve: noDns })).rejects.toMatchObject({
      code: 'address-not-checked',
    })
    expect(await get(url, { allowed: ['localhost'], resolve: noDns })).toMatchObject({ status: 200 })
    expect(proxy.asked()).toEqual([`GET ${url}`])
  })

  test('an admin’s address goes to it by name, unless this server knows it to be internal', async () => {
    const { proxy, service } = await proxied()
    const [url, options] = [`http://localhost:${service.port}/`, { allowed: [], setByAdmin: true }]
    for (const internal of [url, service.url])
      await expect(get(internal, options)).rejects.toMatchObject({ code: 'address-not-allowed' })
    await get(url, { ...options, resolve: noDns })
    await get(url, { ...options, allowed: ['127.0.0.1'] })
    expect(proxy.asked()).toEqual([`GET ${url}`, `GET ${url}`])
  })

  test('its password goes to it alone, and a wrong one is a failure, not a reply', async () => {
    const { proxy, service } = await proxied('BasicAuth me pass-word')
    const urls = [service.url, `http://localhost:${service.port}`]
    for (const url of urls) {
      await expect(get(url, { allowed: ['127.0.0.1'] })).rejects.toThrow(
        `through ${proxy.host}, the proxy wants`,
      )
    }
    const error = await fetchTrusted(service.url).catch((thrown) => thrown)
    expect(whyFailed(new URL(service.url), error).zh).toContain('用户名和密码')
    vi.stubEnv('HTTP_PROXY', `http://me:pass%2Dword@${proxy.host}`)
    for (const url of urls) await get(url, { allowed: ['127.0.0.1'] })
    expect(service.requests.map(({ headers }) => headers['proxy-authorization'])).toEqual([
      undefined,
      undefined,
    ])
  })

  test('when it refuses or is down, nothing goes direct, and nothing counts as sent', async () => {
    const { service } = await proxied('ConnectPort 1')
    const options = { allowed: ['127.0.0.1'], onConnect: vi.fn() }
    await expect(get(`http://localhost:${service.port}`, options)).rejects.toThrow('proxy answered HTTP 403')
    const down = `127.0.0.1:${await freePort()}`
    vi.stubEnv('HTTP_PROXY', down)
    await expect(get(service.url, options)).rejects.toThrow(`through ${down}, connect ECONNREFUSED`)
    expect([service.connections(), options.onConnect.mock.calls]).toEqual([0, []])
  })
})
