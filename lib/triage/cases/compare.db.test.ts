import { strFromU8, unzipSync } from 'fflate'
import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { blockText } from '@/lib/report/document/model'
import { renderCurrent } from '@/lib/report/files/reports'
import { pickCells } from '@/lib/triage/rules/hosts/host-table'
import { useDatabase } from '@/test/database'
import { publishFlaw, uploadAssets } from '@/test/evidence'
import { ANALYST, answer, answerAll, openQuestions, openTriage } from '@/test/runs'
import { readSheets } from '@/test/workbooks'
import { setFacts, setHosts } from './change-case'
import { compareInventories, decideProposals } from './compare'
import { exportHostSheet, importHostSheet } from './exchange'
import { loadCase } from './load-case'

useDatabase()

const ID = 'CVE-2099-0001'
const ROWS = [
  'edge,gatekeeper,2.9.0,yes,low',
  'safe,gatekeeper,2.10.0,no,',
  'blank,gatekeeper,,,',
  'other,nginx,1.24.0,,',
]
let inventoryId: string

beforeAll(async () => {
  await installBuiltIns()
  await publishFlaw(ID)
  inventoryId = await uploadAssets(ROWS)
})

const statuses = async (runId) =>
  Object.fromEntries((await loadCase(runId)).hosts.map(({ host, status }) => [host, status]))
const reportText = async (runId) => (await renderCurrent(runId, 'zh')).model.body.map(blockText).join('')

it('counts a match as affected before anyone answers, and says what was compared', async () => {
  const run = await openTriage(ID, { inventoryId })
  expect(openQuestions(run)).toEqual(['ask_asset_check'])
  expect(run.verdict).toMatchObject({ status: 'affected', level: 'high' })
  expect(await statuses(run.id)).toEqual({ edge: 'affected', safe: 'not_affected', blank: 'unknown' })
  const text = await reportText(run.id)
  expect(text).toMatch(/资产台账所列4台主机.*其中3台主机与漏洞所涉产品相关/)
  expect(text).toContain('1台受影响；1台不在影响范围内；1台状态不明')
})

it('never answers for the analyst when nothing matches', async () => {
  const run = await openTriage(ID, {
    inventoryIds: [await uploadAssets(['other,nginx,1.24.0,,', 'bare,,,,'])],
  })
  expect(run.verdict).toMatchObject({
    status: 'under_investigation',
    unconfirmed: expect.arrayContaining(['ask_asset_check']),
  })
  expect(await reportText(run.id)).toMatch(/是否受该漏洞影响尚未核实.*1台主机未登记软件，未能比对/)
})

it('takes a no against a match only with a justification', async () => {
  const { id } = await openTriage(ID, { inventoryId })
  const rows = [
    { host: 'edge', status: 'not_affected' },
    { host: 'blank', status: 'not_affected' },
  ]
  for (const values of [{}, { justification: ' ' }, { hosts: rows }]) {
    await expect(answer(id, 'ask_asset_check', { finding: 'no', ...values })).rejects.toMatchObject({
      code: 'justification-needed',
    })
  }
  const run = await answerAll(id, { ask_asset_check: { finding: 'no', justification: '该模块未编译' } })
  expect(run.verdict).toMatchObject({ status: 'not_affected', level: 'none' })
  expect(await reportText(id)).toMatch(/1台不在影响范围内；2台经人工判定不受影响.*该模块未编译/)
})

it('keeps a match through edits of the table, which cannot clear, remove or forge it', async () => {
  const { id } = await openTriage(ID, { inventoryId })
  const { hosts, hostsVersion } = await loadCase(id)
  const edit = (cells) =>
    setHosts(
      ANALYST,
      id,
      hosts.map((row) => (row.host === 'edge' ? { ...row, ...cells } : pickCells(row))),
      hostsVersion,
    )
  await expect(edit({ status: 'not_affected', match: { status: 'not_affected' } })).rejects.toMatchObject({
    code: 'justification-needed',
  })
  await expect(edit({ host: 'renamed' })).rejects.toMatchObject({ code: 'matched-host-removed' })
  await edit({ status: 'mitigated', criticality: undefined })
  expect((await loadCase(id)).hosts).toMatchObject(
    hosts.map(({ match, criticality }) => ({ match, criticality })),
  )
})

it('proposes what a newer inventory shows as fixed, and remembers that it was affected', async () => {
  const own = await uploadAssets(ROWS)
  const { id } = await openTriage(ID, { inventoryId: own })
  await uploadAssets(['edge,gatekeeper,2.10.1,yes,', 'safe,gatekeeper,2.1.0,no,'], { replaces: own })
  await compareInventories(ANALYST, id, [own])
  expect(await statuses(id)).toEqual({ edge: 'affected', safe: 'affected', blank: 'unknown' })

  const { at } = (await loadCase(id)).comparison
  await decideProposals(ANALYST, id, { at, accepted: [0] })
  expect(await statuses(id)).toEqual({ edge: 'fixed', safe: 'affected', blank: 'unknown' })
  expect((await renderCurrent(id, 'zh')).model.attachments[0].rows.join()).toMatch(
    /原2\.9\.0.*新版本2\.10\.1/s,
  )
  await expect(decideProposals(ANALYST, id, { at, accepted: [0] })).rejects.toMatchObject({
    code: 'proposals-changed',
  })
})

it('matches a flaw with no id by what is typed, and again when that changes', async () => {
  const assets = await uploadAssets(['oa-1,泛微 e-cology,10.57,,', 'oa-2,泛微 e-cology,10.60,,'])
  const facts = { product: '泛微 e-cology' }
  const { id } = await openTriage('泛微 e-cology SQL注入漏洞', { inventoryIds: [assets], facts })
  expect(await statuses(id)).toEqual({ 'oa-1': 'unknown', 'oa-2': 'unknown' })
  await setFacts(ANALYST, id, { ...facts, versions: '10.58之前的版本' })
  expect(await statuses(id)).toEqual({ 'oa-1': 'affected', 'oa-2': 'not_affected' })
})

it('exports a sheet in which text stays text, and reads it back unchanged', async () => {
  const assets = await uploadAssets([
    '"=HYPERLINK(""x"")",gatekeeper,2.1,no,',
    'edge <&>,gatekeeper,2.0.10,yes,',
    '007,gatekeeper,2.20,,',
  ])
  const { id } = await openTriage(ID, { inventoryId: assets })
  const { hosts, hostsVersion } = await loadCase(id)
  await setHosts(
    ANALYST,
    id,
    hosts.map((row) => ({ ...row, owner: 'a\u0001b _x0041_' })),
    hostsVersion,
  )
  const file = await exportHostSheet(id, 'en')
  expect(file.fileName).toMatch(/^vul_hosts_CVE-2099-0001_\d{8}\.xlsx$/)
  const xml = strFromU8(unzipSync(file.bytes)['xl/worksheets/sheet1.xml'])
  expect(xml).not.toMatch(/<f[ >]|<c (?![^>]*t="s")[^>]*[^/]><v>/)
  const [{ rows }] = await readSheets(file.bytes)
  expect(rows.slice(2).map((row) => [row[1], row[5]])).toEqual([
    ['edge <&>', '2.0.10'],
    ['=HYPERLINK("x")', '2.1'],
    ['007', '2.20'],
  ])
  expect(await importHostSheet(ANALYST, id, file)).toEqual({
    updated: 0,
    added: 0,
    unchanged: 3,
    problems: [],
  })

  const csv = Buffer.from('主机,状态,版本\nedge <&>,已修复,2.10')
  expect(await importHostSheet(ANALYST, id, { fileName: 'own.csv', bytes: csv })).toMatchObject({
    updated: 1,
  })
  expect((await loadCase(id)).hosts[1]).toMatchObject({ status: 'fixed', version: '2.10' })
})
