import { mkdir, mkdtemp, rm, symlink, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { pack } from 'tar-stream'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { db } from '@/lib/db/client'
import { useDatabase } from '@/test/database'
import { loadCve } from './cve/store'
import { importFile, importPaths } from './import'
import { loadKev } from './kev/store'
import { cveJson, kevJson } from './test-records'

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
  await write('nvd/CVE-2099-0001.json', '{"format":"NVD_CVE","vulnerabilities":[]}')
  await write('cve/CVE-2099-0002.json', '<html>Sign in</html>')
  await symlink(folder, join(folder, 'loop'))
  const result = await importFile(folder, 'feed')
  expect(result.records).toBe(1)
  expect(result.skipped.map(({ file }) => file)).toEqual(['feed/README.md', 'feed/nvd/CVE-2099-0001.json'])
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
