import { expect, test } from 'vitest'
import { listHosts } from '@/lib/evidence/inventory/match-inventory'
import { KEYS_VERSION } from '@/lib/evidence/matching/keys'
import { db } from '@/lib/platform/db/client'
import { formWith, ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'

useDatabase()
setUpApi()

const SHEET =
  'host,product,version,password\nold,vendure,3.5.6,hunter2\nnew,vendure,3.6.2,hunter2\nweb,nginx,1.24.0,\nbare,,,'
const file = (content, name = 'assets.csv') => ({ as: 'analyst', body: formWith(content, name) })
const matchesOf = (id, vulnerability = 'CVE-2026-40887') =>
  ok(`GET /inventories/${id}/matches?vulnerability=${vulnerability}`, { as: 'viewer' })
const statusesOf = async (id) => (await matchesOf(id)).matches.map(({ host, status }) => `${host} ${status}`)
const bom = (component) =>
  JSON.stringify({ bomFormat: 'CycloneDX', specVersion: '1.5', components: [component] })

test('a sheet is imported, searched and matched, and its passwords are nowhere', async () => {
  const mapping = JSON.stringify({ 1: { columns: { 4: 'owner' } } })
  const preview = await ok(`POST /inventories/preview?mapping=${mapping}`, file(SHEET))
  expect(await db().inventory.count()).toBe(0)
  const inventory = await ok(`POST /inventories?mapping=${mapping}`, file(SHEET))
  const { id } = inventory
  expect(inventory).toMatchObject({
    name: 'assets',
    components: 4,
    warnings: [expect.stringMatching(/never read/), expect.stringMatching(/No software/)],
  })
  expect((await matchesOf(id)).matches).toMatchObject([
    {
      host: 'old',
      product: 'vendure',
      version: '3.5.6',
      status: 'affected',
      reason: expect.stringContaining('3.5.7'),
      reasonI18n: { zh: expect.any(String) },
    },
    { host: 'new', version: '3.6.2' },
  ])
  expect(await ok(`GET /inventories/${id}/components?q=VENDURE+3.6`)).toMatchObject({
    total: 1,
    items: [{ host: 'new' }],
  })
  expect((await ok(`GET /inventories/${id}/components?q=_`)).total).toBe(0)
  expect((await listHosts(id)).map(({ hasSoftware }) => hasSoftware)).toEqual([true, true, true, false])
  const stored = [
    db().inventory.findMany(),
    db().inventoryComponent.findMany(),
    db().auditEvent.findMany({ omit: { id: true } }),
  ]
  expect(JSON.stringify([preview, await Promise.all(stored)])).not.toContain('hunter2')
})

test('trap 1: a byte-order mark is no obstacle on any route, and a failed import stores nothing', async () => {
  const marked = `\uFEFF${bom({ type: 'library', name: 'next', version: '14.2.24', purl: 'pkg:npm/next@14.2.24' })}`
  const { id } = await ok('POST /inventories', file(marked))
  for (const path of ['', '/preview', `/${id}/replace`])
    expect((await ok(`POST /inventories${path}`, file(marked))).components).toBe(1)
  const count = await db().inventory.count()
  await refused(send('POST /inventories', file(marked.slice(0, -5))), 400, 'invalid-json')
  await refused(send('POST /inventories', file('colour,size\nred,big')), 422, 'no-inventory-columns')
  expect(await db().inventory.count()).toBe(count)
})

test('trap 3: a component with no version is imported', async () => {
  const purl = 'pkg:maven/org.apache.logging.log4j/log4j-core'
  const { id } = await ok('POST /inventories', file(bom({ type: 'library', name: 'log4j-core', purl })))
  expect((await ok(`GET /inventories/${id}/components`)).items).toMatchObject([
    { product: 'log4j-core', version: null, purl },
  ])
})

test('with no record there is an error and not an empty list, unless a scanner reported the id', async () => {
  const { id } = await ok('POST /inventories', file('Host,CVE\n192.0.2.1,CVE-2099-0001'))
  await refused(send(`GET /inventories/${id}/matches?vulnerability=CVE-2099-0002`), 404, 'no-record-to-match')
  expect(await matchesOf(id, 'cve-2099-0001')).toMatchObject({
    matches: [{ host: '192.0.2.1' }],
    caveat: expect.any(String),
  })
})

test('replacing keeps the id and the name, a bad file changes nothing, and deleting is audited', async () => {
  const { id } = await ok('POST /inventories?name=Shop', file(SHEET))
  const newer = await ok(
    `POST /inventories/${id}/replace`,
    file('host,product\nother,vendure 3.5.5', 'may.csv'),
  )
  expect(newer).toMatchObject({ id, name: 'Shop', revision: 2, components: 1, fileName: 'may.csv' })
  await refused(send(`POST /inventories/${id}/replace`, file('<bom>')), 400, 'damaged-file')
  expect(await statusesOf(id)).toEqual(['other affected'])
  await ok(`DELETE /inventories/${id}`, { as: 'analyst' })
  await refused(send(`POST /inventories/${id}/replace`, file(SHEET)), 404, 'inventory-not-found')
  await refused(
    send(`GET /inventories/${id}/matches?vulnerability=CVE-2026-40887`),
    404,
    'inventory-not-found',
  )
  const events = await db().auditEvent.findMany({ where: { subjectId: id }, orderBy: { id: 'asc' } })
  expect(events.map(({ action }) => action)).toEqual([
    'inventory.import',
    'inventory.replace',
    'inventory.delete',
  ])
})

test('keys from older rules are made again before matching, also by two callers at once', async () => {
  const { id } = await ok('POST /inventories', file(SHEET))
  const expected = await statusesOf(id)
  await db().inventoryComponent.updateMany({ where: { inventoryId: id }, data: { keys: [] } })
  await db().inventory.update({ where: { id }, data: { keysVersion: KEYS_VERSION - 1 } })
  expect(await Promise.all([statusesOf(id), statusesOf(id)])).toEqual([expected, expected])
  expect(expected[0]).toBe('old affected')
})

test('names that Postgres cannot hold or index stay as they were written', async () => {
  const name = `a\0\t\n\ud800\\${Array.from({ length: 3000 }, (_, at) => (at * 7919).toString(36)).join('')}`
  const { id } = await ok('POST /inventories', file(bom({ name })))
  expect((await ok(`GET /inventories/${id}/components`)).items[0].product).toBe(name)
  expect(await listHosts(id)).toHaveLength(1)
})
