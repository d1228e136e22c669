import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { saveCves } from '@/test/evidence'
import { cveJson, kevJson } from '@/test/intel-records'
import { lookUp } from './look-up'
import { listStock } from './overview'
import { cveRowOf } from './sources/cve'
import { readKevCatalog, saveKev } from './sources/kev-catalog'

useDatabase()

const ID = 'CVE-2024-90001'
const OTHER = 'CVE-2024-90002'
const RECORD = `/api/cve/${ID}`
const NO_RECORD = [404, { error: 'CVE_RECORD_DNE' }]

let replies = {}
let asked = []
let mirrors = 0
const server = createServer((request, response) => {
  const path = request.url.replace(/^\/\d+/, '')
  asked.push(path)
  const reply = replies[path] ?? [404, { error: 'NOT_FOUND' }]
  if (typeof reply === 'function') return reply(response)
  response.writeHead(reply[0]).end(typeof reply[1] === 'string' ? reply[1] : JSON.stringify(reply[1]))
})

/** Each call is a new address, which has no remembered failure. */
function serve(routes) {
  replies = routes
  const base = `http://127.0.0.1:${server.address().port}/${mirrors++}`
  vi.stubEnv('PAICHA_CVE_URL', base)
  vi.stubEnv('PAICHA_KEV_URL', `${base}/kev`)
}

async function ageCopies() {
  const data = { fetchedAt: new Date(Date.now() - 7 * 3_600_000) }
  await db().intelRecord.updateMany({ data })
  await db().intelCatalog.updateMany({ data })
}

const statuses = ({ sources }) => sources.map((source) => source.status)

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'))
afterAll(() => server.close().closeAllConnections())
afterEach(() => vi.unstubAllEnvs())
beforeEach(async () => {
  asked = []
  vi.stubEnv('PAICHA_CVE_URL', '')
  vi.stubEnv('PAICHA_KEV_URL', '')
  await db().intelRecord.deleteMany()
  await db().intelCatalog.deleteMany()
})

describe('with live services', () => {
  test('finds both, and asks again only once the copies are old', async () => {
    serve({ [RECORD]: [200, cveJson(ID)], '/kev': [200, kevJson([ID])] })
    expect(await lookUp(ID)).toMatchObject({
      record: { id: ID, origin: 'live' },
      kev: true,
      kevEntry: { vendor: 'Acme', addedOn: '2024-04-02', ransomware: true, weaknesses: ['CWE-290'] },
      sources: [
        { source: 'cve', status: 'found', date: '2024-03-01T08:00:00.000Z', detail: null },
        { source: 'kev', status: 'found', date: '2024-06-01T12:00:00.000Z', detail: null },
      ],
    })
    await lookUp(ID)
    expect(asked).toHaveLength(2)
    await ageCopies()
    await lookUp(ID)
    await lookUp(ID)
    expect(asked).toHaveLength(4)
  })

  test('uses the stored copies when the services fail, says so, and leaves them alone', async () => {
    serve({ [RECORD]: [200, cveJson(ID)], '/kev': [200, kevJson([ID])] })
    await lookUp(ID)
    await ageCopies()
    serve({ [RECORD]: [503, ''], '/kev': [200, { ...kevJson([OTHER]), count: 9 }] })
    const found = await lookUp(ID)
    expect([found.kev, ...statuses(found)]).toEqual([true, 'found', 'found'])
    expect(found.sources[0].detail.en).toMatch(/HTTP 503.*The copy stored on/)
    expect(found.sources[1].detail.en).toMatch(/"count" is 9.*The copy stored on/)
    asked = []
    await lookUp(ID)
    expect(asked).toEqual([])
  })

  test('tells a reserved id from an unknown one', async () => {
    serve({
      [RECORD]: NO_RECORD,
      [`/api/cve/${OTHER}`]: NO_RECORD,
      [`/api/cve-id/${ID}`]: [200, { cve_id: ID, state: 'RESERVED' }],
    })
    expect((await lookUp(ID)).record).toMatchObject({ state: 'RESERVED', scores: [] })
    expect(await lookUp(OTHER)).toMatchObject({
      record: null,
      kev: null,
      sources: [{ status: 'not_found' }, { status: 'unavailable' }],
    })
  })

  test.each([
    ['a proxy’s 404', [404, '<html>Not Found</html>'], 'HTTP 404'],
    ['another 404', [404, { error: 'NOT_FOUND' }], 'HTTP 404'],
    ['a sign-in page', [200, '<html>Sign in</html>'], 'proxy'],
    ['a rate limit', [429, {}], 'limiting requests'],
    ['a server error', [500, {}], 'HTTP 500'],
    ['another record', [200, cveJson(OTHER)], `sent ${OTHER}`],
    ['a dropped connection', (response) => response.destroy(), 'could not be reached'],
    ['silence', () => {}, 'did not answer within 5 seconds'],
  ])('%s is unavailable, and does not hide the other source', async (_name, reply, cause) => {
    serve({ [RECORD]: reply, '/kev': [200, kevJson([ID])] })
    const found = await lookUp(ID)
    expect([found.record, found.kev, ...statuses(found)]).toEqual([null, true, 'unavailable', 'found'])
    expect(found.sources[0].detail.en).toContain(cause)
  })

  test.each([
    ['an older record', [200, cveJson(ID, {}, { dateUpdated: '2020-01-01T00:00:00Z' })]],
    ['no record', NO_RECORD],
  ])('keeps an imported record when the service has %s', async (_name, reply) => {
    await saveCves([cveRowOf(cveJson(ID))], 'import')
    serve({ [RECORD]: reply, [`/api/cve-id/${ID}`]: [200, { state: 'RESERVED' }] })
    expect((await lookUp(ID)).record).toMatchObject({ origin: 'import', state: 'PUBLISHED' })
  })

  test('counts a live catalog as of its fetch, and fetches again for a newer record', async () => {
    const dateUpdated = new Date(Date.now() - 60_000).toISOString()
    serve({ [RECORD]: [200, cveJson(ID, {}, { dateUpdated })], '/kev': [200, kevJson([OTHER])] })
    expect((await lookUp(ID)).kev).toBe(false)
    await db().intelCatalog.updateMany({ data: { fetchedAt: new Date(Date.now() - 3_600_000) } })
    replies['/kev'] = [200, kevJson([OTHER, ID], '2024-07-01T00:00:00Z')]
    expect((await lookUp(ID)).kev).toBe(true)
  })

  test('asks nobody about an id of another scheme', async () => {
    serve({})
    const found = await lookUp('XVE-2024-90001')
    expect([found.kev, ...statuses(found), asked]).toEqual([
      null,
      'unavailable',
      'unavailable',
      'unavailable',
      [],
    ])
    expect(found.sources[2].detail.en).toContain('needs a key')
    expect(found.sources[0].detail.en).toContain('only holds CVE ids')
  })
})

describe('offline', () => {
  test('with nothing stored, both sources are unavailable', async () => {
    const found = await lookUp(ID)
    expect([found.record, found.kev, ...statuses(found)]).toEqual([null, null, 'unavailable', 'unavailable'])
    expect(found.sources[0].detail.en).toContain('offline')
  })

  test('a sample stands in until the real record is stored', async () => {
    expect((await lookUp('CVE-2026-40887')).sources[0]).toMatchObject({ status: 'found', origin: 'sample' })
    await saveCves([cveRowOf(cveJson('CVE-2026-40887'))], 'import')
    expect((await lookUp('CVE-2026-40887')).record.origin).toBe('import')
  })

  test.each([
    ['2024-05-31T00:00:00Z', false, 'not_found'],
    ['2024-06-02T00:00:00Z', null, 'unavailable'],
  ])('absence from a catalog of 1 June, for a record of %s, gives %s', async (dateUpdated, kev, status) => {
    await saveKev(readKevCatalog(kevJson([OTHER])), 'import')
    expect((await lookUp(ID)).kev).toBeNull()
    await saveCves([cveRowOf(cveJson(ID, {}, { dateUpdated }))], 'import')
    expect(await lookUp(ID)).toMatchObject({ kev, sources: [{ status: 'found' }, { status }] })
  })

  test('the overview counts what is stored', async () => {
    const stock = async () => (await listStock()).filter(({ source }) => ['cve', 'kev'].includes(source))
    expect(await stock()).toMatchObject(Array(2).fill({ count: 0, newestAt: null }))
    await saveKev(readKevCatalog(kevJson([ID, OTHER])), 'import')
    await saveCves([cveRowOf(cveJson(ID))], 'import')
    expect(await stock()).toMatchObject([
      { source: 'cve', mode: 'stored', count: 1, newestAt: '2024-03-01T08:00:00.000Z' },
      { source: 'kev', mode: 'stored', count: 2, newestAt: '2024-06-01T12:00:00.000Z' },
    ])
  })
})
