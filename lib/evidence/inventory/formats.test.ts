import fc from 'fast-check'
import { zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { workbook } from '@/test/workbooks'
import { readInventory } from './read-inventory'

async function read(content) {
  const isRaw = typeof content === 'string' || content instanceof Uint8Array
  const bytes = Buffer.from(isRaw ? content : JSON.stringify(content))
  return (await readInventory({ fileName: 'upload.bin', bytes })).listing
}
const bom = (more) => ({ bomFormat: 'CycloneDX', specVersion: '1.5', ...more })
const NEXT = { type: 'library', name: 'next', version: '14.2.24', purl: 'pkg:npm/next@14.2.24' }

test('trap 2: the tools that made an SBOM are not assets', async () => {
  const metadata = { tools: { components: [{ type: 'application', name: 'gen' }] } }
  expect((await read(bom({ metadata, components: [NEXT] }))).components).toMatchObject([
    { host: 'upload', product: 'next' },
  ])
})

test('trap 4: a huge cell with line breaks loses no finding', async () => {
  const output = `${'a'.repeat(50_000)}\n`.repeat(4)
  for (const heading of ['Plugin Output', 'Details']) {
    const { components, warnings } = await read(
      `Host,CVE,${heading}\n192.0.2.1,CVE-2024-6387,"${output}"\n192.0.2.2,cve-2024-6387,ok`,
    )
    expect(components).toMatchObject(
      ['192.0.2.1', '192.0.2.2'].map((ip) => ({ host: ip, ip, product: null, findings: ['CVE-2024-6387'] })),
    )
    expect(warnings.at(-1).en).toMatch(/not everything that is installed/)
  }
})

test('CycloneDX reads alike as JSON and XML, nested, with its findings and its subject', async () => {
  const json = bom({
    metadata: { component: { type: 'application', name: 'shop', version: '1.0' } },
    components: [
      { group: '@acme', name: 'core', version: '2.10', components: [{ 'bom-ref': 'n', purl: NEXT.purl }] },
      {},
    ],
    vulnerabilities: [
      { id: 'CVE-2099-0001', affects: [{ ref: 'n' }] },
      { id: 'CVE-2099-0002', affects: [{ ref: 'n' }], analysis: { state: 'false_positive' } },
    ],
  })
  const affects = '<affects><target><ref>n</ref></target></affects>'
  const xml = `<?xml version="1.0"?><!-- <a> --><c:bom xmlns:c="x"><metadata><tools><components><component><name>gen</name></component></components></tools>
    <component type="application"><name>shop</name><version>1.0</version></component></metadata>
    <components><component><group>@acme</group><name>core</name><version>2.10</version>
      <components><component bom-ref="n"><purl>${NEXT.purl}</purl></component></components></component><component/></components>
    <vulnerabilities><vulnerability><id>CVE-2099-0001</id>${affects}</vulnerability>
      <vulnerability><id>CVE-2099-0002</id><analysis><state>false_positive</state></analysis>${affects}</vulnerability></vulnerabilities></c:bom>`
  for (const { components, unreadCount } of [await read(json), await read(xml)]) {
    expect(components).toMatchObject([
      { host: 'shop', product: '@acme/core', version: '2.10' },
      { product: 'next', version: '14.2.24', findings: ['CVE-2099-0001'] },
      { product: 'shop', version: '1.0' },
    ])
    expect(unreadCount).toBe(1)
  }
})

const finding = (id) => ({ VulnerabilityID: id, PkgName: 'org.acme:core', InstalledVersion: '1.2' })
test.each([
  [
    'SPDX',
    {
      spdxVersion: 'SPDX-2.3',
      name: 'box',
      packages: [
        {
          name: 'zlib',
          versionInfo: 'NOASSERTION',
          externalRefs: [{ referenceType: 'purl', referenceLocator: 'pkg:generic/zlib@1.3' }],
        },
      ],
    },
    [{ host: 'box', product: 'zlib', version: '1.3' }],
  ],
  [
    'old Trivy',
    [
      {
        Target: 'app.jar',
        Type: 'jar',
        Vulnerabilities: [finding('CVE-2099-0001'), finding('CVE-2099-0002')],
      },
    ],
    [{ purl: 'pkg:maven/org.acme/core@1.2', findings: ['CVE-2099-0001', 'CVE-2099-0002'] }],
  ],
  [
    'Trivy with all packages',
    {
      SchemaVersion: 2,
      ArtifactName: 'box',
      Results: [
        {
          Target: 'box (debian 12.1)',
          Type: 'debian',
          Packages: [{ Name: 'xz', Epoch: 1, Version: '5.4', Release: '2' }],
        },
      ],
    },
    [
      {
        host: 'box',
        version: '1:5.4-2',
        purl: expect.stringMatching(/^pkg:deb\/debian\/xz@.*distro=debian-12.1$/),
        findings: [],
      },
    ],
  ],
  [
    'Grype',
    {
      source: { target: { userInput: 'box' } },
      matches: [
        {
          artifact: NEXT,
          vulnerability: { id: 'GHSA-2222-3333-CFGH' },
          relatedVulnerabilities: [{ id: 'CVE-2099-0001' }],
        },
      ],
    },
    [{ host: 'box', product: 'next', findings: ['GHSA-2222-3333-cfgh', 'CVE-2099-0001'] }],
  ],
  [
    'Nessus',
    `<NessusClientData_v2><Report><ReportHost name="a"><HostProperties><tag name="host-ip">192.0.2.1</tag></HostProperties>
      <ReportItem pluginID="1"><cve>CVE-2099-0001</cve><cpe>cpe:/a:acme:shop</cpe><plugin_output> Installed version : 2.10\n Fixed version : 3</plugin_output></ReportItem>
      </ReportHost><ReportHost name="b"/></Report></NessusClientData_v2>`,
    [
      {
        host: 'a',
        ip: '192.0.2.1',
        vendor: 'acme',
        product: 'shop',
        version: '2.10',
        findings: ['CVE-2099-0001'],
      },
      { host: 'b', product: null },
    ],
  ],
  [
    'nmap',
    `<nmaprun><host><address addr="192.0.2.1" addrtype="ipv4"/><ports><port portid="22"><state state="open"/><service product="OpenSSH" version="8.9p1 Ubuntu 3"/></port>
      <port portid="80"><state state="closed"/><service product="nginx"/></port></ports></host><host><status state="down"/></host></nmaprun>`,
    [
      {
        host: '192.0.2.1',
        product: 'OpenSSH',
        version: '8.9p1 Ubuntu 3',
        banner: true,
        place: '192.0.2.1:22',
      },
    ],
  ],
  [
    'a version that is a JSON number',
    bom({ components: [{ name: 'a', version: 2.1 }] }),
    [{ doubt: { cause: 'number' } }],
  ],
])('%s', async (_, content, expected) => {
  expect((await read(content)).components).toMatchObject(expected)
})

test.each([bom({}), 'host,product,version\n', '<nmaprun/>', '[]'])(
  '%j imports with nothing, and says so',
  async (content) => {
    const { components, warnings } = await read(content)
    expect(components).toEqual([])
    expect(warnings.at(-1).en).toMatch(/lists no hosts or software/)
  },
)

const OLE = Buffer.from('d0cf11e0a1b11ae1', 'hex')
const SHEET = { a: { rows: [['host'], ['a']] } }
test.each([
  ['an empty file', () => ' \n', 'not-an-inventory', /empty/],
  ['other JSON', () => ({ name: 'app', dependencies: {} }), 'not-an-inventory', /JSON is of another kind/],
  ['a web page with no table', () => '<html><p>Sign in', 'not-an-inventory', /no table/],
  ['a cut web page', () => '<html><table><tr><td>host', 'damaged-file', /cut off/],
  ['other JSON lines', () => '{"a":1}\n{"a":2}', 'not-an-inventory', /JSON lines are of another kind/],
  ['the same with CR', () => '{"a":1}\r{"a":2}', 'not-an-inventory', /JSON lines are of another kind/],
  ['cut JSON lines', () => '{"a":1}\n{"a":2}\n{"a', 'invalid-json', /line 3 is cut off/],
  ['rows with no header', () => 'a,192.0.2.1,nginx,1.2.3', 'not-an-inventory', /No header/],
  ['another zip', () => zipSync({ 'a.csv': OLE }), 'not-an-inventory', /Unpack/],
  ['a cut .xls', () => OLE, 'damaged-file', /cut off/],
  [
    'an encrypted workbook',
    () => Buffer.concat([OLE, Buffer.from('EncryptedPackage', 'utf16le')]),
    'encrypted-file',
    /password/,
  ],
  ['a cut workbook', () => workbook(SHEET).slice(0, -30), 'damaged-file', /cut off/],
  ['cut XML', () => '<bom><components>', 'damaged-file', /cut off/],
  ['cut JSON', () => '{"bomFormat":"CycloneDX","components":[', 'invalid-json', /line 1/],
  ['a cut CSV', () => 'host,product\na,b\nc,"d', 'unclosed-quote', /Row 3/],
  ['an XML entity', () => '<!DOCTYPE bom [<!ENTITY a "b">]><bom>&a;</bom>', 'damaged-file', /entity/],
  ['deep JSON', () => '['.repeat(100_000), 'nested-too-deep', /100 levels/],
  ['deep XML', () => `<bom>${'<a>'.repeat(100_000)}`, 'nested-too-deep', /100 levels/],
  [
    'a zip bomb',
    () => workbook(SHEET, { 'xl/worksheets/0.xml': new Uint8Array(9_000_000) }),
    'archive-too-large',
    /200 times/,
  ],
  ['too many rows', () => `host\n${'a\n'.repeat(600_000)}`, 'too-many-components', /500,000/],
])('%s is refused', async (_, make, code, message) => {
  await expect(read(make())).rejects.toMatchObject({ code, message: expect.stringMatching(message) })
})

test('members of any shape are read, counted as unread or refused', async () => {
  const wrappers = [
    (value) =>
      bom({
        metadata: { component: value },
        components: [value, { name: value, components: value }],
        vulnerabilities: [{ affects: value }],
      }),
    (value) => ({ spdxVersion: '2', packages: [value, { name: 'a', externalRefs: value }] }),
    (value) => ({
      SchemaVersion: 2,
      Results: [
        { Type: 'npm', Packages: [{ Name: value, Version: '1', Epoch: value }], Vulnerabilities: value },
      ],
    }),
    (value) => ({ source: {}, matches: [value, { artifact: { name: 'a', purl: value, cpes: value } }] }),
  ]
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...wrappers), fc.jsonValue(), async (wrap, value) => {
      const outcome = await read(wrap(value)).catch((error) => error)
      expect(isAppError(outcome) || outcome.components.length + outcome.unreadCount > 0).toBe(true)
    }),
    { seed: 5, numRuns: 300 },
  )
})
