import { createHash } from 'node:crypto'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { strToU8, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { accessLine, searchContent, WEB_01, WEB_02 } from '@/test/logs'

const ATTACK = accessLine({ uri: '/CVE-2099-0001' })
const on = (...days: number[]): string =>
  days.map((day) => `${accessLine({ time: `${day}/Dec/2026:10:00:00 +0800` })}\n`).join('')
const zipOf = (files: Record<string, string | Uint8Array>): Uint8Array =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, each]) => [name, typeof each === 'string' ? strToU8(each) : each]),
    ),
  )

describe('hosts', () => {
  test('a log whose lines name none covers none', async () => {
    expect(await searchContent([ATTACK])).toMatchObject({ hosts: [], hits: [{ host: null }] })
  })

  test('the one that its uploader names is covered, and has the hits', async () => {
    expect(await searchContent([ATTACK], { declared: [WEB_01] })).toMatchObject({
      hosts: [WEB_01],
      hits: [{ host: 'web-01' }],
    })
  })

  test('one host’s longer log does not vouch for another', async () => {
    const named = (host: string, ...days: number[]): string => on(...days).replace(/^(?=.)/gm, `${host} `)
    const { hosts } = await searchContent(
      zipOf({ a: named('web-01', 13, 16, 19, 20), b: named('web-02', 19, 20) }),
    )
    expect(hosts).toEqual([WEB_01])
  })
})

describe('a host that the lines name', () => {
  const month = Array.from({ length: 20 }, (_, at) => `web-01 ${on(10 + at)}`).join('')
  const stray = `${month}web-02 ${on(20)}`

  test('is not covered by one line of a long log, unless its uploader says so', async () => {
    expect((await searchContent(stray)).hosts).toEqual([WEB_01])
    expect((await searchContent(stray, { declared: [WEB_02] })).hosts).toEqual([WEB_02, WEB_01])
  })

  test.each([
    ['a week', 24, [15, 21], false],
    ['one day, if it is otherwise never quiet', 1, [15, 15], false],
    ['a quiet weekend', 24, [15, 16], true],
  ])('and that alone is silent for %s', async (_, every, [off, until], isCovered) => {
    const lines = Array.from({ length: (20 * 24) / every }, (_, step) => {
      const day = 10 + Math.floor((step * every) / 24)
      const line = accessLine({ time: `${day}/Dec/2026:${(step * every) % 24}:30:00 +0000` })
      return [`web-01 ${line}`, ...(day < off || day > until ? [`web-02 ${line}`] : [])]
    }).flat()
    for (const declared of [[], [WEB_01, WEB_02]])
      expect((await searchContent(lines, { declared })).hosts).toEqual(
        isCovered ? [WEB_01, WEB_02] : [WEB_01],
      )
  })
})

describe('days with no record', () => {
  const silencesOf = async (content: string | Uint8Array) =>
    (await searchContent(content)).silences?.map(({ from, to }) => `${from.slice(8, 13)} ${to.slice(8, 13)}`)
  const busy = (...days: number[]): string =>
    days
      .flatMap((day) => Array.from({ length: 24 }, (_, hour) => `${day}/Dec/2026:${hour}:30:00 +0000`))
      .map((time) => accessLine({ time }))
      .join('\n')

  test.each([
    ['weeks inside one file', on(10, 11, 28, 29), ['11T02 28T02']],
    ['one day of a site that never sleeps', busy(10, 11, 13), ['11T23 13T00']],
    ['one day between rotated files', zipOf({ a: on(10, 11), b: on(13) }), ['11T02 13T02']],
  ])('are not covered: %s', async (_, content, silences) => {
    expect(await silencesOf(content)).toEqual(silences)
  })

  test('are covered over a quiet site’s weekend', async () => {
    expect(await silencesOf(on(10, 11, 14, 15))).toEqual([])
  })
})

test.each([
  ['SQL注入攻击', true],
  ['Struts RCE (CVE-2017-5638)', false],
])('an export whose alert is called %s names no flaws: %s', async (alert, namesNoFlaws) => {
  expect(await searchContent(['时间,告警名称', `2026-12-15 10:00:00,${alert}`])).toMatchObject({
    reads: 'alerts',
    namesNoFlaws,
  })
})

describe('unread lines', () => {
  test('are counted and searched, and the search is not whole; blank lines and leading zeros hide nothing', async () => {
    expect(
      await searchContent([`${'\0'.repeat(70_000)}${on(15)}`, ' ', ATTACK.slice(0, 70), 'logrotate ran']),
    ).toMatchObject({
      file: { lines: 3, unread: 2 },
      outcome: 'partial',
      reason: { en: '2 lines could not be read' },
      hits: [{ at: null, rule: 'CVE-2099-0001' }],
    })
  })

  test('include one that is over the limit', async () => {
    const long = accessLine({ uri: `/${'a'.repeat(2 * LIMITS.logLineCharacters)}` })
    expect(await searchContent([long, ATTACK])).toMatchObject({ file: { lines: 2, unread: 1 }, total: 1 })
  })
})

test('each line has its own encoding', async () => {
  const line = (bytes: string): string => `${accessLine({ uri: `/${bytes}` })}\n`
  const content = Buffer.from(line('\xba\xf3\xc3\xc5') + line('\xe5\x90\x8e\xe9\x97\xa8'), 'latin1')
  expect((await searchContent(content, { patterns: ['后门'] })).total).toBe(2)
})

describe('archives', () => {
  test('a zip of rotated logs is one search, under the upload’s own digest', async () => {
    const zip = zipOf({
      'access.log': ATTACK,
      'access.log.1.gz': gzipSync(on(10, 13, 15)),
      empty: '',
      '__MACOSX/._access.log': '\0\x05',
    })
    expect(await searchContent(zip, { name: 'logs.zip' })).toMatchObject({
      outcome: 'whole',
      total: 1,
      covered: { from: '2026-12-10T02:00:00.000Z', to: '2026-12-15T02:00:00.000Z' },
      file: { lines: 4, sha256: createHash('sha256').update(zip).digest('hex') },
    })
  })

  test('it is not whole if one file is no log', async () => {
    expect(
      await searchContent(zipOf({ a: on(10), 'b.pdf': '%PDF-1.7' }), { name: 'logs.zip' }),
    ).toMatchObject({
      outcome: 'partial',
      reason: { en: 'logs.zip/b.pdf was not read whole (This is a PDF)' },
    })
  })

  test('one that is cut off keeps its hits, and is not whole', async () => {
    const lines = Array.from({ length: 9_000 }, (_, at) => accessLine({ uri: `/${at * 7919}` }))
    const search = await searchContent(gzipSync([ATTACK, ...lines].join('\n')).subarray(0, -500))
    expect(search).toMatchObject({
      total: 1,
      outcome: 'partial',
      reason: { en: expect.stringContaining('cut off') },
    })
  })

  test('a bomb is refused, even behind a real log', async () => {
    const gzip = Buffer.concat([gzipSync(ATTACK), ...Array(200).fill(gzipSync(Buffer.alloc(1024 ** 2, 'a')))])
    const zip = Buffer.from(zipOf({ a: ATTACK, b: 'a'.repeat(99) }))
    zip.writeUInt32LE(2 ** 31, zip.lastIndexOf('PK\x01\x02') + 24)
    for (const bomb of [gzip, zip])
      await expect(searchContent(bomb)).rejects.toMatchObject({ code: 'archive-too-large' })
  })
})

test.each<[string | Uint8Array, string]>([
  ['', 'holds no records'],
  ['#Software: IIS\n#Fields: date time cs-uri-stem\n', 'holds no records'],
  ['%PDF-1.7', 'is a PDF'],
  [Buffer.from('d4c3b2a102000400', 'hex'), 'packet capture'],
  ['Rar!\x1a\x07', 'neither zip nor gzip'],
  ['2026/12/15 10:00:00 [error] 7#7: open() failed', 'error log'],
  ['2026-12-15 02:00:00 10.0.0.11 GET /run - 80', '“#Fields:”'],
  ['[\n  {"event_type": "alert"}\n]', 'one record a line'],
  ['{"bomFormat":"CycloneDX"}', 'do not name a time'],
  ['host,product,version\nweb-01,acme,1.0', 'The first is “host,product,version”'],
  ['<!doctype html><html><p>Sign in</p></html>', 'web page'],
  [zipOf({ 'a.png': Buffer.from('89504e47', 'hex') }), 'access.log/a.png: This is a picture'],
])('a file that is no log is refused with its cause: %#', async (content, cause) => {
  await expect(searchContent(content)).rejects.toMatchObject({
    code: 'not-a-log',
    message: expect.stringContaining(cause),
  })
})

test('a damaged log is refused or searched, and its intact attack is never lost from a whole search', async () => {
  const json = JSON.stringify({
    timestamp: '2026-12-15T10:00:00Z',
    event_type: 'alert',
    alert: { signature: 'a' },
  })
  const others = fc.constantFrom(
    on(15),
    json,
    '#Fields: date time cs-uri-stem\n2026-12-15 02:00:00 /',
    'time,url\n2026-12-15,"/"',
  )
  const property = fc.asyncProperty(
    others,
    fc.nat(99),
    fc.uint8Array({ maxLength: 6 }),
    async (other, at, noise) => {
      const bytes = Buffer.from(other)
      const content = Buffer.concat([
        bytes.subarray(0, at),
        noise,
        bytes.subarray(at),
        Buffer.from(`\n${ATTACK}`),
      ])
      const search = await searchContent(content).catch((error) =>
        isAppError(error) ? null : Promise.reject(error),
      )
      if (search?.outcome === 'whole') expect(search.total).toBe(1)
    },
  )
  await fc.assert(property, { seed: 17, numRuns: 150 })
})
