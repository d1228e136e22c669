import { describe, expect, test } from 'vitest'
import { claimsOfCve } from '@/lib/evidence/intel/claims/cve'
import { claimsOfListed } from '@/lib/evidence/intel/claims/listed'
import { claimsOfOsv } from '@/lib/evidence/intel/claims/osv'
import { readCveRecord } from '@/lib/evidence/intel/cve/read-record'
import { rangeDisagreements } from '@/lib/evidence/intel/disagreements'
import { productsOfClaims } from '@/lib/evidence/intel/merge'
import { claimsOfNvd } from '@/lib/evidence/intel/sources/nvd'
import type { Claim } from '@/lib/evidence/model/claim'
import { component, cveRecord, matcherOf, statusOf, TEST_ID } from '@/test/matching'

const below = (version: string, lessThan: string, more: object = {}): object => ({
  version,
  lessThan,
  status: 'affected',
  ...more,
})
const only = (version: string, status = 'affected'): object => ({ version, status })
const fixedAt = (...versions: string[]): object => ({
  changes: versions.map((at) => ({ at, status: 'unaffected' })),
})
const cve = (versions: object[], more: object = {}): Claim[] =>
  claimsOfCve(cveRecord({ affected: [{ vendor: 'Acme', product: 'Widget', versions, ...more }] }))
const osv = (ecosystem: string, name: string, events: object[], more: object = {}): Claim[] =>
  claimsOfOsv({
    id: 'OSV-2099-1',
    affected: [{ package: { ecosystem, name }, ranges: [{ type: 'ECOSYSTEM', events }], ...more }],
  })
const nvd = (...cpeMatch: object[]): Claim[] =>
  claimsOfNvd({ id: TEST_ID, configurations: [{ nodes: [{ cpeMatch }] }] })
const cpe = (rest: string, more: object = {}): object => ({
  vulnerable: true,
  criteria: `cpe:2.3:a:${rest}`,
  ...more,
})
const SAFE = { defaultStatus: 'unaffected' }
const SIGNS = { affected: '+', not_affected: '-', unknown: '?' }

/** Each version follows the sign of what it must be. */
test.each<[string, Claim[], string]>([
  [
    'fixes and no default',
    cve([only('>= 1.2.0, < 1.4.2'), only('>= 3.0.0, < 3.1.1')]),
    '+1.3 -1.4.2 ?2.0.0 -4.0.0 ?1.1.0 ?1.4',
  ],
  ['no fix and no default', cve([only('<= 2.3.5')]), '+2.3.5 ?2.3.6'],
  [
    'an entry that cannot be read',
    cve([only('the spring release'), below('2.0', '2.1')], SAFE),
    '+2.0.1 ?1.0 ?3.0',
  ],
  ['an entry that says nothing', cve([only('n/a')], SAFE), '?1.0'],
  ['commits alone', cve([below('1da177e4c3f4', 'a3e77da9f843', { versionType: 'git' })], SAFE), '?1.0'],
  ['a branch named as one version', cve([only('8.1')], SAFE), '+8.1 ?8.1.4 -8.2.0'],
  [
    'an "affected" default beside fixes',
    cve([below('8.1.*', '8.1.29')], { defaultStatus: 'affected' }),
    '+7.4.1 -8.1.29 ?9.0.0',
  ],
  [
    'hotfixes on several releases',
    cve([below('10.2.0', '10.2.12-h2', fixedAt('10.2.12-h2', '10.2.9-h16'))], SAFE),
    '+10.2.9 +10.2.9-h1 -10.2.9-h16 ?10.2.11 ?10.2.12-h1 -10.2.13',
  ],
  [
    'builds as bounds',
    cve([below('13.1', '49.15', { versionType: 'patch' })], SAFE),
    '+13.1-48.47 -13.1-49.15 ?13.1 ?13.1.48.47 -14.1-4.42',
  ],
  ['updates', cve([below('7.0', '7.0 U3r')], SAFE), '+7.0U3a +7.0u2 -7.0U3r ?7.0.3 ?7.0'],
  [
    'marketing names',
    cve([below('10.0.19045.0', '10.0.19045.4651')], SAFE),
    '+10.0.19045.1 -10.0.19045.5000 ?22H2 ?2019 ?19045.1 ?10.0.19045',
  ],
  [
    'fixes on two branches',
    cve([below('unspecified', '128.3.1'), below('unspecified', '115.16.1')]),
    '+115.15.0 -115.16.1 +128.3.0 -128.3.1',
  ],
  [
    '"up to" written as one version',
    cve([{ ...only('9.1R18'), lessThanOrEqual: '9.1R18' }], SAFE),
    '+9.1R18 ?9.1R14 ?9.1R18.3 -22.1R1',
  ],
  [
    'a start given as unaffected',
    cve([below('8.4.0', '8.4.0'), below('7.69.0', '7.69.0', { status: 'unaffected' })]),
    '+8.3.0 -7.68.0 -8.4.0',
  ],
  [
    'converted halves',
    cve([below('next of 1.3.0', 'unspecified'), below('unspecified', '7.4.17')]),
    '+7.0.0 -7.4.17',
  ],
  [
    'prose',
    cve([only('Widget 2.4 2.4.49'), only('Fixed in Widget 3.0.2 (Affected 3.0.0,3.0.1)')]),
    '+2.4.49 +3.0.1 ?2.4.50',
  ],
  [
    'prose that was not understood, beside a range from NVD',
    [...cve([only('old ones')]), ...nvd(cpe('acme:widget:*', { versionEndExcluding: '2.0.1' }))],
    '+2.0.0 ?2.0.1',
  ],
  [
    "NVD's update part",
    nvd(
      cpe('acme:widget:*', { versionEndExcluding: '9.3' }),
      cpe('acme:widget:9.3:-'),
      cpe('acme:widget:9.3:p1'),
    ),
    '+8.9p1 +9.3p1 -9.3p2',
  ],
  ['a 2.2 URI', nvd({ vulnerable: true, criteria: 'cpe:/a:acme:widget:2.0:beta9' }), '+2.0-beta9 ?2.1'],
  [
    'unsorted events',
    osv('npm', 'widget', [
      { fixed: '2.1.0' },
      { introduced: '2.0.0' },
      { last_affected: '1.1.0' },
      { introduced: '0' },
    ]),
    '+1.1.0 -1.2.0 +2.0.5 -2.1.0',
  ],
  [
    'a limit and a list',
    osv('PyPI', 'widget', [{ introduced: '1.0' }, { limit: '2.0' }], { versions: ['0.5.1', '1.5'] }),
    '+1.9 -2.0 +0.5.1 -0.6',
  ],
  [
    "CNVD's lines",
    claimsOfListed('cnvd', 'CNVD-2099-00001', ['Acme Widget  >=2.5，<=2.5.10', 'Acme Widget 1.0']),
    '+2.5.3 +1.0 ?2.6',
  ],
])('%s', (_, claims, cases) => {
  const results = cases
    .split(' ')
    .map((each) => SIGNS[statusOf(matcherOf(claims), 'Widget', each.slice(1)) ?? 'unknown'] + each.slice(1))
  expect(results.join(' ')).toBe(cases)
  expect(statusOf(matcherOf(claims), 'Widget', null)).toBe('unknown')
})

describe('packages', () => {
  const matcher = matcherOf([
    ...cve([only('>= 2.0, < 2.15.0')], SAFE),
    ...osv('Maven', 'org.acme:widget-core', [{ introduced: '0' }, { fixed: '2.15.0' }]),
  ])
  const withPurl = (purl: string): string | null => statusOf(matcher, null, null, { purl })

  test('one with no version is unknown, with a question', () => {
    const match = matcher.match(component('widget-core', null, { purl: 'pkg:maven/org.acme/widget-core' }))
    expect(match).toMatchObject({
      status: 'unknown',
      reason: { en: expect.stringContaining('Which version is installed?') },
    })
  })

  test('a sibling is unrelated, and a bundle or a namesake elsewhere is in doubt', () => {
    expect(withPurl('pkg:maven/org.acme/widget-core@2.14')).toBe('affected')
    expect(withPurl('pkg:maven/org.acme/widget-api@2.14.1')).toBeNull()
    expect(statusOf(matcher, 'widget-api', '2.14.1')).toBeNull()
    expect(withPurl('pkg:maven/org.acme/widget-all@2.14.1')).toBe('unknown')
    expect(withPurl('pkg:pypi/widget@2.14.1')).toBe('unknown')
    expect(statusOf(matcher, 'Widget', '1.2.17')).toBe('unknown')
  })

  test('a CPE identifies a product and gives its version', () => {
    expect(statusOf(matcher, null, null, { cpe: 'cpe:/a:acme:widget:2.3.1' })).toBe('affected')
    expect(statusOf(matcher, null, null, { cpe: 'cpe:/a:contoso:widget:2.3.1' })).toBe('unknown')
  })

  test("a Go package is found in its module, and Go's own in stdlib", () => {
    const inGo = (packageName: string, purl: string): string | null =>
      statusOf(
        matcherOf(
          cve([below('0', '1.2.0')], {
            product: packageName,
            packageName,
            collectionURL: 'https://pkg.go.dev',
          }),
        ),
        null,
        null,
        { purl },
      )
    expect(inGo('golang.org/x/net/http2', 'pkg:golang/golang.org/x/net@v1.1.0')).toBe('affected')
    expect(inGo('net/netip', 'pkg:golang/stdlib@1.1.0')).toBe('affected')
  })
})

describe('distributions', () => {
  const upstream = {
    packageName: 'OpenSSH',
    versions: [{ ...only('8.5p1'), lessThanOrEqual: '9.7p1' }],
    ...SAFE,
  }
  const redHat = (release: string, more: object): object => ({
    vendor: 'Red Hat',
    product: `Red Hat Enterprise Linux ${release}`,
    packageName: 'openssh',
    ...more,
  })
  const fixedIn = (version: string): object => ({
    defaultStatus: 'affected',
    versions: [below(version, '*', { status: 'unaffected' })],
  })
  const affected = [
    upstream,
    redHat('9', fixedIn('0:8.7p1-38.el9_4.1')),
    redHat('9.2 Extended Update Support', fixedIn('0:8.7p1-30.el9_2.4')),
    redHat('7', SAFE),
  ]
  const matcher = matcherOf([
    ...claimsOfCve(cveRecord({ affected })),
    ...osv('Debian:12', 'openssh', [{ introduced: '0' }, { fixed: '1:9.2p1-2+deb12u3' }]),
  ])

  test.each<[string, string | null, string]>([
    ['8.7p1-34.el9', null, 'affected'],
    ['8.7p1-30.el9_2.4', null, 'not_affected'],
    ['8.7p1-43.el9', 'pkg:rpm/rocky/openssh-server?distro=rocky-9.5', 'not_affected'],
    ['7.4p1-21.el7', null, 'not_affected'],
    ['9.3p1-1.el7', null, 'unknown'],
    ['9.3p1-1.el9', null, 'unknown'],
    ['1:9.2p1-2+deb12u2', 'pkg:deb/debian/openssh-client?distro=debian-12', 'affected'],
    ['1:9.2p1-2+deb12u3', 'pkg:deb/debian/openssh-client?distro=bookworm', 'not_affected'],
    ['1:8.9p1-3ubuntu0.10', 'pkg:deb/ubuntu/openssh-server?distro=ubuntu-22.04', 'unknown'],
    ['8.9p1 Ubuntu 3ubuntu0.10', null, 'unknown'],
    ['9.7', null, 'unknown'],
  ])('%s (%s) is %s', (version, purl, status) => {
    expect(statusOf(matcher, 'openssh', version, { purl })).toBe(status)
  })

  test('a banner in range is in doubt, and so is the system that ships the package', () => {
    expect(statusOf(matcher, 'OpenSSH', '8.7', { banner: true })).toBe('unknown')
    expect(statusOf(matcher, 'OpenSSH', '9.9', { banner: true })).toBe('not_affected')
    expect(statusOf(matcher, 'RHEL 9', '9.3')).toBe('unknown')
  })
})

test('a version that a spreadsheet mangled decides only when every reading agrees', () => {
  const matcher = matcherOf(cve([below('2.5', '3.0')], SAFE))
  const read = (...readings: string[]): string | null =>
    statusOf(matcher, 'Widget', readings[0] ?? '2.6', { doubt: { cause: 'number', readings } })
  expect([read('2.1', '2.10'), read('2.6', '2.60'), read('3.1', '3.10'), read()]).toEqual([
    'unknown',
    'affected',
    'not_affected',
    'unknown',
  ])
})

test('when sources disagree the safe side wins, and both are shown', () => {
  const claims = [
    ...cve([below('7.0.0', '7.0.16')]),
    ...nvd(cpe('acme:widget:*', { versionEndExcluding: '7.0.15' })),
  ]
  const match = matcherOf(claims).match(component('Widget', '7.0.15'))
  expect(match?.status).toBe('affected')
  expect(match?.reason.en).toMatch(
    /CVE record CVE-2099-0001.*before 7\.0\.16.*NVD record.*before 7\.0\.15.*disagree/,
  )
  expect(rangeDisagreements(claims)).toHaveLength(1)
  expect(productsOfClaims(claims)).toMatchObject([{ name: 'Widget', fixedIn: ['7.0.16'] }])
})

test('what a product runs on is no claim', () => {
  const claims = nvd(cpe('acme:widget:1.0'), cpe('microsoft:windows:-', { vulnerable: false }))
  expect(statusOf(matcherOf(claims), 'Windows', '10')).toBeNull()
})

test("a scanner's finding counts as affected", () => {
  const matcher = matcherOf(cve([below('0', '2.0')]))
  expect(statusOf(matcher, null, null, { findings: [TEST_ID] })).toBe('affected')
  expect(statusOf(matcher, 'Widget', '3.0', { findings: [TEST_ID] })).toBe('affected')
  expect(statusOf(matcher, null, null, { findings: ['CVE-2099-0002'] })).toBeNull()
})

test('a record that names no product says so, and what it mentions is unknown', () => {
  const value =
    'The key agent in OpenSSH before 9.3p2, as used with Apache HTTP Server, follows an untrusted search path.'
  const json = cveRecord({
    descriptions: [{ lang: 'en', value }],
    affected: [{ vendor: 'n/a', product: 'n/a', versions: [only('n/a')] }],
  })
  const matcher = matcherOf(claimsOfCve(json), {}, readCveRecord(json, 'import'))
  expect(matcher.caveat?.en).toContain('names no product')
  const statuses = ['OpenSSH', 'httpd', 'path', 'nginx'].map((name) => statusOf(matcher, name, '8.9p1'))
  expect(statuses).toEqual(['unknown', 'unknown', null, null])
})

test('no finding rests on a rejected or withdrawn record', () => {
  const json = cveRecord({ affected: [{ product: 'Widget', versions: [only('1.0')] }] }, [], 'REJECTED')
  const matcher = matcherOf(nvd(cpe('acme:widget:1.0')), {}, readCveRecord(json, 'import'))
  expect(claimsOfCve(json)).toEqual([])
  expect(
    claimsOfOsv({
      id: 'OSV-2099-1',
      withdrawn: '2099-01-01T00:00:00Z',
      affected: [{ package: { name: 'widget' } }],
    }),
  ).toEqual([])
  expect(statusOf(matcher, 'Widget', '1.0')).toBeNull()
  expect(statusOf(matcher, 'Widget', '1.0', { findings: [TEST_ID] })).toBe('unknown')
  expect(matcher.caveat?.en).toContain('rejected')
})
