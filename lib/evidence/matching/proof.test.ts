import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { claimsOfCve } from '@/lib/evidence/intel/claims/cve'
import { claimsOfListed } from '@/lib/evidence/intel/claims/listed'
import { claimsOfOsv } from '@/lib/evidence/intel/claims/osv'
import { claimsOfNvd } from '@/lib/evidence/intel/sources/nvd'
import type { Claim } from '@/lib/evidence/model/claim'
import { checkSigns, component, cveRecord, matcherOf, statusOf, TEST_ID } from '@/test/matching'

// A host is cleared only on proof. `checkSigns` explains how the cases are written.

const SAFE = { defaultStatus: 'unaffected' }
const below = (version: string, lessThan: string): object => ({ version, lessThan, status: 'affected' })
const entry = (product: string, ...versions: object[]): object => ({ product, versions })
const by = (vendor: string, ...entries: object[]): Claim[] =>
  claimsOfCve(cveRecord({ affected: entries.map((each) => ({ vendor, ...each })) }))
const widget = (...versions: object[]): Claim[] => by('Acme', { ...entry('Widget', ...versions), ...SAFE })
const osv = (ecosystem: string, name: string, ...events: unknown[]): Claim[] =>
  claimsOfOsv({
    id: 'OSV-2099-1',
    affected: [{ package: { ecosystem, name }, ranges: [{ type: 'ECOSYSTEM', events }] }],
  })
const nvd = (...cpeMatch: object[]): Claim[] =>
  claimsOfNvd({ id: TEST_ID, configurations: [{ nodes: [{ cpeMatch }] }] })
const cpe = (name: string, versionEndExcluding: string): object => ({
  vulnerable: true,
  criteria: `cpe:2.3:a:${name}:*`,
  versionEndExcluding,
})
const check = (_: string, claims: Claim[], cases: string): void => checkSigns(matcherOf(claims), cases)

describe('the claim is about this product line', () => {
  const windows = by(
    'Microsoft',
    entry('Windows 7', below('6.1.0', '6.1.7601.25000')),
    entry('Windows 8.1', below('6.3.0', '6.3.9600.20000')),
    entry('Windows Server 2019', below('10.0.0', '10.0.17763.2000')),
    entry('Windows Server 2022', below('10.0.0', '10.0.20348.200')),
    entry('Windows 10 Version 20H2', below('10.0.0', '10.0.19042.1000')),
  )

  test.each<[string, Claim[], string]>([
    [
      'Windows goes by its build, whatever it is called',
      windows,
      '+Windows|10.0.17763.1999; -Windows|10.0.17763.2000; +Win10|10.0.19042.999; -Windows 10 专业版|10.0.19042.1000; +Windows Server 2016|10.0.20348.1; -Microsoft Windows Server 2019 Datacenter|10.0.17763.2001; +Windows Server 2012 R2|6.3.9600.19999',
    ],
    [
      'editions and short names of Windows',
      windows,
      '+Server 2019|10.0.17763.1; +W2K19|10.0.17763.1; +Windows 10 神州网信政府版|10.0.17763.1; -Windows 10 Pro N|10.0.19042.1000',
    ],
    [
      'a build without its start',
      windows,
      '+Windows Server|17763.1999; -Windows 10|20H2 (OS Build 19042.1000); +Windows|9600.1',
    ],
    [
      'a build that is not listed, or not whole',
      windows,
      '?Windows|10.0.14393.9999; ?Windows Server 2019|10.0.26100.1; ?Windows 7|10.0.22631.1; ?Windows|10.0.17763; ?Windows|10; ?Windows Server|2019; ?Windows 11',
    ],
    [
      'a fix that is no build',
      by('Microsoft', entry('Windows Server 2012', below('6.3.0', '10.0.0.0'))),
      '?Windows|10.0.0',
    ],
    ['a program for Windows is not Windows', windows, '?Windows SDK|10.0.17763.2000'],
    [
      'several builds under one name',
      nvd(cpe('microsoft:windows', '10.0.17763.2000'), cpe('microsoft:windows', '10.0.20348.200')),
      '-Windows|10.0.17763.2000; +Windows|10.0.20348.199; ?Windows|10.0.22621.1',
    ],
    [
      'Firefox and its ESR',
      by('Mozilla', entry('Firefox', below('0', '133')), entry('Firefox ESR', below('0', '115.18'))),
      '+Firefox|132.0.2; -Firefox|133.0; -Firefox|115.18.0esr; +Firefox|115.17.0; -Firefox ESR|115.18; +Firefox ESR|102.3.0; ?Firefox ESR|128.2.0; -Firefox ESR|140.1.0',
    ],
    [
      'an ESR that is fixed after the main line',
      by('Mozilla', entry('Firefox', below('0', '128')), entry('Firefox ESR', below('0', '128.3'))),
      '+Firefox|128.2.0esr; -Firefox|128.3.0esr',
    ],
    [
      'an LTS line',
      by('Acme', entry('Widget', below('0', '2.442')), entry('Widget LTS', below('0', '2.426.3'))),
      '-Widget LTS|2.426.3; -Widget|2.426.3; +Widget LTS|2.426.2; +Widget LTS|2.440.1; +Widget|2.440; -Widget|2.442',
    ],
    [
      'lines that are told apart by their builds',
      by(
        'Microsoft',
        entry('Microsoft SQL Server 2019 (GDR)', below('15.0.0', '15.0.2116.2')),
        entry('Microsoft SQL Server 2019 (CU 27)', below('15.0.0', '15.0.4382.1')),
      ),
      '-SQL Server|15.0.2116.2; -MSSQL|15.0.2130.3; +SQL Server 2019|15.0.4300.1; -SQL Server|15.0.4382.1; ?SQL Server|16.0.1000.6; ?SQL Server|14.0.3456.2',
    ],
    [
      'a line that is not listed',
      by('Microsoft', entry('Microsoft SQL Server 2019 (GDR)', below('15.0.0', '15.0.2116.2'))),
      '?SQL Server 2019|15.0.4300.1',
    ],
    [
      'editions that each count from 1',
      by('Acme', entry('Widget 2023', below('1.0', '1.5'))),
      '-Widget 2023|1.6; ?Widget 2022|1.6; ?Widget|1.6',
    ],
    [
      'lines that are named by their numbers',
      by(
        'Acme',
        entry('Widget V14.2', below('0', '14.2.0.13')),
        entry('Widget V14.3', below('0', '14.3.0.11')),
      ),
      '-Widget|14.2.0.13; +Widget|14.3.0.10; -Widget|15.0.0.1',
    ],
    [
      'names that only repeat a fix',
      by('Acme', entry('Widget 2.2', below('2.0', '2.2')), entry('Widget 2.3', below('2.0', '2.3'))),
      '+Widget|2.2',
    ],
    [
      'a fix for each branch',
      widget(below('0', '5.2.44'), below('0', '6.1.12')),
      '-Widget|5.2.44; +Widget|5.2.43; +Widget|6.0.1',
    ],
    [
      'a hotfix beside the next release',
      widget(below('10.1', '10.1.14-h8'), below('10.1', '10.1.16'), below('22.4', '22.4R2-S2, 22.4R3')),
      '-Widget|10.1.14-h8; -Widget|10.1.14-h10; +Widget|10.1.14-h7; +Widget|10.1.14; +Widget|10.1.15-h9; +Widget|10.1.13-h9; -Widget|22.4R2-S2; +Widget|22.4R2-S1; +Widget|22.4R1-S3',
    ],
    [
      'a hotfix for one platform, and one that a later hotfix undid',
      by(
        'Acme',
        entry('Widget', below('9.1', '9.1.4-h2'), below('8.1', '8.1.4-h2'), below('8.1.4-h5', '8.1.5')),
        entry('Widget', below('9.1', '9.1.5'), below('7.1', '7.1.4-h2, 7.1.4-h6, 7.1.5')),
      ),
      '+Widget|9.1.4-h2; -Widget|8.1.4-h2; +Widget|8.1.4-h5; +Widget|7.1.4-h2; -Widget|7.1.4-h6',
    ],
    [
      'variants that a record tells apart',
      by(
        'Acme',
        entry('Relay 7 (CP100)', below('7.80', '*')),
        entry('Relay 7 (CP150)', below('0', '9.80')),
        entry('Meter 6 (CP150)', below('0', '*')),
      ),
      '-Relay 7 (CP150)|9.80; +Relay 7 (CP150)|9.79; +Relay 7 (CP100)|9.80; +Relay 7|9.80',
    ],
    [
      'a library and its WebJar',
      by('n/a', entry('widget', below('0', '3.9.8')), entry('org.webjars.npm:widget', below('0', '*'))),
      '-widget|3.9.8; +widget|3.9.7; +org.webjars.npm:widget|3.9.8',
    ],
    [
      'a fix for each model',
      widget(below('0', '1.13.2'), below('0', '1.14.0'), below('0', '1.22.0')),
      '?Widget|1.13.2',
    ],
    [
      'a similar product that is numbered like the host',
      by('Acme', entry('Reader', below('20.0', '20.5.3')), entry('Reader DC', below('0', '24.2.1'))),
      '?Acme Reader|24.1.0; -Acme Reader|20.5.3; -Acme Reader|25.1.0',
    ],
  ])('%s', check)

  test('no build of Windows is cleared without the fix for that build', () => {
    const fixes = new Map(Object.entries({ 17763: 2000, 19042: 1000, 20348: 200 }))
    const matcher = matcherOf(windows)
    const name = fc.constantFrom('Windows', 'Windows 7', 'Windows Server', 'Windows Server 2022', 'Win11')
    const build = fc.constantFrom('14393', '22631', ...fixes.keys())
    fc.assert(
      fc.property(name, build, fc.nat(3000), (name, build, revision) => {
        const isCleared = statusOf(matcher, name, `10.0.${build}.${revision}`) === 'not_affected'
        expect(isCleared).toBe(revision >= (fixes.get(build) ?? Number.POSITIVE_INFINITY))
      }),
      { seed: 12 },
    )
  })
})

describe("the version is real and in the claim's numbering", () => {
  test.each<[string, Claim[], string]>([
    [
      'placeholders',
      widget(below('1.0.0', '1.4.0')),
      '?Widget|0.0.0; ?Widget|0; ?Widget|v0.0.0.0; ?Widget|0.0.0-dev; ?Widget|999.0.0; ?Widget|99.99.99; ?Widget|0.0.1-SNAPSHOT; -Widget|0.0.1',
    ],
    [
      "an installer's build",
      widget(below('0', '3.9.6')),
      '?Widget|3.9.29465; ?Widget|3.9.150.0; -Widget|3.9.100; -Widget|3.10.29465; +Widget|3.8.29465',
    ],
    ["a new project's number", widget(below('2.0', '2.4')), '?Widget|1.0.0.0; -Widget|1.0.0'],
    ['a fix that starts a branch', widget(below('0', '3.9.0')), '-Widget|3.9.29465'],
    [
      'builds on both sides',
      widget(below('15.2.1258.0', '15.2.1544.9')),
      '-Widget|15.2.1748.1; ?Widget|15.2.14',
    ],
    ['a build without its release', widget(below('13.1', '13.1-55.34')), '?Widget|55.32; -Widget|14.1-4.42'],
    [
      'a number that may have lost a zero',
      widget(below('2.5', '2.12'), below('3.217', '3.442')),
      '?Widget|2.1; -Widget|v2.1; -Widget|2.1.0; -Widget|2.4; -Widget|2.14; ?Widget|3.44; +Widget|2.6',
    ],
    ['a branch that ends early', widget(below('2.0', '2.5')), '+Widget|2.1; -Widget|2.6'],
    [
      'the lowest pre-release',
      osv('Go', 'stdlib', { introduced: '1.22.0-0' }, { fixed: '1.22.2' }),
      '+Go|go1.22.0; +golang|1.22.1; +stdlib|1.22.0-rc.1; -Go|1.22.2; -Go|1.21.9',
    ],
    [
      "a pre-release of a range's start",
      osv('PyPI', 'widget', { introduced: '4.2' }, { fixed: '4.2.1' }),
      '?widget|4.2a1; -widget|4.1.9',
    ],
    [
      'a fix that only adds a label',
      widget(below('11.3.0', '11.3.0+security-01'), below('11.2.0', '11.2.3+security-01')),
      '+Widget|11.3.0; +Widget|11.2.3; -Widget|11.2.3+security-01',
    ],
    ['the same bound in a CVE record', widget(below('1.22.0-0', '1.22.2')), '+Widget|1.22.0; -Widget|1.21.9'],
    [
      "Go's name for a commit",
      osv('Go', 'acme.dev/widget', { introduced: '0' }, { fixed: '0.0.0-20240207153957-4fd7d821d952' }),
      '+acme.dev/widget|v0.0.0-20230101000000-aaaaaaaaaaaa; -acme.dev/widget|v0.0.0-20250101000000-aaaaaaaaaaaa; ?acme.dev/widget|v0.0.0-00010101000000-000000000000',
    ],
  ])('%s', check)

  test('a version from a tool has lost no zero, and one beside a purl may have', () => {
    const matcher = matcherOf(osv('PyPI', 'widget', { introduced: '2.5' }, { fixed: '2.12' }))
    expect(statusOf(matcher, 'widget', '2.1', { purl: 'pkg:pypi/widget@2.1' })).toBe('not_affected')
    expect(matcher.match(component('widget', '2.1', { purl: 'pkg:pypi/widget' }))).toMatchObject({
      status: 'unknown',
      reason: { en: expect.stringContaining('saves 2.10 as 2.1') },
    })
  })
})

describe('the record was read whole', () => {
  const cnvd = (...lines: string[]): Claim[] => claimsOfListed('cnvd', 'CNVD-2099-00001', lines)
  const fixed = nvd(cpe('acme:widget', '2.0.1'))
  const commits = { version: '1da177e4c3f4', lessThan: 'a3e77da9f843', status: 'affected' }

  test.each<[string, Claim[], string]>([
    [
      'versions of no product',
      claimsOfCve(
        cveRecord({ affected: [entry('Widget', below('0', '2.0.1')), entry('n/a', below('3.0', '3.4'))] }),
      ),
      '+Widget|2.0.0; ?Widget|3.1.0',
    ],
    [
      'a CPE that cannot be read',
      nvd(cpe('acme:widget', '2.0.1'), { criteria: 'widget 3' }),
      '?Widget|3.1.0',
    ],
    [
      'an event that cannot be read',
      osv('npm', 'widget', { introduced: '0' }, { fixed: '2.0.1' }, { introduced: 3 }),
      '+widget|2.0.0; ?widget|3.1.0',
    ],
    [
      'ranges that overlap',
      osv(
        'PyPI',
        'widget',
        { introduced: '2.11' },
        { fixed: '2.11.7' },
        { introduced: '0' },
        { fixed: '2.11.6' },
      ),
      '+widget|2.11.6; -widget|2.11.7',
    ],
    ["CNVD's line with no product", cnvd('Acme Widget <2.0.1', '>=3.0，<3.4'), '?Widget|3.1.0'],
    [
      "CNVD's line with no version",
      cnvd('Acme Widget <2.0.1', 'Acme Widget '),
      '+Widget|2.0.0; ?Widget|3.1.0',
    ],
    ["CNVD's list", cnvd('Acme Widget 7.1.5|| 7.1.4', 'Acme Widget <6.1.2'), '+Widget|7.1.4; -Widget|6.1.2'],
    [
      "CNVD's line beside another source",
      [...fixed, ...cnvd('Acme Widget 3.0，除企业版外')],
      '?Widget|3.1.0',
    ],
    [
      'a source that spells the name otherwise',
      [...fixed, ...cnvd('Acme Widget Suite <3.4')],
      '?Widget|3.1.0; -Widget|3.4.0',
    ],
    ['commits beside a range', [...fixed, ...widget(commits)], '-Widget|2.0.1'],
    ['an end that is no version', widget(below('3.1.0', 'publication')), '+Widget|3.1.0; ?Widget|9.0.0'],
    [
      'changes in a range that runs backwards',
      widget({ ...below('7.0.0', '6.0.0'), changes: [{ at: '7.0.1', status: 'unaffected' }] }),
      '+Widget|7.0.0; ?Widget|7.0.1',
    ],
    ['a start in words', widget(below('earlier', '<3.1.0')), '+Widget|1.0.0; -Widget|3.1.0'],
    [
      'a branch that was fixed twice',
      by('Acme', {
        defaultStatus: 'affected',
        ...entry(
          'Widget',
          ...['5.15.149', '5.15.157'].map((version) => ({
            version,
            lessThanOrEqual: '5.15.*',
            status: 'unaffected',
          })),
        ),
      }),
      '+Widget|5.15.148; ?Widget|5.15.150; -Widget|5.15.157',
    ],
  ])('%s', check)

  test('a claim that is incomplete stops every source from clearing, and says why', () => {
    const incomplete = { en: 'A passage is left over.', zh: '' }
    const partial = cnvd('Acme Widget 1.0').map((claim) => ({ ...claim, incomplete }))
    const match = matcherOf([...fixed, ...partial]).match(component('Widget', '2.0.1'))
    expect(match).toEqual({ status: 'unknown', reason: incomplete })
  })
})

describe('what can be decided is decided', () => {
  test.each<[string, Claim[], string]>([
    [
      'a package that changed its numbering',
      osv('PyPI', 'salt', { introduced: '0' }, { fixed: '2014.7.4' }),
      '+salt|0.10.0; +salt|1.2.0; -salt|3003.3',
    ],
    [
      'a common word as a name',
      by('Python Software Foundation', entry('CPython', below('0', '3.9.20'))),
      '+Python|3.9.1',
    ],
    [
      "Python's pre-releases",
      widget(below('3.12.0', '3.12.6'), below('3.13.0a1', '3.13.0rc2')),
      '-Widget|3.12.6; +Widget|3.13.0a1; +Widget|3.13.0rc1; -Widget|3.13.0rc2; -Widget|3.13.0',
    ],
    [
      'starts that hold an operator or a word',
      widget(below('< 1.4.2', '1.4.2'), below('>= 2.1.0', '2.1.5'), below('6-4 series', '6.4.3')),
      '+Widget|1.0.0; -Widget|1.4.2; +Widget|2.1.0; -Widget|2.1.5; +Widget|6.4.0; -Widget|6.4.3',
    ],
    [
      'a fix in an early-access build',
      widget(below('2023.1', '2023.1.7'), below('2023.1', '2024.2 EAP3')),
      '+Widget|2023.1.6; -Widget|2023.1.7; +Widget|2024.2 EAP2; -Widget|2024.2.1',
    ],
    [
      "an enricher's commits, with a default that it does not mean",
      claimsOfCve(
        cveRecord({ affected: [entry('Widget', below('4.0', '4.9.276'))] }, [
          {
            affected: [
              { ...entry('Widget', below('1da177e4c3f4', '0015581a79bb')), defaultStatus: 'affected' },
            ],
          },
        ]),
      ),
      '+Widget|4.9.275; -Widget|4.9.276',
    ],
    [
      'a name with an ampersand',
      by('Acme', entry('Save & Restore', below('0', '12.2'))),
      '+Acme Save & Restore|12.1.0',
    ],
    ['a branch without its dot', widget(below('6.0x', '6.0.13')), '+Widget|6.0.12; -Widget|6.0.13'],
    [
      'the last version of a range, whatever its label',
      widget({ version: '7.3.10', lessThanOrEqual: '7.3.10-dxp-2', status: 'affected' }),
      '+Widget|7.3.10-dxp-2; ?Widget|7.3.10-dxp-1',
    ],
    ['a product that did', widget(below('0', '2014.7.4')), '+Widget|0.10.0; ?Widget|14.7.5'],
    [
      'a program that is built on a server',
      by(
        'Kubernetes',
        entry('ingress-nginx', below('0', '1.11.5')),
        entry('NGINX Ingress Controller', below('0', '3.0')),
      ),
      '0nginx|1.10.0; +ingress-nginx|1.10.0',
    ],
    [
      'the server inside that program',
      by('F5', entry('nginx', below('0', '1.26.2'))),
      '?ingress-nginx|1.30.0',
    ],
    [
      'a longer name',
      by('Sonatype', entry('Nexus Repository', below('0', '3.68.1'))),
      '?Sonatype Nexus|3.60.0; ?Nexus|3.60.0',
    ],
    ['a shorter name', by('Sonatype', entry('Nexus', below('0', '3.68.1'))), '?Nexus Repository|3.60.0'],
    [
      'a name that needs its vendor',
      by('GitHub Inc.', entry('Enterprise Server', below('3.10', '3.10.5'))),
      '+GitHub Enterprise Server|3.10.4',
    ],
  ])('%s', check)

  test('two numbers beside a purl are a whole version', () => {
    const matcher = matcherOf(osv('PyPI', 'django', { introduced: '3.2' }, { fixed: '3.2.5' }))
    const statuses = ['pkg:pypi/django', 'pkg:pypi/django@3.2', null].map((purl) =>
      statusOf(matcher, 'django', '3.2', { purl }),
    )
    expect(statuses).toEqual(['affected', 'affected', 'unknown'])
  })

  test.each([
    ['补丁版本 <= 10.74', '-Acme|补丁10.75; +Acme|补丁10.74; -Acme|9.0 补丁10.75; -Acme|安全补丁v10.75'],
    ['10.74及以下', '-Acme|补丁10.75; +Acme|补丁10.74; -Acme|9.0 补丁10.75'],
    ['10.0及以下', '?Acme|补丁10.75; ?Acme|9.0 补丁10.75'],
  ])('a patch level against %s', (versions, cases) =>
    checkSigns(matcherOf([], { product: 'Acme', versions }), cases),
  )
})
