import { expect, test } from 'vitest'
import { keysOf } from '@/lib/evidence/matching/keys'
import type { Claim } from '@/lib/evidence/model/claim'
import { MATCH_STATUSES } from '@/lib/evidence/model/component'
import { checkSigns, component, matcherOf, TEST_ID } from '@/test/matching'
import { readInventory } from './read-inventory'

const before = (name: string, fix: string, more: Partial<Claim> = {}): Claim => ({
  source: 'osv',
  record: TEST_ID,
  vendor: null,
  name,
  affected: [{ kind: 'between', from: null, to: { version: fix, inclusive: false } }],
  others: 'unaffected',
  ...more,
})
const inDebian = (name: string, fix: string): Claim =>
  before(name, fix, { ecosystem: 'deb', distribution: { name: 'debian', release: '12' } })

/** The host's status, with only those components that their stored keys would find. */
function worst(claim: Claim, components) {
  const matcher = matcherOf([claim])
  const found = components.filter((each) => keysOf(each).some((key) => matcher.keys.includes(key)))
  return MATCH_STATUSES.find((status) => found.some((each) => matcher.match(each)?.status === status)) ?? null
}

async function statusIn(claim: Claim, file: string | object) {
  const bytes = Buffer.from(typeof file === 'string' ? file : JSON.stringify(file))
  return worst(claim, (await readInventory({ fileName: 'upload', bytes })).listing.components)
}

const JAVA = before('Java SE', '8u391')
const GO_V2 = before('example.com/kit/v2', '2.4.0', { ecosystem: 'golang' })

test.each([
  [before('7-Zip', '24.07'), '7-Zip 23.01 (x64 edition)', '23.01.00.0', 'affected'],
  [before('7-Zip', '24.07'), '7-Zip 24.09 (x64)', '', 'not_affected'],
  [before('Firefox', '131.0.2'), 'Mozilla Firefox (x64 zh-CN)', '120.0.1', 'affected'],
  [before('Notepad++', '8.5.7'), 'Notepad++ (64-bit x64)', '8.5.4', 'affected'],
  [before('WinRAR', '6.23'), 'WinRAR 6.02 (64-位)', '6.02.0', 'affected'],
  [before('Python', '3.11.5'), 'Python 3.11.4 (64-bit)', '3.11.4150.0', 'affected'],
  [before('Python', '3.11.5'), 'Python 3.11.9 (64-bit)', '3.11.9150.0', 'not_affected'],
  [before('Apache Tomcat', '9.0.90'), 'Apache Tomcat 9.0 Tomcat9 (remove only)', '9.0.80', 'affected'],
  [JAVA, 'Java 8 Update 381', '8.0.3810.9', 'affected'],
  [JAVA, 'Java SE Development Kit 8 Update 401 (64-bit)', '', 'not_affected'],
  [JAVA, 'Java Auto Updater', '2.8.381.9', null],
  [JAVA, 'java-1.8.0-openjdk-1.8.0.262.b10-1.el7.x86_64', '', 'unknown'],
  [before('Apache Log4j2', '2.15.0'), '/opt/my app/lib/log4j-core-2.14.1.jar', '', 'affected'],
  [
    before('Apache Log4j2', '2.15.0'),
    'org.apache.logging.log4j:log4j-core:jar:2.17.1:compile',
    '',
    'not_affected',
  ],
  [before('acme-kit', '2.0.0', { ecosystem: 'pypi' }), 'Acme_Kit-1.9.0-py3-none-any.whl', '', 'affected'],
  [before('acme-kit', '2.0.0', { ecosystem: 'pypi' }), 'acme.kit[async]', '1.9.0', 'affected'],
  [before('stdlib', '1.22.2', { ecosystem: 'golang' }), 'std', 'go1.22.1', 'affected'],
  [before('toolchain', '1.22.2', { ecosystem: 'golang' }), 'go1.22.1', '', 'affected'],
  [GO_V2, 'example.com/kit', 'v2.1.0', 'affected'],
  [GO_V2, 'example.com/kit', '', 'unknown'],
  [GO_V2, 'example.com/kit/v2/http', 'v2.1.0', 'unknown'],
  [GO_V2, 'example.com/kit/v3', 'v3.1.0', null],
  [{ ...GO_V2, name: 'example.com/kit' }, 'example.com/kit/v2', 'v2.1.0', 'affected'],
  [before('glibc', '2.39'), 'libc6', '2.36', 'affected'],
  [before('OpenSSH', '9.8'), 'openssh-server', '8.9p1', 'affected'],
  [before('OpenSSL', '1.1.1t'), 'libssl1.1', '1.1.1w', 'not_affected'],
  [inDebian('glibc', '2.36-9+deb12u6'), 'libc6:amd64', '2.36-9+deb12u4', 'affected'],
  [inDebian('glibc', '2.36-9+deb12u6'), 'libc6_2.36-9+deb12u7_amd64.deb', '', 'not_affected'],
])('%#: a ledger’s other name for a product', async (claim, product, version, status) => {
  expect(await statusIn(claim, `host,product,version\nh,"${product}",${version}`)).toBe(status)
  // As an SBOM or an inventory that was stored earlier has it.
  expect(worst(claim, [component(product, version || null)])).toBe(status)
})

test('a name and a version that disagree are both judged', async () => {
  for (const name of ['7-Zip 23.01 (x64)', '7-Zip-23.01.tar.gz'])
    expect(await statusIn(before('7-Zip', '24.07'), `host,product,version\nh,${name},24.09`)).toBe('affected')
})

test.each([
  ['pkg:npm/acme/core@1.0.0', before('@acme/core', '2.0.0', { ecosystem: 'npm' })],
  ['pkg:golang/go@1.22.1', before('stdlib', '1.22.2', { ecosystem: 'golang' })],
  ['pkg:golang/stdlib@go1.22.1', before('stdlib', '1.22.2', { ecosystem: 'golang' })],
])('%s is the advisory’s package', async (purl, claim) => {
  expect(await statusIn(claim, `host,purl\nh,${purl}`)).toBe('affected')
})

// The package's own number is past the fix, and its source's is not.
const [NAME, VERSION, SOURCE] = ['libmapper1', '2:9.02-1', '2.03-1']
const PURL = `pkg:deb/debian/${NAME}@9.02-1?distro=debian-12&epoch=2`
const bom = (more) => ({
  bomFormat: 'CycloneDX',
  components: [{ name: NAME, version: VERSION, purl: PURL, ...more }],
})
const properties = (prefix, members) =>
  Object.entries(members).map(([name, value]) => ({ name: `${prefix}:${name}`, value }))
const TRIVY = { SrcName: 'volumes', SrcVersion: '2.03', SrcRelease: '1' }

test.each(
  Object.entries({
    Trivy: {
      SchemaVersion: 2,
      Results: [
        {
          Vulnerabilities: [
            {
              VulnerabilityID: 'CVE-2099-0002',
              PkgName: NAME,
              InstalledVersion: VERSION,
              PkgIdentifier: { PURL },
            },
          ],
          Packages: [{ Name: NAME, Epoch: 2, Version: '9.02', Release: '1', Identifier: { PURL }, ...TRIVY }],
        },
      ],
    },
    Grype: {
      matches: [
        {
          artifact: {
            name: NAME,
            version: VERSION,
            purl: PURL,
            upstreams: [{ name: 'volumes', version: SOURCE }],
          },
        },
      ],
    },
    'a purl': bom({ purl: `${PURL}&upstream=volumes%40${SOURCE}` }),
    'Trivy’s CycloneDX': bom({ properties: properties('aquasecurity:trivy', TRIVY) }),
    'Syft’s CycloneDX': `<bom><components><component><name>${NAME}</name><purl>${PURL.replace('&', '&amp;')}</purl><properties>
      <property name="syft:metadata:source">volumes</property><property name="syft:metadata:sourceVersion">${SOURCE}</property>
      </properties></component></components></bom>`,
    SPDX: {
      spdxVersion: 'SPDX-2.3',
      packages: [
        {
          name: NAME,
          versionInfo: VERSION,
          sourceInfo: `built package from: volumes ${SOURCE}`,
          externalRefs: [{ referenceType: 'purl', referenceLocator: PURL }],
        },
      ],
    },
  }),
)('%s names the source package, which is judged by its own version', async (_, file) => {
  expect(await statusIn(inDebian('volumes', '2.03-2'), file)).toBe('affected')
  expect(await statusIn(inDebian('volumes', '2.03-1'), file)).toBe('not_affected')
})

test('a source that is fixed does not hide an advisory about its package', () => {
  const matcher = matcherOf([before('polkit', '0.100.1'), before('pkexec', '0.120.1')])
  expect(matcher.match(component('pkexec', '0.115.1'))?.status).toBe('affected')
})

test('a Go module of one’s own is not the standard library', async () => {
  const claim = before('stdlib', '1.22.2', { ecosystem: 'golang' })
  expect(await statusIn(claim, 'host,purl\nh,pkg:golang/shop@v1.30.0')).toBe(null)
})

test('an image whose SBOM lists its packages is in doubt for the kernel, and not for a package that it lacks', async () => {
  const system = { type: 'operating-system', name: 'debian', version: '12' }
  const image = { bomFormat: 'CycloneDX', components: [system, { purl: PURL }] }
  expect(await statusIn(before('Linux kernel', '6.6.1'), image)).toBe('unknown')
  expect(await statusIn(before('OpenSSH', '9.8'), image)).toBe(null)
  expect(await statusIn(before('OpenSSH', '9.8'), { ...image, components: [system] })).toBe('unknown')
})

test('the kernel’s headers say nothing of the kernel', async () => {
  const purl = 'pkg:deb/debian/linux-libc-dev@6.1.99-1?distro=debian-12&upstream=linux'
  const status = await statusIn(inDebian('linux', '6.1.90-1'), `host,purl\nh,${purl}`)
  expect(status).not.toBe('not_affected')
})

test.each([
  ['主机名,开发语言,语言版本,开发框架,框架版本', 'PHP,8.2.10,Laravel,10.0', 'PHP 8.2.10, Laravel 10.0'],
  ['主机名,开发语言,开发框架,框架版本,语言版本', 'PHP,Laravel,10.0,8.2.10', 'PHP 8.2.10, Laravel 10.0'],
  ['主机名,脚本语言,语言版本,中间件,Web中间件版本', 'PHP,8.2.10,nginx,1.24.0', 'PHP 8.2.10, nginx 1.24.0'],
  [
    'Host,Language,Web framework,Language version,Framework version',
    'PHP,Laravel,8.2.10,10.0',
    'PHP 8.2.10, Laravel 10.0',
  ],
  ['主机名,系统名称,操作系统,系统版本', '人事系统,CentOS,7.9', 'CentOS 7.9'],
  ['主机名,数据库类型,中间件,DB版本,中间件版本', 'MySQL,nginx,8.0.32,1.24.0', 'MySQL 8.0.32, nginx 1.24.0'],
  ['主机名,是否使用Tomcat,Tomcat版本', '是,9.0.80', 'Tomcat 9.0.80'],
])('in %s each version goes with the column that it is named after', async (header, cells, expected) => {
  const { listing } = await readInventory({ fileName: 'a.csv', bytes: Buffer.from(`${header}\nh,${cells}`) })
  expect(listing.components.map(({ product, version }) => `${product} ${version}`).join(', ')).toBe(expected)
})

test.each(['Windows Server 2022, 23H2 Edition', 'Planner – Events, Bookings and Tickets'])(
  '“%s” is one product',
  async (name) => {
    const { listing } = await readInventory({
      fileName: 'a.csv',
      bytes: Buffer.from(`host,product,version\nh,"${name}",3.4.3`),
    })
    expect(listing.components).toMatchObject([{ product: name, version: '3.4.3' }])
  },
)

test('beside a build, Windows 8.1 is a name', async () => {
  const bytes = Buffer.from('host,product,version\nh,Windows 8.1,6.3.9600.20337')
  expect((await readInventory({ fileName: 'a.csv', bytes })).listing.components).toMatchObject([
    { product: 'Windows 8.1', version: '6.3.9600.20337' },
  ])
})

test.each([
  ['xz', '5.6.2', '?liblzma.so.5.9.0; +/usr/lib/liblzma.so.5|5.6.1'],
  ['CPython', '3.9.20', '+python39|3.9.1'],
  ['util-linux', '2.40', '+libmount1|2.37.4'],
  ['Apache Tomcat', '9.0.98', '+catalina.jar|9.0.50; 0Catalina|10.15'],
  [
    '.NET',
    '8.0.7',
    '+dotnet-runtime-8.0|8.0.1; +Microsoft Windows Desktop Runtime - 8.0.1 (x64)|8.0.1.33215',
  ],
])('%s is found by its files, packages and installers', (name, fix, cases) => {
  checkSigns(matcherOf([before(name, fix)]), cases)
})
