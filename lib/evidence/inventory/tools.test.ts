import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { readInventory } from './read-inventory'

const [ID, OTHER, THIRD] = ['CVE-2099-0001', 'CVE-2099-0002', 'CVE-2099-0003']

async function read(content) {
  const bytes = Buffer.from(typeof content === 'string' ? content : JSON.stringify(content))
  const { format, listing } = await readInventory({ fileName: 'upload.txt', bytes })
  const rows = listing.components.map(({ host, product, version, findings }) =>
    [host, product, version, ...findings].filter(Boolean).join(' '),
  )
  return { format, rows, listing, said: listing.warnings.map(({ en }) => en).join('\n') }
}

const TAGS = 'SPDXVersion: SPDX-2.3\nDocumentName: shop\nCreated: 2026-01-02T03:04:05Z\n'

test('SPDX tag-value: a long comment and quoted text give no products', async () => {
  const { format, rows, listing, said } = await read(`${'# name, version: written 1.0\n'.repeat(200)}${TAGS}
PackageName: openssl
PackageComment: <text>Was called
PackageName: written
PackageVersion: 9.9</text>
PackageVersion: 1:3.0.7-18.el9
ExternalRef: PACKAGE-MANAGER purl pkg:rpm/redhat/openssl@3.0.7-18.el9?epoch=1
ExternalRef: SECURITY advisory https://example.test/${ID}
PackageName: widget
FileName: ./lib/log4j-core-2.14.1.jar
FileName: ./README`)
  expect([format, listing.takenAt]).toEqual(['spdx', '2026-01-02T03:04:05.000Z'])
  expect(rows).toEqual([`shop openssl 1:3.0.7-18.el9 ${ID}`, 'shop widget', 'shop log4j-core 2.14.1'])
  expect(listing.components[0].purl).toContain('epoch=1')
  expect(said).toMatch(/single files/)
})

test.each([
  'PackageName: a\nPackageComment: <text>cut',
  'PackageName: a\nPackageVersion: 1\nPackageVersion: 2',
])('SPDX tag-value that has lost a part is refused (%#)', (rest) =>
  expect(read(TAGS + rest)).rejects.toMatchObject({ code: 'damaged-file' }),
)

test('SPDX tag-value keeps each package, whatever its comment holds', async () => {
  const comment = fc.array(
    fc.oneof(fc.string(), fc.constant('PackageName: x')).filter((line) => !line.includes('</')),
  )
  const listed = fc.array(fc.tuple(fc.stringMatching(/^[a-z]{3,9}$/), fc.nat(), comment), { minLength: 1 })
  await fc.assert(
    fc.asyncProperty(listed, fc.constantFrom('\n', '\r\n'), async (all, end) => {
      const lines = all.flatMap(([name, number, notes]) => [
        `PackageName: ${name}`,
        `PackageComment: <text>${notes.join(end)}</text>`,
        `PackageVersion: 1.${number}`,
      ])
      expect((await read(TAGS + lines.join(end))).rows).toEqual(
        all.map(([name, number]) => `shop ${name} 1.${number}`),
      )
    }),
    { seed: 16, numRuns: 100 },
  )
})

const graph = (...elements) => ({
  '@context': 'https://spdx.org/rdf/3.0.1/spdx-context.jsonld',
  '@graph': elements,
})

test('SPDX 3 keeps packages, and the flaws that no assessment takes back', async () => {
  const flaw = (identifier) => ({
    type: 'security_Vulnerability',
    spdxId: `urn:${identifier.at(-1)}`,
    externalIdentifier: [{ externalIdentifierType: 'cve', identifier }],
  })
  const link = (from, relationshipType, ...to) => ({ type: 'Relationship', from, relationshipType, to })
  const { rows, listing, said } = await read(
    graph(
      { type: 'SpdxDocument', spdxId: 'urn:d', name: 'shop' },
      { type: 'Organization', spdxId: 'urn:o', name: 'Acme' },
      {
        type: 'software_Package',
        spdxId: 'urn:a',
        name: 'portal',
        software_packageVersion: '2.0',
        suppliedBy: 'urn:o',
      },
      { type: 'software_Package', spdxId: 'urn:b', software_packageUrl: 'pkg:npm/widget@1.2.3' },
      ...[ID, OTHER, THIRD].map(flaw),
      link('urn:b', 'hasAssociatedVulnerability', 'urn:1', 'urn:2'),
      link('urn:1', 'affects', 'urn:a'),
      link('urn:2', 'doesNotAffect', 'urn:b'),
    ),
  )
  expect(rows).toEqual([`shop portal 2.0 ${ID}`, `shop widget 1.2.3 ${ID}`, `shop ${THIRD}`])
  expect(listing.components[0].vendor).toBe('Acme')
  expect(said).toContain(`(1): ${OTHER}`)
})

test('Syft’s packages keep their source and their distribution', async () => {
  const { format, rows, listing } = await read({
    artifacts: [
      {
        name: 'libssl3',
        version: '3.0.11-1',
        type: 'deb',
        purl: 'pkg:deb/debian/libssl3@3.0.11-1',
        metadata: { source: 'openssl' },
      },
      {
        name: 'tool',
        version: 'UNKNOWN',
        cpes: [{ cpe: 'cpe:2.3:a:acme:tool:*' }],
        metadata: { source: 'registry' },
      },
    ],
    source: { name: 'shop', metadata: { userInput: 'shop:7' } },
    distro: { id: 'debian', versionID: '12' },
  })
  expect([format, ...rows]).toEqual(['syft', 'shop:7 libssl3 3.0.11-1', 'shop:7 tool', 'shop:7 debian 12'])
  expect(listing.components).toMatchObject([
    { source: { name: 'openssl' } },
    { cpe: 'cpe:2.3:a:acme:tool:*' },
    { listsPackages: true },
  ])
  expect(listing.components[1].source).toBeUndefined()
})

const RESULTS = [
  { 'template-id': ID, host: 'https://me:secret@web.test:8443/a', request: 'Cookie: secret' },
  { 'template-id': 'nginx-version', host: 'web.test:443', 'extracted-results': ['nginx/1.24.0'] },
  { 'template-id': OTHER, host: '192.0.2.9:22', 'matcher-status': false },
]

test.each(
  [
    RESULTS,
    RESULTS.map((result) => JSON.stringify(result)).join('\r\n'),
    `[INF] Templates loaded\n[2026-01-02 03:04:05] [\x1b[92m${ID}\x1b[0m] [http] [critical] https://me:secret@web.test:8443/a
[mod-nginx-version:header] [http] [info] https://web.test ["nginx/1.24.0"]\n[${OTHER}] [failed] [tcp] [high] 192.0.2.9:22`,
  ].map((each) => [each]),
)('nuclei’s results give findings, and a failed check gives none (%#)', async (content) => {
  const { format, rows, listing, said } = await read(content)
  expect([format, ...rows]).toEqual(['nuclei', `web.test ${ID}`, 'web.test nginx 1.24.0', '192.0.2.9'])
  expect(said).toMatch(/lists what it found/)
  expect(JSON.stringify([listing.components, said])).not.toContain('secret')
})

test('OpenVAS’s CSV gives the detected product, and a total is no host', async () => {
  const { format, rows } =
    await read(`IP,Hostname,CVSS,NVT Name,NVT OID,CVEs,Affected Software/OS,Product Detection Result
192.0.2.1,,9.8,A flaw,1.3.6,"${ID},${OTHER}",Solr 9.9,"Product: cpe:/a:apache:solr:8.1.0\nMethod: x"
192.0.2.2,db,0.0,Ping,1.3.7,,,
Total,2,9.8,,,2,,
Average,,4.9,,,,,`)
  expect([format, ...rows]).toEqual(['openvas', `192.0.2.1 solr 8.1.0 ${ID} ${OTHER}`, 'db'])
})

test('members of any shape are read or refused', async () => {
  const wrappers = [
    (value) => ({
      artifacts: [value, { name: 'a', cpes: value, metadata: value }],
      source: value,
      distro: value,
      schema: {},
    }),
    (value) => [
      { 'template-id': 'a-detect', host: value, ip: value, info: value, 'extracted-results': value },
      value,
    ],
    (value) =>
      graph(
        { type: 'software_Package', spdxId: value, name: 'a', suppliedBy: value, externalIdentifier: value },
        { type: 'Relationship', relationshipType: 'affects', from: value, to: value },
        value,
      ),
  ]
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...wrappers), fc.jsonValue(), async (wrap, value) => {
      const outcome = await read(wrap(value)).catch((error) => error)
      expect(isAppError(outcome) || outcome.rows.length + outcome.listing.unreadCount > 0).toBe(true)
    }),
    { seed: 16, numRuns: 300 },
  )
})

test.each([
  ['主机别名,主机地址,软件,版本', 'web 192.0.2.1'],
  ['资产标识,服务器地址,软件,版本', 'web 192.0.2.1'],
  ['受影响主机,目标IP,软件,版本', 'web 192.0.2.1'],
])('%s names the host', async (header, expected) => {
  const { components } = (await read(`${header}\nweb,192.0.2.1,nginx,1.24.0`)).listing
  expect(components.map(({ host, ip }) => `${host} ${ip}`)).toEqual([expected])
})

test('unknown headings give columns to map, and import once they are mapped', async () => {
  const file = { fileName: 'a.csv', bytes: Buffer.from('甲,乙,丙\nweb,nginx,1.24.0') }
  const { tables, problem } = await readInventory(file)
  expect([tables[0].columns.map(({ samples }) => samples[0]), problem.en]).toEqual([
    ['web', 'nginx', '1.24.0'],
    expect.stringMatching(/map them/),
  ])
  const mapped = await readInventory({
    ...file,
    mapping: { 1: { columns: { 1: 'host', 2: 'product', 3: 'version' } } },
  })
  expect(mapped.listing.components).toMatchObject([{ host: 'web', product: 'nginx', version: '1.24.0' }])
})
