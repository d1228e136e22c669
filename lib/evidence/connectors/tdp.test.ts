import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { privateAuthority } from '@/test/authority'
import { accessTo, forTest, searchRequest } from '@/test/devices'
import { mockTdp, TDP_CREDENTIALS, tdpAlert, tdpService } from '@/test/mock-tdp'
import { lacksPrograms } from '@/test/programs'
import { listSoftware, searchDevice, testDevice } from './operations'
import { signTdp } from './tdp-api'

const ID = 'CVE-2099-1234'
const AT = Date.parse('2025-12-10T08:00:00Z')
const attempt = (changes = {}) => tdpAlert({ at: AT, id: ID, ...changes })

async function open(state = {}) {
  const tdp = await forTest(
    mockTdp({ services: [tdpService('10.0.1.11')], keptSince: '2025-06-01', ...state }),
  )
  const access = accessTo('tdp', tdp, TDP_CREDENTIALS)
  const search = (topic = 'traces', changes = {}, patience = {}) =>
    searchDevice(access, topic, searchRequest(changes), patience)
  return { tdp, access, search }
}

it('signs as other clients do', () => {
  expect(signTdp('k', 's', 1700000000)).toBe('jx01WnfMX3ze7NTCkeSukqbPkgGhi60rNRR9Q5oRCLM')
})

it('finds the flaw’s attempts in the period, and covers only hosts that the sensor has seen', async () => {
  const { search } = await open({
    alerts: [
      attempt({ url: '/shop-api?x=1' }),
      attempt({ at: AT + 1000, victim: '10.0.7.7', result: 'success', attacker: '198.51.100.9' }),
      attempt({ id: `${ID}5` }),
      attempt({ at: '2025-11-30T23:59:59Z' }),
      attempt({ level: 'risk' }),
    ],
  })
  const found = await search()
  expect(found).toMatchObject({
    outcome: 'whole',
    total: 2,
    sources: 2,
    covered: found.asked,
    hosts: [{ name: 'shop-01' }],
  })
  expect(found.hits).toMatchObject([
    {
      at: '2025-12-10T08:00:00.000Z',
      host: 'shop-01',
      request: 'GET /shop-api?x=1',
      status: 200,
      succeeded: false,
    },
    { host: null, target: '10.0.7.7', succeeded: true },
  ])
})

it('splits the period until every alert is read once, also past a cap of the device’s own', async () => {
  const alerts = Array.from({ length: 777 }, (_, at) =>
    attempt({ at: AT + Math.floor(at / 3) * 1000, url: `/${at}` }),
  )
  const found = await (await open({ alerts })).search()
  expect(found).toMatchObject({ outcome: 'whole', total: 777 })
  expect(new Set(found.hits.map(({ request }) => request)).size).toBe(777)
})

it.each([2, 5, 13, 14, 15])(
  'reads all 14 alerts of a device that gives %i at once, and no total',
  async (most) => {
    const alerts = Array.from({ length: 14 }, (_, at) => attempt({ at: AT + at * 3_600_000, url: `/${at}` }))
    expect(await (await open({ alerts, most })).search()).toMatchObject({ outcome: 'whole', total: 14 })
  },
)

it('is not whole when one second holds more than a reply', async () => {
  const found = await (await open({ alerts: Array.from({ length: 130 }, () => attempt()) })).search()
  expect(found).toMatchObject({
    outcome: 'partial',
    total: 100,
    reason: { en: expect.stringContaining('one second') },
  })
})

it.each([
  [{ keptSince: '2025-12-20' }, '2025-12-20', '2025-12-31T12:00:00.000Z'],
  [{ offSince: '2025-12-09' }, '2025-12-01', '2025-12-09T00:00:00.000Z'],
])('covers only the days that it has records of: %j', async (state, from, to) => {
  const { covered } = await (await open(state)).search()
  expect([covered.from.slice(0, 10), covered.to]).toEqual([from, to])
})

it('covers no day if it has no records, and reaches as far back as they go if no start is known', async () => {
  expect((await (await open({ offSince: '2025-07-01' })).search()).covered).toBeNull()
  const period = { from: null, to: '2025-12-31T12:00:00.000Z' }
  expect((await (await open({ keptSince: '2025-08-01' })).search('traces', { period })).covered.from).toMatch(
    /^2025-08-01T0[01]/,
  )
})

it('does not cover the days on which it was off', async () => {
  const { search } = await open({ offSince: '2025-12-08', alerts: [attempt({ at: '2025-12-31T11:30:00Z' })] })
  expect((await search()).silences).toEqual([
    { from: '2025-12-08T00:00:00.000Z', to: '2025-12-31T11:30:00.000Z' },
  ])
})

it.each([
  [
    'a day of a busy sensor',
    { offSince: '2025-12-08T05:00Z', onSince: '2025-12-09T06:00Z' },
    ['08T05 09T11'],
  ],
  ['not its night', { offSince: '2025-12-08T20:00Z', onSince: '2025-12-09T06:00Z' }, []],
  [
    'four days of a quiet one',
    { every: 86_400, offSince: '2025-12-08', onSince: '2025-12-12' },
    ['08T00 12T00'],
  ],
  ['not its weekend', { every: 86_400, offSince: '2025-12-08', onSince: '2025-12-11' }, []],
])('takes for a silence: %s', async (_, state, expected) => {
  const { silences } = await (await open(state)).search()
  expect(silences.map(({ from, to }) => `${from.slice(8, 13)} ${to.slice(8, 13)}`)).toEqual(expected)
})

it('does not cover the end of an outage that began before the period', async () => {
  const { search } = await open({ every: 86_400, offSince: '2025-11-20', onSince: '2025-12-03' })
  expect((await search()).covered.from).toBe('2025-12-03T00:00:00.000Z')
})

it('probes the newest two years of a long period as finely, and claims no others', async () => {
  const { tdp, search } = await open({
    keptSince: '2020-01-01',
    offSince: '2025-09-08',
    onSince: '2025-09-10',
  })
  const period = { from: '2021-12-01T00:00:00.000Z', to: '2025-12-31T12:00:00.000Z' }
  expect(await search('traces', { period })).toMatchObject({
    covered: { from: '2024-01-01T12:00:00.000Z', to: period.to },
    silences: [{ from: '2025-09-08T00:00:00.000Z', to: '2025-09-10T11:30:00.000Z' }],
  })
  expect(tdp.requests.length).toBeLessThan(1_500)
})

it('finds a text whose signs were encoded, and not one that only has its words', async () => {
  const alerts = ['/?q=%24%7Bjndi%3Aldap', '/?q=union+select', '/jndi-and-ldap'].map((url) =>
    attempt({ id: '', url }),
  )
  const { search } = await open({ alerts })
  expect((await search('traces', { patterns: ['${jndi:ldap', 'union select'] })).total).toBe(2)
})

it('loses no success or public service at an address that two hosts share, nor one that only a mark shows', async () => {
  const marked = attempt()
  marked.threat.characters = ['is_in_success']
  const { search } = await open({
    alerts: [attempt({ id: '', result: 'success' }), marked],
    services: [tdpService('10.0.1.11', { is_public: true })],
  })
  const hosts = ['shop', 'blog'].map((name) => ({ name, addresses: ['10.0.1.11'] }))
  expect((await search('compromise', { hosts })).total).toBe(2)
  expect((await search('exposure', { hosts })).total).toBe(1)
  expect((await search()).hits).toMatchObject([{ succeeded: true }])
})

it('says whether its alerts name any flaw', async () => {
  const { tdp, search } = await open()
  expect((await search()).namesNoFlaws).toBe(true)
  tdp.state.alerts.push(attempt({ id: 'CVE-2017-5638' }))
  expect(await search()).toMatchObject({ total: 0, namesNoFlaws: false })
})

it('sends no quote or wildcard that a user typed, and says what was not searched', async () => {
  const { tdp, search } = await open({
    alerts: [attempt({ id: '', url: '/plain/path' }), attempt({ id: '', url: '/aXb' })],
  })
  const unsafe = ["x' OR '1", '50%', 'a_b', 'a*', 'a?', 'a\\', '"a"', 'a\nb']
  const found = await search('traces', { patterns: [...unsafe, '/plain/path'] })
  expect(found).toMatchObject({ outcome: 'whole', total: 1 })
  expect(found.notRun.map(({ text }) => text)).toEqual(unsafe)
  for (const text of unsafe) expect(tdp.requests.filter(({ body }) => body.sql?.includes(text))).toEqual([])
  tdp.requests.length = 0
  expect(await search('traces', { ids: [], patterns: unsafe })).toMatchObject({ sought: [], covered: null })
  expect(tdp.requests).toEqual([])
})

it('finds a longer text around the signs that it cannot send, and holds the rows to all of it', async () => {
  const alerts = ['/file_upload.jsp?a=1', '/fileXupload.jsp?a=1', '/other'].map((url) =>
    attempt({ id: '', url }),
  )
  const { tdp, search } = await open({ alerts })
  const found = await search('traces', { patterns: ['/file_upload.jsp?a', "x' OR threat.level = 'attack"] })
  expect(found).toMatchObject({ notRun: [], hits: [{ request: 'GET /file_upload.jsp?a=1' }] })
  expect(tdp.requests.filter(({ body }) => /file_|\?|x'/.test(body.sql ?? ''))).toEqual([])
})

it('reads names and a notice’s indicators as a search of a file does', async () => {
  const other = (changes) => attempt({ id: '', ...changes })
  const inBody = other({ url: '/form/upload.jsp' })
  inBody.net.http.reqs_body = 'x=EvilGadget'
  const { search } = await open({
    alerts: [
      other({ name: 'Acme ShopFront 前台SQL注入攻击' }),
      other({ name: 'ShopFront 弱口令' }),
      other({ url: '/api/7/upload.jsp' }),
      other({ url: '/old/upload.jsp' }),
      other({ attacker: '198.51.100.9' }),
      inBody,
    ],
  })
  const indicators = [
    '请求路径为 /api/{id}/upload.jsp，来源 198.51.100[.]9',
    '请求体含有“EvilGadget”',
    '留意服务器上出现的各类异常进程',
  ]
  const found = await search('traces', { names: ['ShopFront SQL注入漏洞'], indicators })
  expect(found).toMatchObject({ outcome: 'whole', total: 4, notRun: [{ text: indicators[2] }] })
})

it('tells successes on the flaw or on the hosts, and never takes HTTP 200 for one', async () => {
  const { search } = await open({
    alerts: [
      attempt({ status: 200 }),
      attempt({ result: 'success', victim: '10.0.7.7' }),
      attempt({ result: 'success', id: '', at: AT + 1000 }),
      attempt({ result: 'success', id: '', victim: '10.0.8.8' }),
    ],
  })
  expect((await search('compromise')).hits.map(({ target }) => target)).toEqual(['10.0.7.7', '10.0.1.11'])
})

it('reads every page of its services, for exposure and for an inventory', async () => {
  const others = Array.from({ length: 250 }, (_, at) => tdpService(`10.5.0.${at}`, { is_public: true }))
  const services = [...others, tdpService('10.0.1.11', { is_public: true }), tdpService('10.0.1.12')]
  const { search, access } = await open({
    services,
    applications: [{ machine: '10.0.1.12', application: '泛微e-cology' }],
  })
  const found = await search('exposure')
  expect(found).toMatchObject({
    outcome: 'whole',
    reads: 'assets',
    hits: [{ host: 'shop-01', request: 'nginx 443' }],
  })
  expect(found.hosts).toHaveLength(2)
  expect((await listSoftware(access, {})).components.slice(250)).toMatchObject([
    { ip: '10.0.1.11', product: 'nginx', version: '1.22.1', banner: true, exposure: 'yes' },
    { ip: '10.0.1.12', exposure: 'unknown' },
    { product: '泛微e-cology', version: null },
  ])
})

it.each([
  [
    'an error inside a 200',
    [200, { response_code: 4001, verbose_msg: '无权限', data: { data: [], items: [] } }],
    '(4001): 无权限',
  ],
  ['a sign-in page', [200, '<html>登录</html>'], 'not of the expected shape'],
  ['no code', [200, { data: { data: [], items: [] } }], 'at response_code'],
  ['no list', [200, { response_code: 0, data: {} }], 'not of the expected shape'],
  [
    'rows of another shape',
    [200, { response_code: 0, data: { data: [{ id: 1 }], items: [{ id: 1 }] } }],
    'not of the expected shape',
  ],
  ['a gateway’s error', [502, 'Bad Gateway'], 'HTTP 502'],
])('fails on %s', async (_, reply, reason) => {
  const { tdp, search } = await open()
  tdp.intercept = () => reply
  for (const topic of ['traces', 'compromise', 'exposure'])
    expect(await search(topic)).toMatchObject({
      outcome: 'failed',
      hosts: [],
      reason: { en: expect.stringContaining(reason) },
    })
})

it.each([
  [
    'ends before its total',
    ({ page }) => ({ items: page.cur_page === 1 ? [tdpService('10.0.0.1')] : [], total_num: 9 }),
  ],
  ['repeats a page', () => ({ items: [tdpService('10.0.0.1')] })],
])('fails on a list that %s', async (_, dataFor) => {
  const { tdp, search } = await open()
  tdp.intercept = ({ body }) => [200, { response_code: 0, data: dataFor(body) }]
  expect(await search('exposure')).toMatchObject({
    outcome: 'failed',
    reason: { en: expect.stringContaining('broke off') },
  })
})

it('keeps what it had found when the device stops answering', async () => {
  const { tdp, search } = await open({ alerts: [attempt()] })
  tdp.intercept = ({ path }) => (path.includes('machine') ? new Promise(() => {}) : undefined)
  const found = await search('traces', {}, { seconds: 2 })
  expect(found).toMatchObject({
    outcome: 'partial',
    total: 1,
    hosts: [],
    reason: { en: 'the device did not finish within 2 s' },
  })
})

it('repeats no credential or signature, from an error or from a row', async () => {
  const { tdp, search, access } = await open()
  tdp.intercept = ({ url }) => void tdp.state.alerts.push(attempt({ url }))
  const shown = [await search()]
  tdp.intercept = ({ url, query }) => [
    200,
    { response_code: 1, verbose_msg: `${query.get('sign')} ${url} ${TDP_CREDENTIALS.secret}` },
  ]
  shown.push(await search(), await testDevice(access).catch((error) => [error.stack, error.phrase]))
  expect(shown[0].hits[0].request).toContain('api_key=[secret apiKey]')
  for (const secret of [
    ...Object.values(TDP_CREDENTIALS),
    ...tdp.requests.map(({ query }) => query.get('sign')),
  ])
    expect(JSON.stringify(shown)).not.toContain(secret)
})

it('follows no redirect', async () => {
  const [{ tdp, access }, elsewhere] = [await open(), await forTest(mockTdp())]
  tdp.intercept = ({ url }) => [307, '', { location: elsewhere.url + url }]
  await expect(testDevice(access)).rejects.toThrow('redirect (HTTP 307)')
  expect(elsewhere.requests).toEqual([])
})

it('tests the secret', async () => {
  const { access } = await open()
  await testDevice(access)
  await expect(
    testDevice({ ...access, credentials: { ...TDP_CREDENTIALS, secret: 'mistyped' } }),
  ).rejects.toThrow('签名错误')
})

describe.skipIf(lacksPrograms('openssl'))('a private certificate', () => {
  it('is trusted if it, or its authority, was given', async () => {
    const [authority, other] = [privateAuthority(), privateAuthority()]
    const test = async (tls, certificate) =>
      testDevice({ ...(await open({ tls })).access, certificate: certificate?.toString() })
    const [named, unnamed] = [authority.issue('IP:127.0.0.1'), authority.issue('DNS:tdp.test')]
    await test(named, readFileSync(authority.file))
    await test(unnamed, unnamed.cert)
    await expect(test(named, null)).rejects.toThrow('certificate is not trusted')
    await expect(test(named, readFileSync(other.file))).rejects.toThrow('certificate')
    await expect(test(named, unnamed.cert)).rejects.toThrow('certificate')
    await expect(test(unnamed, readFileSync(authority.file))).rejects.toThrow('altnames')
  })
})
