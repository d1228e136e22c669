import { beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { toolsFor } from '@/lib/assistant/tools'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { deleteInventory, listInventories } from '@/lib/evidence/inventory/inventories'
import { db } from '@/lib/platform/db/client'
import { sendGuarded } from '@/lib/platform/outbound/client'
import { setHosts } from '@/lib/triage/cases/change-case'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { loadCase } from '@/lib/triage/cases/load-case'
import { listPartDevices } from '@/lib/triage/cases/part-devices'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { getDetectionTools } from '@/lib/triage/settings'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { captureLog } from '@/test/captured-log'
import { useDatabase } from '@/test/database'
import { forTest } from '@/test/devices'
import { publishFlaw } from '@/test/evidence'
import { mockQingteng, QINGTENG_CREDENTIALS, qingtengHost } from '@/test/mock-qingteng'
import { mockTdp, TDP_CREDENTIALS, tdpAlert, tdpService } from '@/test/mock-tdp'
import { ANALYST, drive, EVENTUALLY, openQuestions, openTriage, person, startWorkflow } from '@/test/runs'
import { host } from '@/test/triage-cases'
import { hasDueSearches, searchAgain, searchDueDevices } from './search'
import { removeTool, saveTool, testTool } from './setup'
import { askForSync, hasDueSyncs, listSyncStates, syncDueInventories } from './sync'

useDatabase()
beforeAll(() => installBuiltIns())

const ADMIN = person('admin')
const ID = 'CVE-2024-51234'
const { signal } = new AbortController()

beforeEach(async () => {
  await db().setting.deleteMany()
  await db().run.deleteMany()
  await db().inventory.deleteMany()
})

function toolAt(device, changes = {}, name = 'TDP') {
  return {
    name,
    kind: 'ndr',
    connection: { type: 'tdp', address: device.url, credentials: TDP_CREDENTIALS, ...changes },
  }
}

async function connectTdp(changes = {}, name = 'TDP') {
  const alerts = [tdpAlert({ at: Date.now() - 60_000, id: ID, victim: '10.0.1.11' })]
  const services = [tdpService('10.0.1.11', { is_public: true }), tdpService('10.0.1.12')]
  const tdp = await forTest(mockTdp({ alerts, services, keptSince: Date.now() - 5 * 86_400_000 }))
  return Object.assign(tdp, { id: await saveTool(ADMIN, null, toolAt(tdp, changes, name)) })
}

async function addUnit(name) {
  await addUnits(ANALYST, { text: name })
  return (await listUnits()).find((unit) => unit.name === name).id
}

describe('the list of tools', () => {
  it('opens and changes what release 0.1.0 stored', async () => {
    const valueJson =
      '[{"name":"Edge WAF","kind":"waf","where":null},{"name":"TDP","kind":"ndr","where":"告警"}]'
    await db().setting.create({ data: { key: 'detection-tools', valueJson } })
    const [, { id }] = await getDetectionTools()
    await saveTool(ADMIN, id, toolAt(await forTest(mockTdp())))
    expect(await getDetectionTools()).toMatchObject([
      { name: 'Edge WAF', connection: null },
      { id, connection: { type: 'tdp' } },
    ])
    expect(await testTool(ADMIN, id)).toBeNull()
  })

  it('keeps credentials sealed, for their address alone, and until the tool goes', async () => {
    const [tdp, elsewhere] = [await connectTdp(), await forTest(mockTdp())]
    await saveTool(ADMIN, tdp.id, toolAt(tdp, { credentials: { apiKey: '', secret: '' } }, 'Renamed'))
    expect(await testTool(ADMIN, tdp.id)).toBeNull()
    await expect(saveTool(ADMIN, tdp.id, toolAt(elsewhere, { credentials: {} }))).rejects.toMatchObject({
      code: 'key-needed',
    })
    await db()
      .$executeRaw`UPDATE "Setting" SET "valueJson" = replace("valueJson", ${tdp.url}, ${elsewhere.url})`
    expect((await testTool(ADMIN, tdp.id)).en).toContain('not for this address')
    expect(elsewhere.requests).toEqual([])
    const stored = JSON.stringify([
      await db().setting.findMany(),
      await db().auditEvent.findMany({ omit: { id: true } }),
    ])
    for (const secret of Object.values(TDP_CREDENTIALS)) expect(stored).not.toContain(secret)
    await removeTool(ADMIN, tdp.id)
    expect(await db().setting.findMany()).toMatchObject([{ key: 'detection-tools' }])
  })

  it('opens the device’s address to nothing else', async () => {
    const { url } = await connectTdp()
    await expect(sendGuarded({ method: 'GET', url })).rejects.toMatchObject({ code: 'address-not-allowed' })
  })

  it.each([
    [{ address: 'https://me:pass@tdp.test' }, 'address'],
    [{ address: 'tdp.test' }, 'address'],
    [{ certificate: 'MIIB' }, 'certificate'],
    [{ credentials: { apiKey: 'only' } }, 'secret'],
    [{ unitId: 'nobody' }, 'unit'],
    [{ type: 'opensearch' }, 'index'],
  ])('refuses %j', async (wrong, named) => {
    await expect(saveTool(ADMIN, null, toolAt({ url: 'https://tdp.test' }, wrong))).rejects.toThrow(named)
    await expect(saveTool(person('editor'), null, { name: 'WAF', kind: 'waf' })).rejects.toMatchObject({
      code: 'forbidden',
    })
    expect(await db().setting.count()).toBe(0)
  })
})

describe('a triage', () => {
  const shop = (number, changes = {}) =>
    host('unknown', { host: `shop-${number}`, ip: `10.0.1.1${number}`, version: null, ...changes })
  const summarize = (searches = []) =>
    searches
      .map(({ searcher, topic, outcome, total, hosts }) =>
        [searcher.name, topic, outcome, total, ...hosts.map(({ name }) => name)].join(' '),
      )
      .sort()
  const searchesOf = async (runId) => summarize((await loadCase(runId)).searches)
  const setOwnHosts = async (runId, hosts) =>
    setHosts(ANALYST, runId, hosts, (await loadCase(runId)).hostsVersion)

  beforeEach(() => publishFlaw(ID))

  it('is searched once, and again for a new host or when an analyst asks', async () => {
    const { id } = await openTriage(ID)
    expect(await hasDueSearches()).toBe(false)
    const tdp = await connectTdp()
    await searchDueDevices(signal)
    expect(await searchesOf(id)).toEqual(['TDP compromise whole 0', 'TDP traces whole 1'])
    expect(await hasDueSearches()).toBe(false)

    await setOwnHosts(id, [shop(1), shop(2)])
    await searchDueDevices(signal)
    expect(await searchesOf(id)).toEqual([
      'TDP compromise whole 0 shop-1 shop-2',
      'TDP exposure whole 1 shop-1 shop-2',
      'TDP traces whole 1 shop-1 shop-2',
    ])
    tdp.requests.length = 0
    await setOwnHosts(id, [shop(1, { owner: 'Li' })])
    await searchDueDevices(signal)
    expect(tdp.requests).toEqual([])

    tdp.state.alerts.push(tdpAlert({ at: Date.now() - 1000, id: ID, result: 'success' }))
    expect(await searchAgain(ANALYST, id, null)).toEqual(['TDP'])
    expect(await listPartDevices({ runId: id, unitId: null })).toMatchObject([{ isSearching: true }])
    await searchDueDevices(signal)
    expect(await searchesOf(id)).toContain('TDP compromise whole 1 shop-1')
    expect(await listPartDevices({ runId: id, unitId: null })).toMatchObject([{ isSearching: false }])
  })

  it('waits for no device, nor does one device for another, and a search that a stop cut off is made again', async () => {
    const [slow] = [await connectTdp({}, 'Slow'), await connectTdp({}, 'Quick')]
    slow.intercept = () => new Promise(() => {})
    const run = await openTriage(ID)
    expect(openQuestions(run)).toEqual(['ask_asset_check'])
    const stopping = new AbortController()
    const searching = searchDueDevices(stopping.signal)
    await expect.poll(() => searchesOf(run.id), EVENTUALLY).toContain('Quick traces whole 1')
    stopping.abort()
    await searching
    expect((await searchesOf(run.id)).join()).not.toContain('Slow')
    slow.intercept = () => undefined
    await searchDueDevices(signal)
    expect(await searchesOf(run.id)).toContain('Slow traces whole 1')
  })

  it('records a failure, tries again later, and logs no credential', async () => {
    const [tdp, logged] = [await connectTdp(), captureLog()]
    tdp.intercept = ({ url }) => [200, { response_code: 7, verbose_msg: url }]
    const { id } = await openTriage(ID)
    await searchDueDevices(signal)
    expect(await searchesOf(id)).toContain('TDP traces failed 0')
    expect(JSON.stringify([await loadCase(id), logged])).not.toContain(TDP_CREDENTIALS.apiKey)
    expect(await hasDueSearches()).toBe(false)
    tdp.intercept = () => undefined
    await db().deviceSearch.updateMany({ where: { againAt: { not: null } }, data: { againAt: new Date(0) } })
    await searchDueDevices(signal)
    expect(await searchesOf(id)).toEqual(['TDP compromise whole 0', 'TDP traces whole 1'])
  })

  it('asks each device about its own unit’s hosts alone', async () => {
    const [east, west] = [await addUnit('East'), await addUnit('West')]
    await connectTdp({}, 'Own')
    await connectTdp({ unitId: east }, 'East')
    const idle = await connectTdp({ unitId: west }, 'West')
    const { id } = await openTriage(ID)
    await setOwnHosts(id, [shop(1, { unit: 'East' }), shop(2)])
    await searchDueDevices(signal)
    expect((await searchesOf(id)).filter((line) => line.includes('traces'))).toEqual([
      'East traces whole 1 shop-1',
      'Own traces whole 1 shop-2',
    ])
    await sendToUnits(ANALYST, id, { unitIds: [east], due: '2099-01-01' })
    await searchDueDevices(signal)
    expect(summarize((await loadCase(id)).units[0].searches)).toEqual([
      'East compromise whole 0 shop-1',
      'East exposure whole 1 shop-1',
      'East traces whole 1 shop-1',
    ])
    expect((await searchesOf(id)).join()).not.toContain('East')
    expect(idle.requests).toEqual([])
    expect(JSON.stringify(await loadGuidance(await loadCase(id))).match(/(Own|East|West): search/g)).toEqual([
      'Own: search',
    ])
  })

  it('lets no device vouch for another unit’s host of the same name', async () => {
    await connectTdp({ unitId: await addUnit('Upper') }, 'Upper')
    const { id } = await openTriage(ID)
    await setOwnHosts(id, [
      shop(1, { unit: 'Upper' }),
      shop(2, { unit: 'Upper' }),
      shop(2, { unit: 'Lower' }),
    ])
    await searchDueDevices(signal)
    expect(await searchesOf(id)).toContain('Upper traces whole 1 shop-1')
  })
})

describe('an inventory', () => {
  it('is renewed when due, and kept when a sync fails or lists too little', async () => {
    const hosts = Array.from({ length: 8 }, (_, at) => qingtengHost(at, { platform: 'Kylin V10' }))
    const qingteng = await forTest(mockQingteng({ 'host/linux': hosts }))
    const connection = {
      type: 'qingteng',
      credentials: QINGTENG_CREDENTIALS,
      syncHours: 24,
      unitId: await addUnit('North'),
    }
    const id = await saveTool(ADMIN, null, toolAt(qingteng, connection, '青藤'))
    const sync = async (acceptSmaller = false) => {
      await askForSync(ADMIN, id, acceptSmaller)
      await syncDueInventories(signal)
      const [[state], inventories] = [await listSyncStates(), await listInventories()]
      return [
        state.failure?.en ?? null,
        ...inventories.map(({ revision, hosts }) => `r${revision}: ${hosts}`),
      ]
    }
    expect(await hasDueSyncs()).toBe(true)
    await syncDueInventories(signal)
    expect(await listInventories()).toMatchObject([
      { name: '青藤', format: 'device', unit: 'North', units: [{ hosts: 8 }] },
    ])
    expect(await hasDueSyncs()).toBe(false)
    await db()
      .$executeRaw`UPDATE "Setting" SET "valueJson" = regexp_replace("valueJson", '(tried|saved)At":"\\d{4}', '\\1At":"2020')`
    expect(await hasDueSyncs()).toBe(true)

    expect(await sync()).toEqual([null, 'r1: 8'])
    hosts.pop()
    expect(await sync()).toEqual([null, 'r2: 7'])
    qingteng.intercept = ({ path }) =>
      path.includes('jar_pkg') ? [500, { errorCode: 500, errorMessage: '超时' }] : undefined
    expect(await sync()).toEqual([expect.stringContaining('超时'), 'r2: 7'])
    qingteng.intercept = () => undefined
    hosts.length = 4
    expect(await sync()).toEqual([expect.stringContaining('Hosts: 4, down from 7'), 'r2: 7'])
    hosts.length = 2
    expect(await sync(true)).toEqual([expect.stringContaining('Hosts: 2'), 'r2: 7'])
    expect(await sync(true)).toEqual([null, 'r3: 2'])
    await deleteInventory(ANALYST, (await listInventories())[0].id)
    expect(await sync()).toEqual([null, 'r1: 2'])
    hosts.length = 0
    await sync()
    expect(await sync(true)).toEqual([expect.stringContaining('no host or software'), 'r1: 2'])
  })
})

describe('the tools', () => {
  const callInWorkflow = async (name, args) => {
    const run = await drive(await startWorkflow({ ask: { type: 'tool', tool_name: name, tool_args: args } }))
    return run.output.result
  }

  it('say unknown in a workflow when nothing is connected, nothing is found or a device fails', async () => {
    const search = (args) => callInWorkflow('device.search_attempts', { vulnerability_id: ID, ...args })
    expect(await search()).toMatchObject({ found: 'unknown', whole: false, devices: [] })
    const tdp = await connectTdp()
    expect(await search({ hosts: ['10.0.1.11', '10.0.9.9'] })).toMatchObject({
      ...{ found: 'yes', whole: true, total: 1 },
      devices: [
        { device: 'TDP', unit: null, hostsCovered: ['10.0.1.11'], rows: [{ source: '203.0.113.7' }] },
      ],
    })
    expect(await search({ to: '2020-01-01' })).toMatchObject({
      found: 'unknown',
      devices: [{ periodCovered: null }],
    })
    expect(await search({ patterns: ["it's"] })).toMatchObject({
      whole: false,
      devices: [{ notSearched: [{ text: "it's" }] }],
    })
    tdp.close()
    expect(await callInWorkflow('device.find_software', { product: 'nginx' })).toMatchObject({
      found: 'unknown',
      whole: false,
    })
  })

  it('are offered to a model once a tool is connected, for analysts and above', async () => {
    const offered = async (actor) => (await toolsFor(actor)).filter(({ name }) => name.startsWith('device.'))
    expect(await offered(ADMIN)).toEqual([])
    await connectTdp()
    expect(await offered(person('viewer'))).toEqual([])
    const [, , exposure, software] = await offered(ANALYST)
    const context = { actor: ANALYST, signal, idempotencyKey: 'k' }
    expect(await exposure.run({ hosts: ['10.0.1.11', '10.0.1.12'] }, context)).toMatchObject({
      found: 'yes',
      total: 1,
    })
    expect(await software.run({ product: 'NGINX', device: 'TDP' }, context)).toMatchObject({ total: 2 })
    await expect(software.run({ product: 'x', device: 'WAF' }, context)).rejects.toMatchObject({
      code: 'device-not-found',
    })
  })
})
