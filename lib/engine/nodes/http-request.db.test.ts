import { afterEach, describe, expect, test, vi } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { getNetwork, setNetwork } from '@/lib/platform/outbound/allowed-hosts'
import { setSecret } from '@/lib/platform/secrets/secrets'
import { useDatabase } from '@/test/database'
import { mockService, redirectTo } from '@/test/mock-service'
import { drive, person, startWorkflow } from '@/test/runs'

useDatabase()
afterEach(() => vi.unstubAllEnvs())

const allow = (...services) => setNetwork(COMMAND_LINE, { allowedHosts: services.map(({ host }) => host) })

async function allowedService(answer?) {
  const service = await mockService(answer)
  await allow(service)
  return service
}

async function run(node, input = {}, id = 'call') {
  return drive(await startWorkflow({ [id]: { type: 'http_request', method: 'POST', ...node } }, [], input))
}

describe('as in Flocks', () => {
  test('the URL and a string body are templates, and the output is the parsed JSON and the status', async () => {
    const { url } = await allowedService()
    const { output } = await run({ method: 'put', url: `${url}/{{ ip }}`, body: '查 {{ ip }}' }, { ip: 'a' })
    expect(output).toMatchObject({ status_code: 200, response: { method: 'PUT', url: '/a', body: '查 a' } })
  })

  test('an object body goes as JSON, and is a template only when asked', async () => {
    const { url, requests } = await allowedService()
    await run({ url, body: { n: '{{ n }}' } }, { n: 2 })
    await run({ url, body: { n: '{{ n }}' }, template_body: true }, { n: 2 })
    const headers = { 'content-type': 'application/json' }
    expect(requests).toMatchObject([
      { headers, body: '{"n":"{{ n }}"}' },
      { headers, body: '{"n":2}' },
    ])
  })

  test.each(['GET', 'HEAD', 'delete'])('%s sends no body', async (method) => {
    const { url, requests } = await allowedService()
    expect((await run({ method, url, body: { a: 1 } })).status).toBe('succeeded')
    expect(requests).toMatchObject([{ method: method.toUpperCase(), body: '' }])
  })
})

describe('a request that would ask something else', () => {
  test('is not sent with a template left in its JSON body', async () => {
    const { url, requests } = await allowedService()
    const call = { type: 'http_request', method: 'POST', url, body: { n: '{{ n }}' } }
    const { error } = await drive(await startWorkflow({ first: {}, call }, ['first>call'], { n: 2 }))
    expect([error.code, requests]).toEqual(['template-not-filled', []])
  })

  test.each([
    ['/?q={{ v }}', 'R&D', null],
    ['/?a=1&since=at{{ v }}', '08:00+08:00', null],
    ['/hosts/{{ v }}/alerts', 'web#1', null],
    ['/hosts/{{ v }}', '../all', null],
    ['/?q={{ v | urlencode }}', 'R&D', '/?q=R%26D'],
    ['/?q={{ v | safe }}', 'R&D', '/?q=R&D'],
    ['/?q={{ v }}', 'R%26D', '/?q=R%26D'],
    ['/?{{ v }}', 'a=1&b=2', '/?a=1&b=2'],
    ['{{ v }}', '/next?a=1&b=2', '/next?a=1&b=2'],
  ])('%s with %s is sent as %s', async (path, v, sent) => {
    const { url, requests } = await allowedService()
    const { error } = await run({ url: url + path }, { v })
    expect(error?.code ?? requests[0].url).toBe(sent ?? 'value-not-escaped')
  })

  test('is not sent as a form either', async () => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' }
    const { error } = await run(
      { url: (await allowedService()).url, headers, body: 'q={{ v }}' },
      { v: 'R&D' },
    )
    expect(error.code).toBe('value-not-escaped')
  })
})

describe('a reply that is no answer', () => {
  test.each([304, 401, 404, 503])('fails with status %i, unless the node says otherwise', async (status) => {
    const { url, host } = await allowedService((reply) => reply.writeHead(status).end())
    expect((await run({ url })).error).toMatchObject({
      code: 'http-status',
      message: `${host} answered with status ${status}.`,
    })
    const { output } = await run({ url, response_key: 'siem', fail_on_status: false })
    expect(output).toEqual({ siem: '', status_code: status })
  })

  test('is quoted in the error', async () => {
    const { url, host } = await allowedService((reply) => reply.writeHead(500).end('too\nbusy'))
    const { error } = await run({ url, fail_on_status: null })
    expect(error.message).toBe(`${host} answered with status 500: too busy`)
  })

  test('fails if it is a redirect, which is not followed', async () => {
    const { url, host, requests } = await allowedService(redirectTo('/login?ticket=abc'))
    expect((await run({ url, fail_on_status: true })).error).toMatchObject({
      code: 'http-status',
      message: expect.stringContaining(`302, a redirect to a sign-in page of ${host}. `),
    })
    expect(requests).toHaveLength(1)
  })

  test.each([
    ['/cas/login', '<div id="app"></div>', 'http-sign-in'],
    ['/', '<form><input name="p" type="password"></form>', 'http-sign-in'],
    ['/advisories/7', '<h1>A flaw in the login page</h1>', undefined],
  ])('after a followed redirect to %s, with %s, gives %s', async (path, page, code) => {
    const { url, requests } = await allowedService((reply) =>
      requests.length === 1
        ? reply.writeHead(302, { location: path }).end()
        : reply.writeHead(200, { 'content-type': 'text/html' }).end(page),
    )
    expect((await run({ url: `${url}/search`, follow_redirects: true })).error?.code).toBe(code)
  })
})

test('the Idempotency-Key is the same for a retry, and differs between runs', async () => {
  const { url, requests } = await allowedService((reply) =>
    reply.writeHead(requests.length === 1 ? 500 : 200).end(),
  )
  const node = { url, retry: { max_retries: 1, delay_s: 0 } }
  const { id } = await run(node)
  await expect.poll(async () => (await drive(id)).status, { timeout: 60_000 }).toBe('succeeded')
  await run(node)
  await run(node, {}, '查询 情报')
  await run({ url, headers: { 'Idempotency-Key': 'own' } })
  const [first, retried, other, chinese, own] = requests.map(({ headers }) => headers['idempotency-key'])
  expect(first).toContain(id)
  expect(retried).toBe(first)
  expect(other).not.toBe(first)
  expect(chinese).toMatch(/^[\da-f]{64}$/)
  expect(own).toBe('own')
})

test('an oversized reply and a silent server fail the step, naming the limit', async () => {
  const large = await allowedService((reply) => reply.end(Buffer.alloc(8 * 1024 * 1024 + 1, 'x')))
  expect((await run({ url: large.url })).error).toMatchObject({
    code: 'response-too-large',
    message: 'The response is over the limit of 8 MB.',
  })
  const silent = await allowedService(() => {})
  expect((await run({ url: silent.url, timeout_s: 0.1 })).error).toMatchObject({
    code: 'timeout',
    message: expect.stringContaining('0.1 s'),
  })
})

describe('an internal host', () => {
  test('is refused until an admin or the environment allows it', async () => {
    const service = await mockService()
    await allow()
    expect((await run({ url: service.url })).error.code).toBe('address-not-allowed')
    expect(service.connections()).toBe(0)
    vi.stubEnv('PAICHA_ALLOWED_HOSTS', `siem.test, ${service.host}`)
    expect((await run({ url: service.url })).status).toBe('succeeded')
  })

  test('can be listed only by an admin, and only as a host', async () => {
    await expect(setNetwork(person('editor'), { allowedHosts: [] })).rejects.toMatchObject({
      code: 'forbidden',
    })
    await expect(allow({ host: 'https://siem.test/' })).rejects.toThrow('must be a host')
    vi.stubEnv('PAICHA_ALLOWED_HOSTS', '*')
    await expect(getNetwork(COMMAND_LINE)).rejects.toThrow(/PAICHA_ALLOWED_HOSTS .* not "\*"/)
  })
})

describe('a secret', () => {
  const value = 'a&b "c"/d+e{{ n }}'
  const save = (change = {}) => setSecret(COMMAND_LINE, 'KEY', { value, hosts: ['127.0.0.1'], ...change })

  test('arrives intact in a query, a header, Basic auth and each kind of body', async () => {
    const { url, host, requests } = await allowedService()
    await save()
    const typed = (type, body) => run({ url, headers: { 'Content-Type': type }, body })
    await run({
      url: `http://me:{{ secrets.KEY }}@${host}/?k={{secrets['KEY']}}`,
      headers: { k: '{{- secrets.KEY -}}' },
    })
    await run({ url, body: { k: ['{{ secrets.KEY }}'] }, template_body: true })
    await typed('application/json', '{"k": "{{ secrets.KEY }}"}')
    await typed('application/x-www-form-urlencoded', 'k={{ secrets.KEY }}')
    await typed('text/plain', 'k {{ secrets.KEY }}')
    const [first, object, json, form, text] = requests
    expect([
      new URL(first.url, url).searchParams.get('k'),
      first.headers.k,
      atob(first.headers.authorization.slice('Basic '.length)).slice('me:'.length),
      JSON.parse(object.body).k[0],
      JSON.parse(json.body).k,
      new URLSearchParams(form.body).get('k'),
      text.body.slice('k '.length),
    ]).toEqual(Array(7).fill(value))
  })

  test('may be the whole URL', async () => {
    const { url, requests } = await allowedService()
    await save({ value: `${url}/send?key=0123456789abcdef` })
    const { output } = await run({ url: '{{ secrets.KEY }}' })
    expect(requests[0].url).toBe('/send?key=0123456789abcdef')
    expect(output.response.url).toBe('[secret KEY]')
  })

  test('cannot be asked for by run data', async () => {
    const { url, requests } = await allowedService()
    await save()
    await run({ url, body: '{{ note }}' }, { note: '{{ secrets.KEY }}' })
    expect(requests[0].body).toBe('{{ secrets.KEY }}')
  })

  test.each([
    ['{{ secrets.KEY | upper }}', 'secret-misused'],
    ['{{ secrets.KEY[0] }}', 'secret-misused'],
    ['{{ secrets }}', 'secret-misused'],
    ['{{ secrets[name] }}', 'secret-misused'],
    ['{% if secrets.KEY > "m" %}x{% endif %}', 'secret-misused'],
    ['{% filter upper %}{{ secrets.KEY }}{% endfilter %}', 'secret-misused'],
    ['{{ secrets.MISSING }}', 'secret-not-found'],
  ])('written %s fails as %s, and nothing is sent', async (body, code) => {
    const { url, requests } = await allowedService()
    await save()
    expect((await run({ url, body }, { name: 'KEY' })).error.code).toBe(code)
    expect(requests).toEqual([])
  })

  test('goes only to its own hosts, and not on through a redirect', async () => {
    const other = await mockService()
    const own = await mockService(redirectTo(other.url, 307))
    await allow(own, other)
    await save({ hosts: [own.host] })
    const node = { body: '{{ secrets.KEY }}', follow_redirects: true }
    expect((await run({ ...node, url: other.url })).error.code).toBe('secret-host-not-allowed')
    expect((await run({ ...node, url: own.url })).error.code).toBe('secret-redirected')
    expect(own.requests).toMatchObject([{ body: value }])
    expect(other.connections()).toBe(0)
  })
})
