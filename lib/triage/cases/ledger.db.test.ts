import { beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { answerQuestion } from '@/lib/engine/runs/answers'
import { searchComponents } from '@/lib/evidence/inventory/component-rows'
import { importInventory } from '@/lib/evidence/inventory/inventories'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { createTokenFor } from '@/lib/platform/accounts/tokens'
import { db } from '@/lib/platform/db/client'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { allHosts } from '@/lib/triage/rules/units'
import { getBoard } from '@/lib/triage/units/board'
import { removeUnit } from '@/lib/triage/units/send'
import { listWrittenNames, resolveNames } from '@/lib/triage/units/unit-names'
import { addUnits, listUnits, updateUnit } from '@/lib/triage/units/units'
import { formWith, ok, refused, send as request } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { publishFlaw } from '@/test/evidence'
import { generateLedger, LEDGER_PASSWORD, nameUnits, writeLedgerCsv } from '@/test/ledger'
import { ANALYST, openTriage } from '@/test/runs'
import { readSheets, workbook } from '@/test/workbooks'
import { setHosts } from './change-case'
import { compareInventories, decideProposals } from './compare'
import { exportHostSheet, importHostSheet } from './exchange'
import { loadCase } from './load-case'

useDatabase()

const FLAW = 'CVE-2031-10001'
const NAMES = nameUnits(30)
const [EAST, SOUTH, , NORTH] = NAMES
const { rows: LEDGER } = generateLedger()
const MATCHED = LEDGER.filter(({ product }) => product === 'gatekeeper')
let [ids, api] = [{}, {}]

beforeAll(async () => {
  await installBuiltIns()
  await publishFlaw(FLAW)
  await addUnits(ANALYST, { text: NAMES.join('\n') })
  ids = Object.fromEntries((await listUnits()).map(({ id, name }) => [name, id]))
  const { token } = await createTokenFor(COMMAND_LINE, { email: 'analyst@example.com', role: 'analyst' })
  api = { as: null, headers: { authorization: `Bearer ${token}` } }
})

beforeEach(async () => {
  await db().inventory.deleteMany()
  await db().unitAlias.deleteMany()
})

async function upload(content, options = {}) {
  const bytes = typeof content === 'string' ? Buffer.from(content) : writeLedgerCsv(content)
  return (await importInventory(ANALYST, { fileName: 'ledger.csv', bytes, ...options })).id
}
const open = async (...inventoryIds) => (await openTriage(FLAW, { inventoryIds })).id
const send = (id, names) =>
  sendToUnits(ANALYST, id, { unitIds: names.map((name) => ids[name]), due: '2099-01-01' })
const tableOf = async (id, name) => (await loadCase(id)).units.find((unit) => unit.name === name).hosts

async function reply(runId, name, values, nodeId = 'ask_asset_check') {
  const where = { runId, unitId: ids[name] ?? null, nodeId, state: 'open' }
  return answerQuestion(ANALYST, (await db().question.findFirstOrThrow({ where })).id, values)
}

/** Each row as "part owner host status". */
async function listPlaces(id) {
  const { hosts, units = [] } = await loadCase(id)
  return [
    ...hosts.map(({ unit, host, status }) => `whole ${unit ?? null} ${host} ${status}`),
    ...units.flatMap((unit) => unit.hosts.map(({ host, status }) => `part ${unit.name} ${host} ${status}`)),
  ].sort()
}

function expectPlaces(sent, rows = MATCHED) {
  const line = ({ unit, host, affected }) =>
    `${sent.includes(unit) ? 'part' : 'whole'} ${unit} ${host} ${affected ? 'affected' : 'not_affected'}`
  return rows.map(line).sort()
}

const firstAffected = (name) => MATCHED.find(({ unit, affected }) => unit === name && affected)

it('keeps each host once, with its unit from the sending to the withdrawal', async () => {
  expect([LEDGER.length, new Set(LEDGER.map(({ ip }) => ip)).size]).toEqual([800, 26])
  const inventoryId = await upload(LEDGER, { mapping: { 1: { columns: { 9: 'detail', 10: 'detail' } } } })
  const id = await open(inventoryId, await upload(LEDGER))
  expect(await listPlaces(id)).toEqual(expectPlaces([]))

  await send(id, NAMES.slice(0, 10))
  expect(await listPlaces(id)).toEqual(expectPlaces(NAMES.slice(0, 10)))
  await send(id, NAMES)
  await compareInventories(ANALYST, id, [inventoryId])
  expect(await listPlaces(id)).toEqual(expectPlaces(NAMES))
  const { host, system, level } = firstAffected(EAST)
  expect((await tableOf(id, EAST)).find((row) => row.host === host)).toMatchObject({
    system,
    details: { 等保级别: level },
  })
  expect(JSON.stringify([await loadCase(id), await searchComponents(inventoryId, '', 1)])).not.toContain(
    LEDGER_PASSWORD,
  )

  const silent = (await getBoard(id)).units.map(({ name, verdict }) => [name, verdict.status])
  expect(silent).toEqual(
    NAMES.map((name) => [name, firstAffected(name) ? 'affected' : 'under_investigation']),
  )

  await removeUnit(ANALYST, id, ids[EAST], { reason: 'Sent by mistake' })
  expect(await listPlaces(id)).toEqual(expectPlaces(NAMES.slice(1)))
  expect((await loadCase(id)).removedUnits[0].hosts).toEqual([])
  await send(id, [EAST])
  expect(await listPlaces(id)).toEqual(expectPlaces(NAMES))
})

it('takes a unit’s no against a match only with its own justification', async () => {
  const id = await open(await upload(LEDGER))
  await reply(id, null, { finding: 'no', justification: 'The head office does not use it' })
  await send(id, [EAST, SOUTH, NORTH])
  await expect(reply(id, EAST, { finding: 'no' })).rejects.toMatchObject({ code: 'justification-needed' })
  await reply(id, SOUTH, { finding: 'no' })
  await reply(id, NORTH, { finding: 'no', justification: 'The module is off' })
  const statuses = (await getBoard(id)).units.map(({ verdict }) => verdict.status)
  expect(statuses).toEqual(['affected', 'not_affected', 'not_affected'])
})

it.each([
  ['its name', ({ host }) => ({ host: host.toUpperCase() })],
  ['its address', ({ ip }) => ip],
  ['another name', ({ ip }) => ({ host: '挂号服务器', ip, unit: '我院' })],
])('counts once a host that its unit reports again by %s', async (_, report) => {
  const id = await open(await upload(LEDGER))
  await send(id, [EAST])
  await reply(id, EAST, { finding: 'yes', hosts: [report(firstAffected(EAST))] })
  expect(await listPlaces(id)).toEqual(expectPlaces([EAST]))
})

describe('a name that is not on the list', () => {
  const spellings = { [EAST]: '东城医院', 本级: '局机关' }
  const { rows } = generateLedger({ spellings })

  it('is proposed a unit, counts in the whole, and is routed once it is resolved', async () => {
    const id = await open(await upload(rows))
    const count = (unit) => LEDGER.filter((row) => row.unit === unit).length
    expect(await listWrittenNames()).toEqual([
      { name: '局机关', hosts: count(null), means: null, near: [] },
      {
        name: '东城医院',
        hosts: count(EAST),
        means: null,
        near: expect.arrayContaining([{ id: ids[EAST], name: EAST }]),
      },
    ])
    await send(id, NAMES)
    const unresolved = MATCHED.map((row) => ({ ...row, unit: spellings[row.unit ?? '本级'] ?? row.unit }))
    expect(await listPlaces(id)).toEqual(expectPlaces(NAMES, unresolved))

    await reply(id, EAST, { finding: 'yes', hosts: [firstAffected(EAST).host] })
    const names = [
      { name: '东城医院', means: ids[EAST] },
      { name: '局机关', means: 'own' },
    ]
    await ok('POST /unit-names', { ...api, json: { names } })
    expect(await listPlaces(id)).toEqual(expectPlaces(NAMES))
    expect(await listPlaces(await open(await upload(rows)))).toEqual(expectPlaces([]))
  })

  it('takes its hosts from a unit that it was wrongly given to, without that unit’s clearance', async () => {
    const id = await open(await upload('单位,主机,软件,版本\n东院,his-01,gatekeeper,2.1.0'))
    await send(id, [EAST, NORTH])
    await reply(id, EAST, { finding: 'no' })
    await resolveNames(ANALYST, { names: [{ name: '东院', means: ids[NORTH] }] })
    await reply(id, NORTH, { finding: 'no', justification: 'It is not ours' })
    await resolveNames(ANALYST, { names: [{ name: '东院', means: ids[EAST] }] })
    expect(await listPlaces(id)).toEqual([`part ${EAST} his-01 affected`])
    expect((await getBoard(id)).units[0].verdict.status).toBe('affected')
    expect(await db().question.count({ where: { runId: id, unitId: ids[EAST], state: 'open' } })).toBe(4)
  })

  it('can be added as a unit, which keeps its hosts under a new name', async () => {
    const inventoryId = await upload(
      '单位,主机,软件,版本\n新区 分院,a,gatekeeper,2.1.0\n新区分院,b,gatekeeper,2.1.0',
    )
    const id = await open(inventoryId)
    await resolveNames(ANALYST, { names: [{ name: '新区分院', means: 'new' }] })
    const added = (await listUnits()).at(-1)
    await updateUnit(ANALYST, added.id, { name: '新区医院' })
    await sendToUnits(ANALYST, id, { unitIds: [added.id], due: '2099-01-01' })
    await compareInventories(ANALYST, id, [inventoryId])
    expect(await listPlaces(id)).toEqual(['part 新区医院 a affected', 'part 新区医院 b affected'])
    await expect(resolveNames(ANALYST, { names: [{ name: EAST, means: 'own' }] })).rejects.toMatchObject({
      code: 'unit-name-taken',
    })
  })
})

it('follows a newer ledger: a fix is proposed, a new host added, and a moved one moves', async () => {
  const [moved, patched] = [{ ...firstAffected(EAST), host: 'pacs', ip: '10.1.1.1' }, firstAffected(NORTH)]
  const inventoryId = await upload([...LEDGER, moved], { mapping: { 1: { columns: { 9: 'detail' } } } })
  const id = await open(inventoryId)
  await send(id, NAMES)
  const fresh = [moved, { ...moved, host: 'lis', ip: '10.1.1.2' }].map((row) => ({
    ...row,
    unit: SOUTH,
    written: SOUTH,
  }))
  await upload([...LEDGER.map((row) => (row === patched ? { ...row, version: '2.12.0' } : row)), ...fresh], {
    replaces: inventoryId,
  })
  await compareInventories(ANALYST, id, [inventoryId])
  expect(await listPlaces(id)).toEqual(expectPlaces(NAMES, [...MATCHED, ...fresh]))
  expect((await tableOf(id, SOUTH)).at(-1).details).toEqual({ 等保级别: moved.level })

  const { at, proposals } = (await loadCase(id)).comparison
  expect(proposals).toMatchObject([{ kind: 'fixed', before: { unit: NORTH, host: patched.host } }])
  await decideProposals(ANALYST, id, { at, accepted: [0] })
  expect((await listPlaces(id)).filter((line) => line.endsWith('fixed'))).toEqual([
    `part ${NORTH} ${patched.host} fixed`,
  ])
})

it('joins a scan and an older ledger, which name no units, to the one unit that has the host', async () => {
  const older = await upload('主机,IP,软件,版本\noa,10.0.0.1,gatekeeper,2.1.0')
  const scan = await upload(
    'IP,软件,版本\n10.0.0.1,gatekeeper,2.1.0\n10.0.0.2,gatekeeper,2.1.0\n10.0.0.3,gatekeeper,2.1.0',
  )
  const ledger = await upload(
    `单位,主机,IP,软件,版本\n${EAST},oa,10.0.0.1,gatekeeper,2.1.0\n${EAST},a,10.0.0.2,quietdb,1\n${NORTH},b,10.0.0.2,quietdb,1\n${NORTH},c,10.0.0.3,quietdb,1`,
  )
  const id = await open(older)
  await send(id, [EAST, NORTH])
  await compareInventories(ANALYST, id, [ledger, scan])
  expect(await listPlaces(id)).toEqual(
    [`part ${EAST} oa affected`, `part ${NORTH} 10.0.0.3 affected`, 'whole null 10.0.0.2 affected'].sort(),
  )
})

it('takes an inventory for one unit, keeps that when it is replaced, and tells namesakes apart', async () => {
  const body = () => formWith('IP,部门,软件,版本\n192.168.1.10,信息科,gatekeeper,2.1.0', '台账.csv')
  const post = (path) => ok(`POST /inventories${path}`, { ...api, body: body() })
  const [east, north] = [await post(`?unitId=${ids[EAST]}`), await post(`?unitId=${ids[NORTH]}`)]
  expect([east.name, north.name]).toEqual(['台账', '台账 (2)'])
  expect(north.warnings.join()).toMatch(/names other units: 信息科.*Another inventory is called/)
  expect(await post(`/${east.id}/replace`)).toMatchObject({
    name: '台账',
    unit: EAST,
    units: [{ name: EAST, hosts: 1 }],
  })
  await refused(request('POST /inventories?unitId=nobody', { ...api, body: body() }), 404, 'unit-not-found')
  const id = await open(east.id, north.id, (await post('?unitId=own')).id)
  await send(id, [EAST])
  const places = [`part ${EAST}`, `whole ${NORTH}`, 'whole null'].map(
    (place) => `${place} 192.168.1.10 affected`,
  )
  expect(await listPlaces(id)).toEqual(places.sort())
})

it('changes only the named unit’s host in the whole, and asks which where several have it', async () => {
  const lines = [EAST, NORTH].map((unit) => `${unit},web,10.0.0.1,gatekeeper,2.1.0`)
  const id = await open(await upload(['单位,主机,IP,软件,版本', ...lines].join('\n')))
  await send(id, [SOUTH])
  await expect(reply(id, null, { finding: 'yes', hosts: 'web 已缓解' })).rejects.toMatchObject({
    code: 'ambiguous-host',
  })
  const hosts = `单位,主机,状态,系统名称,处置措施\n${NORTH},web,已缓解,门户,关闭端口\n${SOUTH},web,受影响,,`
  await reply(id, null, { finding: 'yes', hosts })
  expect(await listPlaces(id)).toEqual(
    [`part ${SOUTH} web affected`, `whole ${EAST} web affected`, `whole ${NORTH} web mitigated`].sort(),
  )

  const triage = await loadCase(id)
  expect(triage.hosts[1]).toMatchObject({ system: '门户', measure: '关闭端口' })
  await setHosts(ANALYST, id, triage.hosts.toReversed(), triage.hostsVersion)
  expect((await loadCase(id)).hosts).toMatchObject(triage.hosts.toReversed())
})

it('takes back a host sheet that went out before the sending, with measure and retest date', async () => {
  const id = await open(await upload(LEDGER))
  const [{ rows }] = await readSheets((await exportHostSheet(id, 'zh')).bytes)
  const header = rows.find((cells) => cells.includes('主机'))
  for (const name of [EAST, NORTH]) {
    const row = rows.find((cells) => cells.includes(name) && cells.includes(firstAffected(name).host))
    const filled = { 版本: '2.12.0', 状态: '已修复', 处置措施: '升级', 复测日期: '2024/5/6' }
    for (const [heading, value] of Object.entries(filled)) row[header.indexOf(heading)] = value
  }
  await send(id, [EAST])
  const result = await importHostSheet(ANALYST, id, {
    fileName: 'back.xlsx',
    bytes: workbook({ 主机: { rows } }),
  })
  expect(result).toEqual({ updated: 2, added: 0, unchanged: MATCHED.length - 2, problems: [] })
  const fixed = { version: '2.12.0', measure: '升级', retestDate: '2024-05-06' }
  expect(allHosts(await loadCase(id)).filter(({ status }) => status === 'fixed')).toMatchObject([
    { ...fixed, writtenUnit: NORTH, repair: { from: firstAffected(NORTH).version } },
    { ...fixed, writtenUnit: EAST },
  ])
})
