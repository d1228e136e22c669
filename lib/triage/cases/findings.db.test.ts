import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { importInventory } from '@/lib/evidence/inventory/inventories'
import { blockText } from '@/lib/report/document/model'
import { renderCurrent } from '@/lib/report/files/reports'
import { useDatabase } from '@/test/database'
import { publishFlaw, uploadAssets } from '@/test/evidence'
import { ANALYST, answerAll, openTriage } from '@/test/runs'
import { loadGuidance } from './guidance'
import { loadCase } from './load-case'

useDatabase()

const [LIBRARY, KERNEL, PROGRAM] = ['CVE-2099-0001', 'CVE-2099-0002', 'CVE-2099-0003']
const PLAIN = Array.from({ length: 300 }, (_, at) => `web-${at},nginx,1.24.0,,`)

beforeAll(async () => {
  await installBuiltIns()
  await publishFlaw(LIBRARY, { product: 'Log4j' })
  await publishFlaw(KERNEL, { product: 'Linux kernel' })
  await publishFlaw(PROGRAM)
})

async function compare(id: string, ...inventoryIds: string[]) {
  const triage = await loadCase((await openTriage(id, { inventoryIds })).id)
  return {
    rows: Object.fromEntries(triage.hosts.map(({ host, status }) => [host, status])),
    counted: triage.comparison.inventories.map(({ withoutLibraries = 0 }) => withoutLibraries),
  }
}

const reportOn = async (runId: string) =>
  (await renderCurrent(runId, 'zh')).model.body.map(blockText).join('')

test('hosts that list no libraries are one group in the question and in the report', async () => {
  const run = await openTriage(LIBRARY, { inventoryId: await uploadAssets([...PLAIN, 'bare,,,,']) })
  const triage = await loadCase(run.id)
  expect(triage.hosts).toEqual([])
  expect((await loadGuidance(triage)).asset.map(({ en }) => en).join()).toMatch(/300 hosts outside the table/)

  await answerAll(run.id, { ask_asset_check: { finding: 'no' } })
  const text = await reportOn(run.id)
  expect(text).toContain('此外，300台主机的台账未登记内含组件')
  expect(text).toContain('核实台账未登记内含组件的300台主机')
  expect(text).not.toMatch(/不受该漏洞（[^）]*）影响。特此报告。$/)
})

test('the report says why products that bundle the library are not verified', async () => {
  const rows = ['a,Solr,8.10.0,,', 'b,Elasticsearch,7.10.0,,', 'c,Elasticsearch,7.9.0,,', 'd,Log4j,,,']
  const run = await openTriage(LIBRARY, { inventoryId: await uploadAssets(rows) })
  expect(await reportOn(run.id)).toContain(
    '有3台主机因所运行的软件可能含有Log4j而列为状态不明：Elasticsearch（2台）、Solr（1台）。',
  )
})

test('a flaw in a program has no such group', async () => {
  const run = await openTriage(PROGRAM, { inventoryId: await uploadAssets(PLAIN) })
  await answerAll(run.id, { ask_asset_check: { finding: 'no' } })
  expect(await reportOn(run.id)).toMatch(/不受该漏洞（[^）]*）影响。特此报告。$/)
})

test('a host is counted once, and not at all with a row or with an SBOM', async () => {
  const ledger = await uploadAssets([
    'search,Elasticsearch,7.10.0,,',
    'shop,nginx,1.24.0,,',
    'mail,Postfix,3.5.1,,',
  ])
  const bom = {
    bomFormat: 'CycloneDX',
    metadata: { component: { name: 'shop' } },
    components: [{ purl: 'pkg:maven/com.example/kit@1.0.0' }],
  }
  const sbom = await importInventory(ANALYST, {
    fileName: 'bom.json',
    bytes: Buffer.from(JSON.stringify(bom)),
  })
  const second = await uploadAssets(['mail,Dovecot,2.3.1,,', 'dns,BIND,9.18.1,,'])
  expect(await compare(LIBRARY, ledger, sbom.id, second)).toEqual({
    rows: { search: 'unknown' },
    counted: [1, 0, 1],
  })
})

test('a scan counts as a list of libraries only if it lists those without findings too', async () => {
  const scan = async (more: object) => {
    const Vulnerabilities = [
      { VulnerabilityID: PROGRAM, PkgName: 'com.example:kit', InstalledVersion: '1.0.0' },
    ]
    const report = { SchemaVersion: 2, Results: [{ Type: 'jar', Vulnerabilities, ...more }] }
    return (await importInventory(ANALYST, { fileName: 'scan', bytes: Buffer.from(JSON.stringify(report)) }))
      .id
  }
  const whole = await scan({ Packages: [{ Name: 'com.example:other', Version: '1.0.0' }] })
  expect((await compare(LIBRARY, await scan({}))).counted).toEqual([1])
  expect((await compare(LIBRARY, whole)).counted).toEqual([0])
  expect((await compare(KERNEL, whole)).counted).toEqual([1])
})

test('for the kernel, a distribution gets a row unless another inventory gives its kernel, and Windows is not counted', async () => {
  const systems = await uploadAssets([
    'a,CentOS,7.9,,',
    'b,Ubuntu,22.04,,',
    'c,Windows Server 2019,,,',
    'd,nginx,1.24.0,,',
  ])
  const kernels = await uploadAssets(['b,Linux kernel,2.12.1,,'])
  expect(await compare(KERNEL, systems, kernels)).toEqual({
    rows: { a: 'unknown', b: 'not_affected' },
    counted: [1, 0],
  })
})

test('neither a product’s own purl nor a suppressed finding is a list of libraries', async () => {
  const count = async (text: string) => {
    const { id } = await importInventory(ANALYST, { fileName: 'list', bytes: Buffer.from(text) })
    return (await compare(LIBRARY, id)).counted
  }
  const purls = Array.from({ length: 10 }, (_, at) => `pkg:maven/com.example/kit${at}@1.0.0`)
  const sheet = (some: string[]) => ['host,purl', ...some.map((purl) => `a,${purl}`)].join('\n')
  const grype = { source: {}, matches: [], ignoredMatches: [{ artifact: { purl: purls[0] } }] }
  expect(await count(sheet(purls.slice(0, 1)))).toEqual([1])
  expect(await count(JSON.stringify(grype))).toEqual([1])
  expect(await count(sheet(purls))).toEqual([0])
})
