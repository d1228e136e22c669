import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { pack } from 'tar-stream'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { cnvdXml, cveJson, kevJson, nvdJson, nvdPage, osvJson } from '@/test/intel-records'
import { foundAnything, importFile, importPaths } from './import'
import { listUnfinishedImports } from './import/checkpoints'
import { loadCve } from './sources/cve'
import { loadKev } from './sources/kev-catalog'
import { loadRows } from './store'

useDatabase()

const IDS = ['CVE-2099-0001', 'CVE-2099-0002', 'CVE-2099-0003']
const [A, B, C] = IDS.map((id) => JSON.stringify(cveJson(id)))
const PRETTY = JSON.stringify(
  IDS.map((id) => cveJson(id)),
  null,
  2,
)
const LINES = [A, B, C].join('\n')
const bytes = (content) => (typeof content === 'string' ? Buffer.from(content) : content)
const zip = (files, level = 6) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytes(content)])), {
    level,
  })

async function tarGz(files) {
  const archive = pack()
  for (const [name, content] of Object.entries(files)) archive.entry({ name }, content)
  archive.finalize()
  return gzipSync(await buffer(archive))
}

let folder = ''
async function write(name, content) {
  const path = join(folder, name)
  await mkdir(dirname(path), { recursive: true })
  await writeFile(path, content)
  return path
}
const upload = async (content) => importFile(await write('spooled', await content), 'upload')
const messages = (result) => result.problems.map(({ file, message }) => `${file}: ${message.en}`)

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'paicha-import-test-'))
  await db().intelRecord.deleteMany()
  await db().intelCatalog.deleteMany()
})
afterEach(() => rm(folder, { recursive: true }))

test.each([
  ['an array', PRETTY],
  ['JSON lines', LINES],
  ['files joined together', IDS.map((id) => JSON.stringify(cveJson(id), null, 1)).join('')],
  ['a mark and CRLF', `\uFEFF${PRETTY.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\uFEFF${PRETTY}`, 'utf16le')],
  ['big-endian UTF-16 with no mark', Buffer.from(LINES, 'utf16le').swap16()],
  ['gzip', gzipSync(LINES)],
  [
    'a zip in a zip',
    zip({ 'cves.zip': zip({ 'a/1.json': A, 'a/2.json': B, 'b/3.json': C, 'delta.json': '{"new":[]}' }) }),
  ],
  ['tar.gz', tarGz({ 'README.md': 'x'.repeat(300_000), 'a.json': A, 'more.jsonl': `${B}\n${C}` })],
])('imports %s', async (_name, content) => {
  expect(await upload(content)).toMatchObject({ records: 3, problems: [] })
  expect((await loadCve(IDS[2])).record).toMatchObject({
    origin: 'import',
    description: 'Acme Gate trusts a "{" header. 网关',
  })
})

test('imports across batches and chunks, and a repeat changes nothing', async () => {
  const records = Array.from({ length: 1200 }, (_, index) =>
    cveJson(`CVE-2099-${10_000 + index}`, { title: 'nul \0 \\' }),
  )
  const path = await write('many.json', JSON.stringify(records))
  const progress = []
  await importPaths([path], (soFar) => progress.push(soFar.records))
  expect(progress).toEqual([500, 1000, 1200])
  expect(await importPaths([path])).toMatchObject({ records: 0, unchanged: 1200, problems: [] })
})

test('an older record never replaces a newer one', async () => {
  const at = (dateUpdated) => JSON.stringify(cveJson(IDS[0], {}, { dateUpdated }))
  expect(await upload([at('2024-05-01'), at('2024-01-01'), at(null)].join('\n'))).toMatchObject({
    records: 1,
    unchanged: 2,
  })
  expect((await loadCve(IDS[0])).record.updatedAt).toBe('2024-05-01T00:00:00.000Z')
})

test('skips other kinds of file in a folder, but not a failed download', async () => {
  await write('cve/a.json', A)
  await write('README.md', '[a link](x) and "cveMetadata"')
  await write('v4/CVE-2099-0001.json', '{"CVE_data_meta":{"ID":"CVE-2099-0001"}}')
  await write('cve/CVE-2099-0002.json', '<html>Sign in</html>')
  await symlink(folder, join(folder, 'loop'))
  const result = await importFile(folder, 'feed')
  expect(result.records).toBe(1)
  expect(result.skipped.map(({ file }) => file)).toEqual(['feed/README.md', 'feed/v4/CVE-2099-0001.json'])
  expect(messages(result)).toEqual([
    expect.stringContaining('feed/cve/CVE-2099-0002.json: This is a web page.'),
  ])
})

describe('bad input', () => {
  const flipped = Buffer.from(
    Buffer.from(zip({ 'a.json': A, 'b.json': B }, 0))
      .toString('latin1')
      .replace('Gate', 'Fate'),
    'latin1',
  )

  test.each([
    ['a line cut off', `${A}\n${B.slice(0, 70)}\n${C}`, 2, /Record 2, from line 2: This is not valid JSON/],
    ['a first line cut off', `${A.slice(0, 25)}\n${B}\n${C}`, 2, /Record 1, from line 1/],
    ['a bad id', PRETTY.replace(IDS[1], 'CVE-1'), 2, /Record 2, from line \d+: .*"CVE-1", not a CVE id/],
    ['a stray item', `[7,${A}]`, 1, /Record 1.*no "cveMetadata"/],
    ['an array cut off between items', `[${A},${B}`, 2, /Record 3.*ends before/],
    ['an empty file', '', 0, /empty/],
    ['another kind of file', '{"a":1}', 0, /Only CVE JSON 5/],
    ['a cut-off gzip', gzipSync(LINES).subarray(0, 60), 0, /damaged or cut off/],
    ['a cut-off zip', zip({ 'a.json': A }).subarray(0, 90), 0, /damaged or cut off/],
    ['a changed byte in a zip', flipped, 1, /upload\/a.json: .*checksum/],
    [
      'endless nesting',
      Array.from({ length: 9 }).reduce((inner) => gzipSync(inner), A),
      0,
      /nested more than/,
    ],
    ['an archive of other files', zip({ 'README.md': 'hello' }), 0, /No CVE record or KEV catalog/],
  ])('reports %s and imports the rest', async (_name, content, records, message) => {
    const result = await upload(content)
    expect([result.records, messages(result)]).toEqual([records, [expect.stringMatching(message)]])
  })

  test('reports a tar.gz that ends inside a file', async () => {
    const noise = Array.from({ length: 60_000 }, (_, index) => Math.sin(index)).join()
    const whole = await tarGz({ 'a.json': A, 'noise.txt': noise, 'b.json': B })
    const result = await upload(whole.subarray(0, whole.length / 2))
    expect([result.records, messages(result)]).toEqual([1, [expect.stringContaining('damaged or cut off')]])
  })

  test('refuses a missing path before importing anything', async () => {
    await expect(importPaths([await write('a.json', A), join(folder, 'gone')])).rejects.toMatchObject({
      code: 'path-not-found',
    })
    expect(await loadCve(IDS[0])).toBeNull()
  })
})

describe('the KEV catalog', () => {
  const later = (ids) => kevJson(ids, '2024-07-01T00:00:00Z')
  beforeEach(async () => {
    expect((await upload(JSON.stringify(kevJson(IDS)))).kevEntries).toBe(3)
  })

  test('is replaced by a newer one and not by an older one', async () => {
    expect(await upload(JSON.stringify(kevJson(IDS.slice(1), '2023-01-01')))).toMatchObject({
      kevEntries: 0,
      problems: [],
    })
    expect((await loadKev(IDS[0])).entry).not.toBeNull()
    expect((await upload(JSON.stringify(later(IDS.slice(1))))).kevEntries).toBe(2)
    expect((await loadKev(IDS[0])).entry).toBeNull()
  })

  test.each([
    [JSON.stringify(later([])), 'no entries'],
    [JSON.stringify({ ...later(IDS.slice(1)), count: 3 }), '"count" is 3 but it holds 2'],
    [JSON.stringify(later(['oops', ...IDS.slice(1)])), 'entry 1 has no valid'],
    [JSON.stringify(later(IDS.slice(2))), 'less than half'],
    [JSON.stringify(later(IDS)).slice(0, -40), 'not valid JSON'],
  ])('is kept when the new one is not whole (%#)', async (text, cause) => {
    expect(messages(await upload(text))).toEqual([expect.stringContaining(cause)])
    expect(await loadKev(IDS[0])).toMatchObject({
      releasedAt: new Date('2024-06-01T12:00Z'),
      entry: { vendor: 'Acme' },
    })
  })
})

describe('the other sources', () => {
  const [ID] = IDS
  const json = (value) => JSON.stringify(value, null, 1)
  const YAML =
    'id: PYSEC-2099-1\nmodified: 2024-01-01T00:00:00Z\nwithdrawn: null\naffected:\n- versions: [2.10]\n'
  const LEGACY = { cve: { CVE_data_meta: { ID } }, impact: { baseMetricV2: { cvssV2: { baseScore: 5 } } } }

  test.each([
    ['an NVD page', json(nvdPage([nvdJson(ID)])), { nvd: 1 }],
    [
      'an NVD page with its list first',
      json({ vulnerabilities: [nvdJson(ID)], format: 'NVD_CVE' }),
      { nvd: 1 },
    ],
    ['NVD items', json([nvdJson(ID), nvdJson(IDS[1]).cve]), { nvd: 2 }],
    ['an NVD 1.1 feed', gzipSync(json({ CVE_data_type: 'CVE', CVE_Items: [LEGACY] })), { nvd: 1 }],
    ['an OSV reply', json({ vulns: [osvJson('GO-2099-0001', [ID])] }), { osv: 1 }],
    ['two YAML documents', `${YAML}---\n${YAML.replace('-1', '-2')}`, { osv: 2 }],
    ['an EPSS reply', json({ 'status-code': 200, total: 1, data: [{ cve: ID, epss: '0.1' }] }), { epss: 1 }],
    [
      'one CVE from several sources',
      zip({ a: A, b: `cve,epss\n${ID},0`, c: cnvdXml(['CNVD-2099-00001', ID]) }),
      { cve: 1, epss: 1, cnvd: 1 },
    ],
    ['an empty NVD page', json(nvdPage([])), {}],
    ['an empty CNVD week', '<vulnerabilitys />', {}],
  ])('imports %s', async (_name, content, bySource) => {
    const result = await upload(content)
    expect([result.bySource, messages(result), foundAnything(result)]).toEqual([bySource, [], true])
  })

  test('a version in YAML stays text', async () => {
    await upload(YAML)
    const [{ bodyJson }] = await loadRows('osv', ['PYSEC-2099-1'])
    expect(JSON.parse(bodyJson)).toMatchObject({ withdrawn: null, affected: [{ versions: ['2.10'] }] })
  })

  test.each([
    ['a bad NVD item', json(nvdPage([nvdJson('x'), nvdJson(ID)])), 1, /Record 1, from line 6: .*"id" is "x"/],
    ['a cut-off NVD feed', json(nvdPage([nvdJson(ID)])).slice(0, -4), 1, /ends before/],
    ['an empty EPSS score', `cve,epss\n${ID},\n${IDS[1]},0.2`, 1, /line 2: .*"epss" is ""/],
    ['cut-off XML', cnvdXml(['CNVD-2099-00001']).slice(0, -9), 1, /ends before/],
    [
      'XML entities',
      '<!DOCTYPE vulnerabilitys [<!ENTITY a "b">]><vulnerabilitys>&a;</vulnerabilitys>',
      0,
      /entities/,
    ],
    ['deep XML', cnvdXml(['<a>'.repeat(9999)]), 0, /nested more than/],
    ['a deep record', `${A}\n{"a":${'['.repeat(500)}${']'.repeat(500)}}\n${B}`, 2, /nested more than/],
    ['endless brackets', '['.repeat(1e6), 0, /nested more than/],
    ['deep YAML', `${YAML}a: ${'['.repeat(9999)}`, 0, /nested more than/],
    [
      'OSV ids without their records',
      json({ vulns: [{ id: 'GO-2099-0001', modified: '2025-01-01' }] }),
      0,
      /another kind/,
    ],
  ])('reports %s', async (_name, content, records, message) => {
    const result = await upload(content)
    expect([result.records, messages(result)]).toEqual([records, [expect.stringMatching(message)]])
  })

  test('refuses a zip entry by the size that it declares', async () => {
    const archive = Buffer.from(zip({ 'a.json': A }))
    archive.writeUInt32LE(2 ** 31, archive.lastIndexOf('PK\x01\x02') + 24)
    expect(messages(await upload(archive))).toEqual([expect.stringContaining('200 times its size')])
  })
})

describe('an interrupted import', () => {
  const records = Array.from({ length: 700 }, (_, index) =>
    JSON.stringify(cveJson(`CVE-2099-${10_000 + index}`)),
  )
  const files = {
    '0.json': '{"cveMetadata":7}',
    ...Object.fromEntries(records.map((text, index) => [`${1000 + index}.json`, text])),
  }
  const interrupt = (path) =>
    expect(
      importFile(path, 'feed', () => {
        throw new Error('stopped')
      }),
    ).rejects.toThrow('stopped')

  test.each([
    ['a zip in a zip', () => zip({ 'inner.zip': zip(files, 0) }, 0)],
    ['one file', () => gzipSync(Object.values(files).join('\n'))],
  ])('of %s goes on where it stopped', async (_name, make) => {
    const path = await write('feed', make())
    await interrupt(path)
    expect(await listUnfinishedImports()).toMatchObject([{ name: 'feed', recordsRead: 499 }])
    // Whatever was written again would come back.
    await db().intelRecord.deleteMany()
    const result = await importFile(path, 'feed')
    expect(result).toMatchObject({ records: 700, resumed: 499, unchanged: 0, problems: [{}] })
    expect([await db().intelRecord.count(), await listUnfinishedImports()]).toEqual([201, []])
  })

  test('starts over when the file has changed', async () => {
    await interrupt(await write('feed', records.join('\n')))
    expect(await upload(records.join('\n').replace('Gate', 'Fate'))).toMatchObject({
      records: 201,
      unchanged: 499,
      resumed: 0,
    })
  })
})
