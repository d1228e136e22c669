import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { accessTo, searchRequest } from '@/test/devices'
import { startOpenSearch } from '@/test/opensearch-server'
import { lacksPrograms } from '@/test/programs'
import { opensearch } from './opensearch'
import { listSoftware, searchDevice, testDevice } from './operations'

const KEYWORD = { type: 'keyword' }
const ECS = {
  '@timestamp': { type: 'date' },
  'url.original': { type: 'keyword', ignore_above: 1024 },
  'source.ip': { type: 'ip' },
  'host.name': KEYWORD,
  'http.response.status_code': { type: 'long' },
}
const DEFAULTS = Object.fromEntries(opensearch.options.map(({ key, initial }) => [key, initial]))
const december = (day: number, seconds = 0) => new Date(Date.UTC(2025, 11, day, 6, 0, seconds)).toISOString()
const range = (length: number) => Array.from({ length }, (_, at) => at)

function line(original: string, { at = december(10), name = 'shop-01', ip = '203.0.113.7' } = {}) {
  return {
    '@timestamp': at,
    url: { original },
    source: { ip },
    host: { name },
    http: { response: { status_code: 200 } },
  }
}

/** The second host's logs begin on the 20th. */
const EVERYDAY = range(31).flatMap((day) =>
  ['shop-01', ...(day >= 19 ? ['shop-02'] : [])].map((name) => line('/', { at: december(day + 1), name })),
)
const ODD = [
  line(`/?q=\${jndi:ldap://x.test/a}`),
  line('/?q=%24%7BJNDI%3Aldap%3A%2F%2Fx.test%7D', { name: 'shop-02.other' }),
  line(`/?pad=${'a'.repeat(2000)}&q=\${jndi:ldap://long}`),
  line('/docs/jndi-and-ldap'),
  line(`/?q=\${jndi:ldap://old}`, { at: '2025-11-30T23:59:59Z' }),
  line('/a*b?"c"\\d'),
  line('/aXb-c-d'),
  line(`/${encodeURIComponent('漏洞')}`),
  line('/static/../../etc'),
  line('/%73ecret-door?q=union+select'),
  line('/caller', { ip: '198.51.100.9' }),
]

describe.skipIf(lacksPrograms('opensearch', 'java'))('a real OpenSearch', () => {
  let server: Awaited<ReturnType<typeof startOpenSearch>>
  const access = (index: string, options = {}) =>
    accessTo('opensearch', server, {}, { options: { ...DEFAULTS, index, ...options } })
  const search = (index: string, patterns: string[], patience = {}) =>
    searchDevice(access(index), 'traces', searchRequest({ patterns }), patience)

  beforeAll(async () => {
    server = await startOpenSearch()
    await server.fill('typed', ECS, [...EVERYDAY, ...ODD])
    await server.fill('dynamic', {}, [...EVERYDAY, ...ODD])
    const scan = range(12_345).map((at) => line(`/exploit/${at}`, { at: december(5, at % 7) }))
    await server.fill('many', ECS, [...EVERYDAY, ...scan], { number_of_shards: 3 })
  }, 600_000)
  afterAll(() => server?.stop())

  describe.each(['typed', 'dynamic'])('with %s fields', (index) => {
    it('finds raw, encoded and over-long requests, and covers the hosts whose logs span the period', async () => {
      await testDevice(access(index))
      const found = await search(index, ['${jndi:ldap'])
      expect(found).toMatchObject({
        outcome: 'whole',
        reason: null,
        reads: 'requests',
        total: 3,
        covered: { from: found.asked.from, to: december(31) },
        hosts: [{ name: 'shop-01' }],
      })
      expect(found.hits.map(({ host }) => host).sort()).toEqual([null, 'shop-01', 'shop-01'])
      expect(found.hits[0]).toMatchObject({
        at: december(10),
        source: '203.0.113.7',
        status: 200,
        succeeded: false,
      })
    })

    it.each([
      ['a*b?"c"\\d', 1],
      ['*', 1],
      ['url.original:* OR x', 0],
      ['漏洞', 1],
      ['../../', 1],
      ['/secret-door', 1],
      ['union select', 1],
      ['198.51.100.9', 1],
      ['198.51.100.99', 0],
    ])('takes %s literally', async (pattern, total) => {
      expect(await search(index, [pattern])).toMatchObject({ outcome: 'whole', total })
    })
  })

  it('does not cover days whose records are gone', async () => {
    const kept = EVERYDAY.filter((each) => !/-12-1\d/.test(each['@timestamp']))
    await server.fill('holed', ECS, kept)
    expect(await search('holed', ['/exploit/'])).toMatchObject({
      silences: [{ from: december(9), to: december(20) }],
      hosts: [{ name: 'shop-01' }],
    })
  })

  it.each([
    ['weeks', 24, [8, 22], ['shop-01']],
    ['first-days', 24, [-2, 6], ['shop-01']],
    ['busy-day', 1, [8, 8], ['shop-01']],
    ['weekend', 24, [8, 9], ['shop-01', 'shop-02']],
    ['days-before', 24, [-4, 0], ['shop-01', 'shop-02']],
  ])(
    'covers a host that alone was silent only if that was no outage: %s',
    async (index, every, [off, until], names) => {
      const lines = range((37 * 24) / every).flatMap((step) => {
        const day = Math.floor((step * every) / 24) - 5
        const at = december(-5, step * every * 3600)
        return ['shop-01', ...(day < off || day > until ? ['shop-02'] : [])].map((name) =>
          line('/', { at, name }),
        )
      })
      await server.fill(index, {}, lines)
      const { outcome, hosts } = await search(index, ['/exploit/'])
      expect([outcome, hosts.map(({ name }) => name)]).toEqual(['whole', names])
    },
  )

  it('says whether an index of alerts names any flaw', async () => {
    const alerts = (index: string) =>
      searchDevice(access(index, { reads: 'alerts' }), 'traces', searchRequest())
    await server.fill('plain', {}, [{ ...line('/'), rule: { name: 'SQL injection attempt' } }])
    await server.fill('named', {}, [{ ...line('/'), rule: { name: 'Struts CVE-2017-5638' } }])
    expect(await alerts('plain')).toMatchObject({ outcome: 'whole', namesNoFlaws: true })
    expect(await alerts('named')).toMatchObject({ total: 0, namesNoFlaws: false })
  })

  it('reads more than 10,000 hits, and leaves no scroll open', async () => {
    const found = await search('many', ['/exploit/'])
    expect(found).toMatchObject({
      outcome: 'whole',
      total: 12_345,
      tally: [{ day: '2025-12-05', count: 12_345 }],
    })
    const { nodes } = await server.call('GET', '/_nodes/stats/indices/search')
    expect(Object.values(nodes)).toMatchObject([{ indices: { search: { scroll_current: 0 } } }])
  })

  it.each(['absent', 'absent-*', 'typed,absent', 'typed,absent-*'])(
    'fails on the missing index in %s',
    async (index) => {
      expect(await search(index, ['/exploit/'])).toMatchObject({
        outcome: 'failed',
        covered: null,
        reason: { en: expect.stringContaining('no such index') },
      })
      await expect(testDevice(access(index))).rejects.toThrow('no such index')
    },
  )

  it.each([{ time: 'when' }, { time: 'host.name' }, { request: 'uri' }, { reads: 'alerts' }])(
    'fails on a field that is not there: %j',
    async (options) => {
      await expect(testDevice(access('typed', options))).rejects.toThrow('has no field')
    },
  )

  /** An alias whose filter runs `source` for each document. */
  const behindScript = (alias: string, index: string, source: string) =>
    server.call('PUT', `/${index}/_alias/${alias}`, { filter: { script: { script: { source } } } })

  it('is not whole when the server’s time runs out', async () => {
    await server.fill(
      'one-shard',
      ECS,
      range(10_000).map((at) => line(`/exploit/${at}`)),
    )
    await behindScript(
      'slow',
      'one-shard',
      'long end = System.nanoTime() + 1500000; while (System.nanoTime() < end) { end += 0 } return true',
    )
    const found = await search('slow', ['/exploit/'], { seconds: 12 })
    expect(found).toMatchObject({ covered: null, reason: { en: 'the search timed out on the server' } })
    expect(found.outcome).not.toBe('whole')
  })

  it('is not whole when a shard fails', async () => {
    await behindScript('broken', 'many', "doc['absent'].value == 1")
    const found = await search('typed,broken', ['/exploit/', '/caller'])
    expect(found).toMatchObject({
      outcome: 'partial',
      total: 1,
      reason: { en: expect.stringContaining('3 of 4 shards') },
    })
  })

  it('reads Wazuh’s alerts without its vulnerability reports, and its packages with their findings', async () => {
    const agent = { id: '001', name: 'shop-01', ip: '10.0.1.11' }
    const alert = (day: number, rule: object, data = {}) => ({
      timestamp: december(day).replace('Z', '+0000'),
      agent,
      rule,
      data,
    })
    const fields = [
      'agent.name',
      'agent.ip',
      'rule.description',
      'rule.groups',
      'data.url',
      'data.srcip',
      'data.id',
    ]
    await server.fill(
      'wazuh-alerts-4.x-2025.12',
      { timestamp: { type: 'date' }, ...Object.fromEntries(fields.map((name) => [name, KEYWORD])) },
      [
        ...range(31).map((day) =>
          alert(day + 1, { description: 'Web server 400 error code.' }, { url: '/x', id: '404' }),
        ),
        alert(3, { description: 'CVE-2099-1234 affects shop', groups: ['vulnerability-detector'] }),
        alert(
          4,
          { id: '31106', description: 'A web attack returned code 200 (success).' },
          { url: '/exploit/1', id: '200', srcip: '203.0.113.7' },
        ),
        alert(5, { description: 'Suricata: Alert' }, { alert: { metadata: { cve: ['CVE_2099_1234'] } } }),
      ],
    )
    const wazuh = accessTo('wazuh', server)
    const found = await searchDevice(wazuh, 'traces', searchRequest({ patterns: ['/exploit/'] }))
    expect(found).toMatchObject({ outcome: 'whole', reads: 'alerts', total: 2, hosts: [{ name: 'shop-01' }] })
    expect(found.hits[0]).toMatchObject({ host: 'shop-01', status: 200, succeeded: false })

    await expect(listSoftware(wazuh, {})).rejects.toThrow('no such index')
    const openssl = { name: 'openssl', version: '3.0.11-1', type: 'deb' }
    await server.fill('wazuh-states-vulnerabilities-a', {}, [
      { agent: { name: 'shop-01' }, package: openssl, vulnerability: { id: 'CVE-2099-1234' } },
    ])
    await server.fill('wazuh-states-inventory-ports-a', {}, [
      { agent: { name: 'shop-01' }, source: { port: 22 } },
    ])
    await server.fill('wazuh-states-inventory-packages-a', {}, [
      { agent: { name: 'shop-01', host: { ip: '10.0.1.11' } }, package: openssl },
      { wazuh: { agent: { name: 'shop-02' } }, package: { name: '7-Zip', version: '19.00', type: 'win' } },
    ])
    expect((await listSoftware(wazuh, {})).components).toMatchObject([
      { host: 'shop-01', ip: '10.0.1.11', purl: 'pkg:deb/openssl@3.0.11-1', findings: ['CVE-2099-1234'] },
      { host: 'shop-02', product: '7-Zip', purl: null },
    ])
  })
})
