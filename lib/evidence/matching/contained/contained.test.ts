import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Claim } from '@/lib/evidence/model/claim'
import type { VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'
import { component, matcherOf, statusOf, TEST_ID } from '@/test/matching'
import { keysOf } from '../keys'
import { LIBRARIES } from './table'

const before = (name: string, fix: string, more: Partial<Claim> = {}): Claim => ({
  source: 'cna',
  record: TEST_ID,
  vendor: null,
  name,
  affected: [{ kind: 'between', from: null, to: { version: fix, inclusive: false } }],
  others: 'unaffected',
  ...more,
})
const LOG4J = before('Apache Log4j2', '2.15.0')
const OPENSSH = before('OpenSSH', '9.8')

test.each([
  [
    LOG4J,
    'Elasticsearch; Elastic Search; Apache Solr; VMware vCenter Server; 致远OA; Struts2',
    'nginx; Kafka Exporter; CentOS',
  ],
  [before('org.apache.logging.log4j:log4j-core', '2.15.0', { ecosystem: 'maven' }), 'Logstash', 'Redis'],
  [
    before('Linux', '6.1.9', { vendor: 'Linux' }),
    'CentOS7; 银河麒麟高级服务器操作系统; 统信UOS; openEuler; Red Hat',
    'Windows Server 2019; Apache Kylin; Red Hat OpenShift',
  ],
  [before('glibc', '2.39'), 'Debian GNU/Linux; Anolis OS', 'Alpine Linux'],
  [
    before('Chrome', '120.0.1.2', { vendor: 'Google' }),
    'Microsoft Edge; 360安全浏览器',
    'Edge Gateway; Firefox',
  ],
  [before('Java SE', '17.0.9', { vendor: 'Oracle' }), 'Tomcat; 东方通TongWeb', 'IIS'],
  [before('Fastjson', '1.2.83'), '若依; JeecgBoot', 'Jira'],
  [before('Java Mail Helper', '2.0'), '', 'Tomcat'],
  [before('Apache Tomcat Connectors', '1.2.49'), '', 'Confluence'],
  [before('openssl', '0.10.55', { ecosystem: 'cargo' }), '', 'Ubuntu'],
])('products that hold the library are unknown, and others unrelated (%#)', (claim, holders, others) => {
  const matcher = matcherOf([claim])
  const statuses = (names: string) =>
    names
      .split('; ')
      .filter(Boolean)
      .map((name) => [name, statusOf(matcher, name, '99.1.1')])
  expect(statuses(holders).filter(([, status]) => status !== 'unknown')).toEqual([])
  expect(statuses(others).filter(([, status]) => status !== null)).toEqual([])
})

test('the reason names the product and the library', () => {
  expect(matcherOf([LOG4J]).match(component('Elasticsearch', '7.10.0'))?.reason).toEqual({
    en: expect.stringMatching(/^Elasticsearch may carry its own copy of Log4j/),
    zh: expect.stringMatching(/^Elasticsearch可能自带一份Log4j/),
  })
})

test('a typed product, a flaw’s name and a record’s prose each name the library', () => {
  const record = (description: string) =>
    ({
      id: TEST_ID,
      state: 'PUBLISHED',
      description,
      products: [],
      aliases: [],
    }) as unknown as VulnerabilityRecord
  const centos = (...subject: Parameters<typeof matcherOf>) =>
    statusOf(matcherOf(...subject), 'CentOS', '7.9')
  expect(centos([], { product: 'Linux内核', versions: '5.14 <= Linux内核 < 6.6' })).toBe('unknown')
  expect(centos([], { name: 'Linux Kernel nf_tables本地权限提升漏洞' })).toBe('unknown')
  expect(centos([], {}, record('The agent in OpenSSH before 9.3p2 loads untrusted code.'))).toBe('unknown')
  expect(centos([], {}, record('Widget before 2.0 on Linux loads untrusted code.'))).toBe(null)
})

test('a library that the table lacks is known by its package, its name or its description', () => {
  const libraries = (claim: Claim, description = '') =>
    matcherOf([claim], {}, {
      id: TEST_ID,
      description,
      aliases: [],
    } as unknown as VulnerabilityRecord).libraries.map(({ layer }) => layer)
  expect(libraries(before('widget', '2.0', { ecosystem: 'pypi' }))).toEqual(['application'])
  expect(libraries(before('libwidget', '2.0'))).toEqual(['system'])
  expect(libraries(before('widget', '2.0'), 'Widget.js is a small YAML parser.')).toEqual(['application'])
  expect(libraries(before('widget', '2.0'), 'Widget is a shop. Its media library leaks files.')).toEqual([])
  expect(libraries(before('org.jenkins-ci.main:jenkins-core', '2.0', { ecosystem: 'maven' }))).toEqual([])
})

test('ranges that are given for the product itself decide it', () => {
  const matcher = matcherOf([LOG4J], { product: 'Elasticsearch', versions: '< 7.16.1' })
  expect(['7.10.0', '7.17.0'].map((version) => statusOf(matcher, 'Elasticsearch', version))).toEqual([
    'affected',
    'not_affected',
  ])
})

test('a distribution is unknown for a library that its advisory lists, unless it rules its release out', () => {
  const debian = { source: 'osv', ecosystem: 'deb', distribution: { name: 'debian', release: '12' } } as const
  const matcher = matcherOf([before('libwidget', '1.2-3', debian)])
  expect(['Debian', 'CentOS'].map((name) => statusOf(matcher, name, '12'))).toEqual(['unknown', null])

  const within = {
    within: 'Red Hat Enterprise Linux 8',
    distribution: { name: 'redhat', release: '8' },
    affected: [],
  }
  const xz = matcherOf([before('xz', '5.6.2'), before('xz', '', within)])
  expect(['8.9', '9.4'].map((version) => statusOf(xz, 'RHEL', version))).toEqual([null, 'unknown'])
})

const together = (claim: Claim, components, isInSbom = false) =>
  matcherOf([claim])
    .matchAll(components, () => isInSbom)
    .map(({ host, product, status }) => `${host} ${product} ${status}`)

test('a listed library answers for its own host’s system, and for no other host', () => {
  expect(
    together(OPENSSH, [
      component('Ubuntu', '22.04', { host: 'a' }),
      component('OpenSSH', '9.9p1', { host: 'a' }),
      component('Ubuntu', '22.04', { host: 'b' }),
    ]),
  ).toEqual(['a OpenSSH not_affected', 'b Ubuntu unknown'])
})

test('a listed library does not answer for a product’s own copy, unless an SBOM lists every copy', () => {
  const listed = [component('Elasticsearch', '7.10.0'), component('log4j-core', '2.17.1')]
  expect(together(LOG4J, listed)).toEqual(['web-01 Elasticsearch unknown', 'web-01 log4j-core not_affected'])
  expect(matcherOf([LOG4J]).matchAll(listed)[0]?.reason.en).toMatch(/may be another copy/)
  expect(together(LOG4J, listed, true)).toEqual(['web-01 log4j-core not_affected'])
  // No SBOM tool sees the OpenSSL that is linked into Node.js.
  expect(
    together(
      before('OpenSSL', '3.0.7'),
      [component('Node.js', '18.1.0'), component('OpenSSL', '3.0.9')],
      true,
    ),
  ).toContain('web-01 Node.js unknown')
})

test('a client library or a distribution’s small package is not the product', () => {
  const matcher = matcherOf([LOG4J, OPENSSH])
  for (const purl of ['pkg:pypi/elasticsearch@7.10.0', 'pkg:deb/ubuntu/ubuntu-keyring@2021.03.26'])
    expect(statusOf(matcher, 'x', null, { purl })).toBe(null)
  expect(statusOf(matcher, 'x', null, { purl: 'pkg:deb/debian/elasticsearch@7.10.0' })).toBe('unknown')
})

test('every product of the table is found for its library, by its stored keys', () => {
  for (const { name, bundledBy, usedBy } of LIBRARIES) {
    const matcher = matcherOf([before(name, '1.0.1')])
    const lost = [...bundledBy, ...usedBy].filter((product) => {
      const listed = component(product, null)
      return (
        matcher.match(listed)?.status !== 'unknown' ||
        !keysOf(listed).some((key) => matcher.keys.includes(key))
      )
    })
    expect([name, lost]).toEqual([name, []])
  }
})

test('reading components together clears none that was not cleared alone, and loses no host', () => {
  const listed = fc
    .tuple(
      fc.constantFrom('CentOS', 'vCenter', 'OpenSSH', 'openssh-server', 'log4j', 'Solr', 'Redis'),
      fc.constantFrom('2.14.1', '9.9.1', null),
      fc.constantFrom('a', 'b', 'c'),
    )
    .map(([product, version, host]) => component(product, version, { host }))
  const matcher = matcherOf([LOG4J, OPENSSH])
  fc.assert(
    fc.property(fc.array(listed), fc.boolean(), (components, isInSbom) => {
      const matches = matcher.matchAll(components, () => isInSbom)
      for (const match of matches) expect(match.status).toBe(matcher.match(match)?.status)
      const hosts = (items) => new Set(items.map(({ host }) => host))
      expect(hosts(matches)).toEqual(hosts(components.filter(matcher.match)))
    }),
    { seed: 5, numRuns: 200 },
  )
})

test.each([
  ['SpringBoot-Blog', 'wander-chu', null],
  ['SpringBoot在线考试系统', null, null],
  ['Spring Boot Admin', 'codecentric', null],
  ['sudo-rs', null, null],
  ['shiro-action', 'someone', null],
  ['Kernel', 'OpenBSD', null],
  ['Spring Boot Actuator', 'Spring', 'Spring Boot'],
  ['jetty.project', 'jetty', 'Jetty'],
  ['systemd-resolved', null, 'systemd'],
  ['Linux内核内存管理系统', null, 'Linux kernel'],
  ['containerd', 'containerd', 'containerd'],
])('a flaw in %s is in a library only if that is the library or a part of it', (name, vendor, library) => {
  expect(matcherOf([before(name, '2.0', { vendor })]).libraries[0]?.name ?? null).toBe(library)
})

test.each([
  ['A flaw in JSON-Java versions up to 3 uses memory.', []],
  ['springboot-manager v1.6 leaks files.', []],
  ['A flaw in log4j-core before 2.3 runs code.', ['Log4j']],
  ['libwidget before 2.0 overflows.', ['libwidget']],
  ['An issue was discovered in libwidget 2.0.', ['libwidget']],
  ['An issue in the library page of Widget 2.0.', []],
])('the library in the prose: %s', (description, names) => {
  const record = { id: TEST_ID, state: 'PUBLISHED', description, products: [], aliases: [] }
  const { libraries } = matcherOf([], {}, record as unknown as VulnerabilityRecord)
  expect(libraries.map(({ name }) => name)).toEqual(names)
})

test('a product is found by its image or its main artifact', () => {
  for (const purl of [
    'pkg:maven/org.apache.solr/solr-core@8.1.0',
    'pkg:maven/org.apache.kafka/kafka_2.13@2.8.0',
    'pkg:docker/confluentinc/cp-kafka@6.0.0',
    'pkg:bitnami/elasticsearch@7.10.0',
  ])
    expect([purl, statusOf(matcherOf([LOG4J]), 'x', null, { purl })]).toEqual([purl, 'unknown'])
})

test('a library that Red Hat ships is in its rebuilds', () => {
  const within = { within: 'Red Hat Enterprise Linux 8', distribution: { name: 'redhat', release: '8' } }
  const matcher = matcherOf([before('libwidget', '1.2-3', within)])
  expect(['CentOS', 'Anolis OS', 'Debian'].map((name) => statusOf(matcher, name, '8'))).toEqual([
    'unknown',
    'unknown',
    null,
  ])
})
