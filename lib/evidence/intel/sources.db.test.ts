import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { COMMAND_LINE as ADMIN } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { cnvdXml, cveJson, kevJson, nvdJson, nvdPage, osvJson } from '@/test/intel-records'
import { mockService } from '@/test/mock-service'
import { describeVulnerability } from './describe'
import { importPaths } from './import'
import { lookUp } from './look-up'
import { listKev, listStock, refreshKev } from './overview'
import { listSourceSetups, setSource, testSource } from './setup'

useDatabase()

const [ID, OTHER, GHSA, GO] = ['CVE-2024-90001', 'CVE-2024-90002', 'GHSA-2222-3333-4444', 'GO-2024-9001']
const VECTOR = 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'
const scored = (score) => ({ severity: [{ type: 'CVSS_V3', score }] })
const about = (found, name) => found.sources.find(({ source }) => source === name)

let mirrors = 0
/** Points `source` at a mock, where `answer` gives `[status, body, headers]` for an address. */
async function serve(source, answer, key = '') {
  const mock = await mockService((reply, { url }) => {
    const [status, body, headers] = answer(new URL(url, 'http://mock.test'))
    reply.writeHead(status, headers).end(body && JSON.stringify(body))
  })
  await setSource(ADMIN, source, { baseUrl: `${mock.url}/${mirrors++}`, key })
  return mock
}

async function store(...contents) {
  for (const content of contents) {
    const path = join(process.env.PAICHA_HOME, 'feed')
    await writeFile(path, typeof content === 'string' ? content : JSON.stringify(content))
    expect((await importPaths([path])).problems).toEqual([])
  }
}

beforeEach(() => db().$executeRaw`TRUNCATE "IntelRecord", "IntelCatalog", "Setting", "AuditEvent"`)
afterEach(() => vi.unstubAllEnvs())

describe('live', () => {
  test('offline, no default address is contacted, also with a key', async () => {
    // It forwards nothing, and would see every request.
    const proxy = await mockService()
    vi.stubEnv('HTTPS_PROXY', proxy.url)
    await setSource(ADMIN, 'threatbook', { key: 'k' })
    await Promise.all([lookUp(ID), lookUp(GHSA), refreshKev()])
    expect(await testSource(ADMIN, 'nvd')).toMatchObject({ works: false })
    expect(proxy.connections()).toBe(0)
  })

  test('offline, a mirror’s redirect is followed only on its own host', async () => {
    const store = await mockService((reply) => reply.end(JSON.stringify(kevJson([ID]))))
    await serve('kev', () => [302, undefined, { location: `http://localhost:${store.port}` }])
    expect((await testSource(ADMIN, 'kev')).message.en).toContain('redirects to localhost')
    expect(store.connections()).toBe(0)
    await serve('kev', () => [302, undefined, { location: store.url }])
    expect(await testSource(ADMIN, 'kev')).toMatchObject({ works: true })
  })

  test('trap 10: a refused NVD key is named, and the other sources go on', async () => {
    const nvd = await serve('nvd', () => [404, undefined, { message: 'Invalid apiKey.' }], 'wrong')
    await serve('epss', () => [200, { total: 1, data: [{ cve: ID, epss: '0.00042', percentile: '0.1' }] }])
    const found = await lookUp(ID)
    expect(about(found, 'nvd')).toMatchObject({
      status: 'unavailable',
      detail: { en: expect.stringContaining('NVD key refused') },
    })
    expect([nvd.requests[0].headers.apikey, found.epss.probability]).toEqual(['wrong', 0.00042])
    expect((await testSource(ADMIN, 'nvd')).message.en).toContain('NVD key refused')
    expect(nvd.requests).toHaveLength(2)
  })

  test('NVD is asked again after a 429, paged, and then cached', async () => {
    const replies = [
      [429, {}],
      [200, nvdPage([nvdJson(OTHER)], 2)],
      [200, nvdPage([nvdJson(ID)], 2)],
    ]
    const nvd = await serve('nvd', () => replies.shift())
    expect((await lookUp(ID)).record).toMatchObject({ origin: 'live', cites: { record: { source: 'nvd' } } })
    await lookUp(ID)
    expect(nvd.requests.map(({ url }) => url.split(ID)[1])).toEqual(['', '', '&startIndex=1'])
  })

  test('an answer of NVD’s that comes after the look-up has given up serves the next', async () => {
    const held = []
    const nvd = await mockService((reply) => held.push(reply))
    await setSource(ADMIN, 'nvd', { baseUrl: nvd.url })
    expect(about(await lookUp(ID), 'nvd')).toMatchObject({
      status: 'unavailable',
      detail: { en: expect.stringContaining('The request goes on') },
    })
    held[0].end(JSON.stringify(nvdPage([nvdJson(ID)])))
    expect([about(await lookUp(ID), 'nvd').status, nvd.requests.length]).toEqual(['found', 1])
  })

  test('without a key NVD gets 5 requests, and the look-ups past them do not wait', async () => {
    const nvd = await serve('nvd', () => [200, nvdPage([])])
    const found = await Promise.all([1, 2, 3, 4, 5, 6].map((last) => lookUp(`CVE-2024-9000${last}`)))
    const results = found.map((each) => about(each, 'nvd')).filter(({ status }) => status !== 'not_found')
    expect(results).toMatchObject([{ detail: { en: expect.stringContaining('limiting requests') } }])
    expect(nvd.requests).toHaveLength(5)
  })

  test.each(['nvd', 'osv', 'epss', 'threatbook'])(
    'a proxy’s reply for %s is not "not found"',
    async (source) => {
      for (const status of [200, 404]) {
        await serve(source, () => [status, { error: 'blocked' }], /nvd|book/.test(source) ? 'a-key' : '')
        expect(about(await lookUp(ID), source).status).toBe('unavailable')
      }
    },
  )

  test('OSV’s refusal leads to the advisory, and that to its aliases', async () => {
    const records = { [GHSA]: osvJson(GHSA, [ID, GO], scored(VECTOR)), [GO]: osvJson(GO, [GHSA]) }
    const osv = await serve('osv', ({ pathname }) => {
      const record = records[pathname.split('/').at(-1)]
      return record ? [200, record] : [404, { code: 5, message: `Not found; aliases were: ${GHSA}` }]
    })
    expect(await lookUp(ID)).toMatchObject({
      aliases: [GHSA, GO],
      record: { scores: [{ source: 'osv', score: 9.8 }] },
    })
    await lookUp(GO)
    expect(osv.requests).toHaveLength(3)
  })

  test('ThreatBook is paged, an XVE id keeps its number, and the key is kept nowhere in the clear', async () => {
    const item = {
      base_info: { xve_id: 'XVE-2024-90001', vuln_name: '某网关漏洞' },
      link: 'x?apikey=tb-secret',
    }
    const answer = ({ searchParams: query }) => {
      if (query.get('vuln_id') === ID) return [200, { response_code: -1, verbose_msg: 'Bad key tb-secret' }]
      return [200, { data: query.has('cursor') ? { items: [item] } : { items: [], cursor: 'next' } }]
    }
    await serve('threatbook', answer, 'tb-secret')
    const shown = [await lookUp('XVE-2024-90001'), await lookUp(ID), await listSourceSetups(ADMIN)]
    expect(shown[0]).toMatchObject({ record: { title: '某网关漏洞' }, aliases: [], kev: null })
    expect(about(shown[1], 'threatbook').detail.en).toContain('Bad key ***')
    const kept = [
      await db().setting.findMany(),
      await db().intelRecord.findMany(),
      await db().auditEvent.findMany({ omit: { id: true } }),
    ]
    expect(JSON.stringify([shown, kept])).not.toContain('tb-secret')
  })

  test('a saved key goes to no other host, and only an admin sets one', async () => {
    const elsewhere = await mockService()
    await serve('nvd', () => [302, undefined, { location: elsewhere.url }], 'secret')
    await lookUp(ID)
    expect(elsewhere.requests).toEqual([])
    await expect(setSource(ADMIN, 'nvd', { baseUrl: elsewhere.url })).rejects.toMatchObject({
      code: 'key-needed',
    })
    await expect(setSource(ADMIN, 'osv', { baseUrl: `${elsewhere.url}?apikey=1` })).rejects.toThrow('query')
    await expect(setSource({ ...ADMIN, role: 'editor' }, 'nvd', {})).rejects.toMatchObject({
      code: 'forbidden',
    })
  })

  test('the watch sees a change, and not a reply that repeats what is stored', async () => {
    const noted = async () =>
      (await db().intelChange.findMany({ where: { id: ID }, orderBy: { serial: 'asc' } })).map(
        ({ source }) => source,
      )
    await db().intelChange.deleteMany()
    const kev = await serve('kev', () => [200, kevJson([ID])])
    await lookUp(ID, { storedOnly: true })
    expect([kev.requests, await noted()]).toEqual([[], []])
    await refreshKev()
    await store(nvdJson(ID))
    await serve('nvd', () => [200, nvdPage([nvdJson(ID)])])
    await lookUp(ID)
    expect([await noted(), await listKev()]).toMatchObject([['kev', 'nvd'], [{ id: ID }]])
    expect((await listStock()).find(({ source }) => source === 'nvd')).toMatchObject({
      mode: 'live',
      count: 1,
    })
  })
})

describe('ThreatBook’s Chinese site', () => {
  const ITEM = {
    basic_info: {
      xve_id: 'XVE-2024-90001',
      cve_id: ID,
      publish_time: 1709280000,
      update_time: '1709366400000',
    },
    evaluation: { x_vpt: { risk_level: '高风险' } },
    intelligence: { has_kev: true },
    solutions: [{ content: '升级到 2.1' }, '限制访问来源'],
  }
  /** It says everything with HTTP 200 and a code. */
  async function answerWith(body) {
    const site = await mockService((reply, { method, url }) => {
      const isRight = method === 'GET' && url.includes('/v3/vuln?apikey=tb-key&')
      reply.end(JSON.stringify(isRight ? body : { response_code: -2, verbose_msg: 'Invalid API Method' }))
    })
    await setSource(ADMIN, 'threatbook', { baseUrl: `${site.url}/${mirrors++}/v3/vuln`, key: 'tb-key' })
    return lookUp(ID)
  }

  test('gives its times, its fixes and exploitation, also beside a CVE record that notes none', async () => {
    const body = { response_code: 0, data: { items: [ITEM] } }
    expect(await answerWith(body)).toMatchObject({
      record: { publishedAt: '2024-03-01T08:00:00.000Z', updatedAt: '2024-03-02T08:00:00.000Z' },
      listings: [{ rating: 'high', fix: '升级到 2.1\n限制访问来源' }],
    })
    await store(cveJson(ID))
    expect((await lookUp(ID)).record).toMatchObject({
      notesExploitation: true,
      cites: { record: { source: 'cve' }, exploitation: { source: 'threatbook' } },
    })
  })

  test('a flaw that it does not call exploited is not, and a time of 0 is none', async () => {
    const item = { basic_info: { ...ITEM.basic_info, publish_time: 0 }, intelligence: { has_kev: false } }
    const { record } = await answerWith({ response_code: 0, items: [item] })
    expect(record).toMatchObject({ notesExploitation: false, publishedAt: null })
  })

  test.each([
    [{ response_code: 2, verbose_msg: 'No Data' }, 'not_found', undefined],
    [{ response_code: 1, data: { items: [ITEM] } }, 'found', undefined],
    [
      { response_code: 1, verbose_msg: 'Beyond Limitation', data: { items: [] } },
      'unavailable',
      'only in part',
    ],
    [{ response_code: -4, verbose_msg: 'Frequent Limitation' }, 'unavailable', 'limiting requests'],
    [{ response_code: 3, verbose_msg: 'In Progress' }, 'unavailable', 'In Progress'],
  ])('%j is %s', async (body, status, cause) => {
    expect(about(await answerWith(body), 'threatbook')).toMatchObject({
      status,
      detail: cause ? { en: expect.stringContaining(cause) } : null,
    })
  })
})

describe('records together', () => {
  test.each([GHSA, GO, 'CNVD-2024-00001'])('%s has the facts and KEV state of its one CVE', async (id) => {
    await store(
      cveJson(ID),
      kevJson([ID]),
      osvJson(GHSA, [ID]),
      osvJson(GO, [GHSA]),
      cnvdXml(['CNVD-2024-00001', ID]),
    )
    expect(await describeVulnerability(id.toLowerCase())).toMatchObject({
      id,
      kev: true,
      cites: { record: { source: 'cve', id: ID }, products: { id: expect.stringMatching(/^G/) } },
      listings: [{ title: '某网关命令执行漏洞', rating: 'high' }],
    })
  })

  test('an advisory of two CVEs does not make them one flaw', async () => {
    await store(
      cveJson(ID),
      kevJson([OTHER]),
      osvJson(GHSA, [ID, OTHER, GO], scored(VECTOR)),
      osvJson(GO, [OTHER]),
    )
    expect(await lookUp(ID)).toMatchObject({ aliases: [GHSA], kev: false, record: { scores: [] } })
    expect(await lookUp(GHSA)).toMatchObject({ kev: null, record: { title: 'Header flaw' } })
  })

  test('trap 8: nothing rests on a rejected or a withdrawn record', async () => {
    const withdrawn = {
      withdrawn: '2024-04-01T00:00:00Z',
      details: 'Withdrawn as a duplicate.',
      ...scored(VECTOR),
    }
    const rejected = cveJson(
      OTHER,
      { rejectedReasons: [{ lang: 'en', value: 'Not a flaw.' }] },
      { state: 'REJECTED' },
    )
    await store(cveJson(ID), osvJson(GHSA, [ID], withdrawn), rejected, osvJson(GO, [OTHER], scored(VECTOR)))
    for (const [id, state, rejectedReason] of [
      [ID, 'PUBLISHED', null],
      [GHSA, 'REJECTED', withdrawn.details],
      [OTHER, 'REJECTED', 'Not a flaw.'],
    ]) {
      const found = await lookUp(id)
      expect(found).toMatchObject({
        record: { state, rejectedReason, scores: [], products: [] },
        disagreements: [{ about: 'state' }],
      })
      expect(found.claims.filter(({ source }) => source === 'osv')).toEqual([])
    }
  })

  test('an advisory speaks for a CVE that is still reserved', async () => {
    await store(cveJson(ID, {}, { state: 'RESERVED' }), osvJson(GHSA, [ID]))
    expect((await lookUp(ID)).record).toMatchObject({
      id: ID,
      state: 'PUBLISHED',
      products: [{ name: 'acme-gate' }],
    })
  })

  test('trap 9: unexpected metrics hide no score, and no score is not 0', async () => {
    const metrics = { ssvcV203: [{}], cvssMetricV2: [{ cvssData: { version: '2.0', baseScore: 7.5 } }] }
    await store(
      nvdJson(ID, { metrics }),
      nvdJson(OTHER, { metrics: {} }),
      osvJson(GO, [OTHER], scored('CVSS:3.1/AV:N')),
    )
    expect((await lookUp(ID)).record.scores).toMatchObject([{ source: 'nvd', version: '2.0', score: 7.5 }])
    expect(await describeVulnerability(OTHER)).toMatchObject({ cvss: null, epss: null })
  })

  test('scores go CNA, NVD, OSV, and a difference is shown', async () => {
    const metric = (source, baseScore) => ({ source, cvssData: { baseScore } })
    const metrics = { cvssMetricV31: [metric('nvd@nist.gov', 7.5), metric('psirt@acme.example', 5.3)] }
    const v4 = 'CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N/E:U'
    await store(nvdJson(ID, { metrics }), osvJson(GHSA, [ID], scored(v4)))
    expect(await lookUp(ID)).toMatchObject({
      record: { scores: [{ source: 'cna', via: 'nvd' }, { source: 'nvd' }, { source: 'osv', score: 9.3 }] },
      disagreements: [
        { phrase: { en: 'The CVSS 3 scores differ: 5.3 by the publisher (CNA), 7.5 by NVD.' } },
      ],
    })
  })
})
