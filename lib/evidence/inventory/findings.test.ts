import { expect, test } from 'vitest'
import { workbook } from '@/test/workbooks'
import { readInventory } from './read-inventory'

const [ID, OTHER] = ['CVE-2099-0001', 'CVE-2099-0002']

async function read(content) {
  const isRaw = typeof content === 'string' || content instanceof Uint8Array
  const bytes = Buffer.from(isRaw ? content : JSON.stringify(content))
  const { components, warnings } = (await readInventory({ fileName: 'scan', bytes })).listing
  return {
    kept: components.flatMap(({ host, product, findings }) =>
      findings.map((id) => `${host} ${product} ${id}`),
    ),
    told: warnings.flatMap(({ en }) => en.match(/CVE-2099-\d+/g) ?? []),
  }
}

const WORKLOAD = {
  Namespace: 'shop',
  Kind: 'Deployment',
  Name: 'api',
  Results: [
    { Type: 'npm', Vulnerabilities: [{ VulnerabilityID: ID, PkgName: 'widget', InstalledVersion: '1.0.0' }] },
  ],
}
const OPERATOR = {
  kind: 'VulnerabilityReport',
  metadata: {
    namespace: 'shop',
    name: 'replicaset-api-1',
    labels: { 'trivy-operator.resource.name': 'api' },
  },
  report: { vulnerabilities: [{ vulnerabilityID: ID, resource: 'widget', installedVersion: '1.0.0' }] },
}

test.each([
  ...['Resources', 'Findings', 'Vulnerabilities', 'Misconfigurations'].map((list) => ({
    ClusterName: 'c',
    [list]: [WORKLOAD],
  })),
  { Findings: [WORKLOAD] },
  OPERATOR,
  { kind: 'List', items: [OPERATOR] },
])('Trivy’s cluster layout %# keeps each workload’s findings', async (report) => {
  expect(await read(report)).toEqual({ kept: [`shop/api widget ${ID}`], told: [] })
})

test('CycloneDX’s older extension is read inside a component and beside it', async () => {
  const found = (id, ref) =>
    `<v:vulnerabilities><v:vulnerability ref="${ref}"><v:id>${id}</v:id></v:vulnerability></v:vulnerabilities>`
  const xml = `<bom xmlns:v="urn:v"><components><component><name>inner</name>${found(ID, 'urn:uuid:1')}</component>
    <component bom-ref="o"><name>outer</name></component></components>${found(OTHER, 'o')}</bom>`
  expect(await read(xml)).toEqual({ kept: [`scan inner ${ID}`, `scan outer ${OTHER}`], told: [] })
})

test('a CycloneDX finding that points at no listed component stays with the host', async () => {
  const vulnerabilities = [
    { id: ID, affects: [{ ref: 'pkg:npm/widget@1.0.0' }, { ref: 'self' }] },
    { id: OTHER },
    { id: 'CVE-2099-0003', analysis: { state: 'not_affected' } },
  ]
  const metadata = { component: { name: 'shop', type: 'application', 'bom-ref': 'self' } }
  expect(await read({ bomFormat: 'CycloneDX', metadata, vulnerabilities })).toEqual({
    kept: [`shop shop ${ID}`, `shop widget ${ID}`, `shop null ${OTHER}`],
    told: ['CVE-2099-0003'],
  })
})

test.each(
  Object.entries({
    Tenable: `asset.name;asset.display_ipv4_address;definition.id;definition.cve\nweb;192.0.2.1;1;${ID}, ${OTHER}`,
    'OpenVAS CSV': `IP,Hostname,NVT Name,NVT OID,CVEs\n192.0.2.1,web,A flaw,1.3.6,${ID}\n192.0.2.1,web,${OTHER},${OTHER},`,
    'OpenVAS XML': `<report><report><results><result><host>192.0.2.1<hostname>web</hostname></host>
      <nvt><cve>${ID}</cve><refs><ref type="cve" id="${OTHER}"/></refs></nvt></result></results></report></report>`,
    'ids inside the flaw’s name': `主机名,漏洞名称,等级\nweb,某组件 代码执行漏洞(${ID})【原理扫描】,高\nweb,某漏洞（${OTHER.toLowerCase()}）,中`,
    'two columns of ids': `主机名,漏洞编号,CVE编号\nweb,${ID},${OTHER}`,
    'a Nessus patch summary': `<NessusClientData_v2><ReportHost name="web"><HostProperties>
      <tag name="patch-summary-cves-1">${ID}, ${OTHER}</tag></HostProperties></ReportHost></NessusClientData_v2>`,
  }),
)('%s keeps its ids', async (_, file) => {
  const { kept, told } = await read(file)
  expect([kept.sort(), told]).toEqual([[`web null ${ID}`, `web null ${OTHER}`], []])
})

test('nmap’s scripts give findings, except where they found the host safe or only quote an id', async () => {
  const check = (state, id) => `&#xa;  ${state}:&#xa;  A flaw&#xa;    State: ${state}&#xa;    IDs:  CVE:${id}`
  const xml = `<nmaprun start="1"><host><address addr="192.0.2.1"/><ports><port portid="22"><state state="open"/>
    <service product="OpenSSH"/><script id="vulners" output="cpe:/a:x:y: ${ID} 5.0"/>
    <script id="http-title" output="All about CVE-2099-0004"/></port></ports>
    <hostscript><script id="smb-vuln" output="${check('NOT VULNERABLE', 'CVE-2099-0003')}${check('VULNERABLE', OTHER)}"/></hostscript>
    </host></nmaprun>`
  expect(await read(xml)).toEqual({
    kept: [`192.0.2.1 OpenSSH ${ID}`, `192.0.2.1 null ${OTHER}`],
    told: ['CVE-2099-0004', 'CVE-2099-0003'],
  })
})

test('an SPDX package’s advisory is a finding, and the link to a fix is not', async () => {
  const link = (referenceType, id) => ({ referenceType, referenceLocator: `https://example.test/${id}` })
  const packages = [{ name: 'widget', externalRefs: [link('advisory', ID), link('fix', OTHER)] }]
  expect(await read({ spdxVersion: 'SPDX-2.3', packages })).toEqual({
    kept: [`scan widget ${ID}`],
    told: [OTHER],
  })
})

test('ids in a workbook’s column that is not read are named', async () => {
  const rows = [
    ['主机名', '软件名称', '已修复漏洞'],
    ['web', 'nginx', ID],
  ]
  expect(await read(workbook({ hosts: { rows } }))).toEqual({ kept: [], told: [ID] })
})

const PROGRAMS = `The following software are installed on the remote host :

7-Zip 23.01 (x64)  [version 23.01]  [installed on 2024/01/02]
Widget

The following updates are installed :

  KB5000001  [version 1]`

test.each([
  [
    `<NessusClientData_v2><ReportHost name="a"><HostProperties><tag name="operating-system">Windows 10</tag></HostProperties>
      <ReportItem pluginID="20811"><plugin_output>${PROGRAMS}</plugin_output></ReportItem></ReportHost></NessusClientData_v2>`,
    ['a 7-Zip 23.01 (x64) 23.01', 'a Widget null', 'a Windows 10 null'],
  ],
  [`asset.name,definition.id,output\na,20811,"${PROGRAMS}"`, ['a 7-Zip 23.01 (x64) 23.01', 'a Widget null']],
  ['asset.name,asset.operating_system,definition.id\na,CentOS Linux 7,1', ['a CentOS Linux 7 null']],
  [
    `<nmaprun><host><address addr="10.0.0.1"/><os><osmatch><osclass><cpe>cpe:/o:linux:linux_kernel:4</cpe></osclass></osmatch></os></host></nmaprun>`,
    ['10.0.0.1 linux_kernel null'],
  ],
  [
    `<report><results><result><host>10.0.0.1<hostname>a</hostname></host><nvt/></result></results>
      <host><ip>10.0.0.1</ip><detail><name>App</name><value>cpe:/a:apache:solr:8.1.0</value></detail></host>
      <host><ip>10.0.0.2</ip></host></report>`,
    ['a null null', 'a solr 8.1.0', '10.0.0.2 null null'],
  ],
])('what a scanner detected is kept without a finding (%#)', async (text, expected) => {
  const { components } = (await readInventory({ fileName: 'scan', bytes: Buffer.from(text) })).listing
  expect(components.map(({ host, product, version }) => `${host} ${product} ${version}`)).toEqual(expected)
})

test.each([
  ['spdxVersion: "SPDX-2.3"\npackages:\n- name: widget', /SPDX as YAML/],
  ['<Document><spdxVersion>SPDX-2.3</spdxVersion></Document>', /SPDX as YAML, XML/],
])('a form of SPDX that is not read is refused by name (%#)', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message)
})

test.each([
  'Total,,,,,',
  'Total,2,,17.3,,',
  'Total results: 2,,,,,',
  ',Total (2),,9.8,High,',
  '合计,,,9.8,,2个',
])('the last row of a scanner’s table, %s, is no host', async (last) => {
  const rows = ['IP,Hostname,Port,CVSS,NVT Name,CVEs', `192.0.2.1,total,443,9.8,A flaw,${ID}`, last]
  const { listing } = await readInventory({ fileName: 'scan.csv', bytes: Buffer.from(rows.join('\n')) })
  expect(listing.components.map(({ ip }) => ip)).toEqual(['192.0.2.1'])
})
