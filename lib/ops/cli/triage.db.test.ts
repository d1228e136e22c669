import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { db } from '@/lib/platform/db/client'
import { loadCase } from '@/lib/triage/cases/load-case'
import { useDatabase } from '@/test/database'
import { publishFlaw } from '@/test/evidence'
import { temporaryFolder } from '@/test/folders'
import { nvdJson, nvdPage } from '@/test/intel-records'
import { mockService } from '@/test/mock-service'
import { noticeLines, noticePdf, THREE_FLAWS } from '@/test/notices'
import { scanOf } from '@/test/scans'
import { triage } from './triage'

const printed = vi.hoisted(() => ({ result: null, progress: '' }))
vi.mock('./with-database', () => ({ withDatabase: (work) => work() }))
vi.mock('./output', async (original) => ({
  ...(await original()),
  printResult: (value) => Object.assign(printed, { result: value }),
  printProgress: (text) => Object.assign(printed, { progress: `${printed.progress}${text}\n` }),
}))
// So that every answer comes after a look-up's patience has run out.
vi.mock('@/lib/evidence/intel/service', async (original) => ({
  ...(await original()),
  waitAtMost: async (_ms, _work, late) => late,
}))

useDatabase()
beforeAll(() => installBuiltIns())

const NO = { ask_asset_check: { finding: 'no' } }
const ASSETS = '主机名,软件,版本\nshop-01,Vendure,3.5.6\noa-01,泛微e-cology,9.5\n'

async function run(notice, files, options = {}) {
  const folder = temporaryFolder(files)
  const [subject, out] = [path.join(folder, '通知'), options.out ?? path.join(folder, 'out')]
  writeFileSync(subject, notice)
  printed.progress = ''
  const paths = Object.fromEntries(Object.keys(files).map((name) => [name, path.join(folder, name)]))
  await triage(subject, { out, lang: 'zh', ...paths, ...options })
  return { ...printed, written: readdirSync(out) }
}

test('several flaws get a triage each and one report, and a bare "no" clears none of them', async () => {
  const answers = JSON.stringify({ ...NO, 用友NC反序列化漏洞: NO })
  const { result, progress, written } = await run(noticePdf(noticeLines({ flaws: THREE_FLAWS })), {
    answers,
    assets: ASSETS,
  })
  expect(progress).toContain('Number: 示网办〔2026〕18号')
  expect(progress).toContain('ask_asset_check did not say which of the 3')
  expect([result, ...result.otherRuns].map(({ verdict }) => verdict.status)).toEqual([
    'affected',
    'affected',
    'not_affected',
  ])
  expect(written).toEqual([path.basename(result.combinedReport)])
})

test('--id picks one flaw, --notice overrides, and the same assets are not stored twice', async () => {
  const files = { assets: ASSETS, notice: '{"issuer": "省网信办", "rating": "low"}' }
  const text = noticeLines({ flaws: THREE_FLAWS }).join('\n')
  await run('CVE-2026-40887', { assets: ASSETS })
  const { result, written } = await run(text, files, { id: 'cve-2026-40887' })
  expect(result.input.notice).toMatchObject({
    issuer: '省网信办',
    rating: 'low',
    deadline: '2026-04-24T17:00',
  })
  expect(written).toEqual([result.reports[0].fileName])
  expect(await db().inventory.count()).toBe(1)
})

test('a misspelt key or an unknown id starts nothing', async () => {
  const [text, before] = [noticeLines({ flaws: THREE_FLAWS }).join('\n'), await db().run.count()]
  await expect(run(text, { answers: JSON.stringify({ 'CVE-2099-0001': NO }) })).rejects.toMatchObject({
    code: 'unknown-question',
  })
  await expect(run(text, {}, { id: 'CVE-2099-0001' })).rejects.toMatchObject({ code: 'id-not-in-text' })
  expect(await db().run.count()).toBe(before)
})

test.each([
  ['one flaw', 'CVE-2026-40887'],
  ['a notice of several', noticeLines({ flaws: THREE_FLAWS }).join('\n')],
])('a second report on %s leaves the first as it is', async (_, text) => {
  const out = temporaryFolder()
  const [first] = (await run(text, { assets: ASSETS }, { out })).result.files
  const before = readFileSync(first)
  const { result, progress } = await run(text, {}, { out })
  expect(result.files).toEqual([first.replace(/\.docx$/, ' (2).docx')])
  expect(readFileSync(first).equals(before)).toBe(true)
  expect(readFileSync(result.files[0]).equals(before)).toBe(false)
  expect(progress).toContain('is kept')
})

test('a slow answer of NVD’s is waited for, since no later look-up would get it', async () => {
  const id = 'CVE-2024-90001'
  const nvd = await mockService((reply) => reply.end(JSON.stringify(nvdPage([nvdJson(id)]))))
  vi.stubEnv('PAICHA_NVD_URL', nvd.url)
  onTestFinished(() => vi.unstubAllEnvs())
  const { intelligence } = await loadCase((await run(id, {})).result.id)
  expect(intelligence.sources).toContainEqual(expect.objectContaining({ source: 'nvd', status: 'found' }))
})

test('a source that fails is named once, although another has the record', async () => {
  const id = 'CVE-2024-90002'
  await publishFlaw(id)
  vi.stubEnv('PAICHA_NVD_URL', (await mockService((reply) => reply.writeHead(500).end())).url)
  onTestFinished(() => vi.unstubAllEnvs())
  const { progress } = await run(id, {})
  expect(progress.match(/Warning: NVD.*/g)).toEqual([expect.stringContaining('500')])
})

test('a scan clears no host', { timeout: 120_000 }, async () => {
  const assets = 'host,product,version\nold,Acme Gate,1.2.0\nnew,Acme Gate,3.0.0\n'
  const { result, progress } = await run(await scanOf(), { assets })
  expect(progress).toContain('Not read, so no host is cleared: Text was recognised in a picture')
  const { hosts } = await loadCase(result.id)
  expect(Object.fromEntries(hosts.map(({ host, status }) => [host, status]))).toEqual({
    old: 'affected',
    new: 'unknown',
  })
})
