import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { wallClock } from '@/lib/base/time'
import { accessLine, searchContent, sigmaRule } from '@/test/logs'
import { workbook } from '@/test/workbooks'
import { combinedReader } from './formats/combined'
import { eachLine } from './read-log'
import { createTimeReader } from './times'

const ID = 'CVE-2099-0001'
const AT = '2026-12-15T02:00:00.000Z'

describe('times', () => {
  test.each([
    '15/Dec/2026:10:00:00 +0800',
    '14/Dec/2026:20:30:00 -0530',
    '2026-12-15T10:00:00.000000+0800',
    '2026-12-15T02:00:00Z',
    '2026-12-15 10:00:00 +0800 CST',
    '2026/12/15 10:00',
    '2026年12月15日 上午10:00:00',
    '2026-12-15 2:00:00 AM UTC',
    '20261215100000',
    '1797300000',
    '1797300000000',
  ])('%s', (text) => expect(createTimeReader('Asia/Shanghai')(text)).toBe(Date.parse(AT)))

  test.each([
    '',
    '2026-02-30 10:00',
    '2026-12-15 25:00',
    '1970-01-01 08:00:00',
    '15/Dez/2026:10:00:00 +0800',
    '2026-12-15 10:00 EST',
  ])('“%s” is no time', (text) => expect(createTimeReader('UTC')(text)).toBeNull())

  test('a server’s times are read to the second, one after another', () => {
    const read = createTimeReader('UTC')
    const property = fc.property(fc.nat(200), (second) => {
      const time = Date.parse(AT) + second * 1000
      expect(read(`15/Dec/2026:${new Date(time).toISOString().slice(11, 19)} +0000`)).toBe(time)
    })
    fc.assert(property, { seed: 17 })
  })

  test('a time with no zone is the wall clock of the given one', () => {
    const seconds = fc.integer({ min: 1e9, max: 2e9 })
    const property = fc.property(
      seconds,
      fc.constantFrom('Asia/Shanghai', 'America/New_York', 'Asia/Kathmandu'),
      (second, zone) => {
        const wall = wallClock(new Date(second * 1000), zone)
        expect(wallClock(new Date(createTimeReader(zone)(wall) ?? 0), zone)).toBe(wall)
      },
    )
    fc.assert(property, { seed: 17 })
  })
})

describe('nginx and Apache', () => {
  const line = accessLine({ uri: `/${ID}` })

  test.each([
    ['common', line.replace(/ "-" .*/, ''), null],
    ['with X-Forwarded-For and timings', `${line} "203.0.113.1" 0.003`, null],
    ['with a virtual host', `shop.example.test:443 ${line}`, 'web-02'],
    ['behind proxies', line.replace(' - -', ', 10.0.0.1 - li lei'), null],
    ['through syslog', `Dec 15 10:00:00 gw nginx: ${line}`, null],
    ['with an ISO time', line.replace(/\[.*]/, '[2026-12-15T10:00:00+08:00]'), null],
  ])('%s', async (_, text, host) => {
    expect(await searchContent([text])).toMatchObject({
      hits: [{ at: AT, source: '198.51.100.7', request: `GET /${ID} HTTP/1.1`, status: 200, host }],
      outcome: 'whole',
      reads: 'requests',
    })
  })

  test('whatever a client sends is read back from its own field', () => {
    const sent = fc.string({
      unit: fc.constantFrom(...'a "\\[]-%', ' HTTP/1.1', '" 404 1 "', ' [01/Jan/2020:00:00:00 +0000] '),
    })
    const escapes = fc.constantFrom(
      (text: string) => text.replace(/["\\]/g, '\\$&'),
      (text: string) => text.replace(/["\\]/g, (mark) => (mark === '"' ? '\\x22' : '\\x5C')),
    )
    const property = fc.property(sent, sent, escapes, (path, header, logged) => {
      const [uri, agent] = [`/${logged(path)}`, logged(header)]
      expect(combinedReader(createTimeReader('UTC'))(accessLine({ uri, agent }))).toMatchObject({
        time: Date.parse(AT),
        web: { 'cs-uri': uri, 'cs-user-agent': agent, 'sc-status': '200' },
      })
    })
    fc.assert(property, { seed: 17, numRuns: 500 })
  })

  test('a request that was no HTTP is a line like any other', async () => {
    const lines = ['-', '', '\\x16\\x03\\x01'].map((request) => line.replace(/"GET.*?"/, `"${request}"`))
    expect((await searchContent(lines)).file).toMatchObject({ lines: 3, unread: 0 })
  })
})

describe('IIS', () => {
  const log = [
    '#Software: Microsoft Internet Information Services 10.0',
    '#Fields: date time s-ip cs-method cs-uri-stem cs-uri-query c-ip cs(User-Agent) sc-status',
    '2026-12-15 02:00:00 10.0.0.11 GET /run id=1 198.51.100.7 Evil+Scanner 500',
    '#Date: 2026-12-16 00:00:00',
    '#Fields: time c-ip cs(User-Agent) cs-uri-stem cs-uri-query',
    '03:00:00 198.51.100.8 - /run -',
  ].join('\r\n')

  test('is in UTC, follows its #Fields lines, and joins path and query', async () => {
    const rules = [
      sigmaRule({
        s: { 'cs-uri-query|contains': '/run?id=', 'cs-user-agent': 'evil scanner' },
        condition: 's',
      }),
    ]
    expect(await searchContent(log, { rules })).toMatchObject({
      hits: [{ at: AT, source: '198.51.100.7', target: '10.0.0.11', host: 'web-01', status: 500 }],
      covered: { from: AT, to: '2026-12-16T03:00:00.000Z' },
      hosts: [{ name: 'web-01' }],
      file: { lines: 2, unread: 0 },
    })
  })

  test('that logs no queries could hide a hit', async () => {
    const rules = [sigmaRule({ s: { 'cs-uri-query|contains': 'id=' }, condition: 's' })]
    const search = await searchContent(['#Fields: date time cs-uri-stem', '2026-12-15 02:00:00 /run'], {
      rules,
    })
    expect(search).toMatchObject({ outcome: 'partial', notRun: [{ text: 'Acme exploit' }] })
  })

  test('saved as UTF-16 gives the same', async () => {
    const { hits } = await searchContent(Buffer.from(`\uFEFF${log}`, 'utf16le'), { patterns: ['/run'] })
    expect(hits.map(({ source }) => source)).toEqual(['198.51.100.7', '198.51.100.8'])
  })
})

describe('JSON lines', () => {
  const event = (event_type: string, flow_id: number, more: object = {}): string =>
    JSON.stringify({
      timestamp: '2026-12-15T10:00:00.000000+0800',
      flow_id,
      event_type,
      src_ip: '198.51.100.7',
      dest_ip: '10.0.0.12',
      ...more,
    }).replaceAll('/', '\\/')
  const http = { url: '/run?id=1', http_method: 'POST', status: 200 }

  test('Suricata: an alert names the flaw in its metadata, and one request is one hit', async () => {
    const lines = [
      event('alert', 1, { alert: { signature: 'ET Acme', metadata: { cve: ['CVE_2099_0001'] } }, http }),
      event('http', 1, { http }),
      event('fileinfo', 1, { http }),
      event('alert', 2, { alert: { signature: 'ET Other CVE-2099-00011' } }),
      event('dns', 3, { dns: { rrname: 'cve-2099-0001.example.test' } }),
      event('http', 4, { http }),
      event('flow', 5, { src_ip: '10.0.0.11', dest_ip: '203.0.113.9' }),
      event('stats', 0, { timestamp: '2026-12-31T10:00:00+0800' }),
    ]
    expect(await searchContent(lines, { indicators: ['/run?id= 203.0.113.9'] })).toMatchObject({
      reads: 'alerts',
      marksSuccess: false,
      covered: { from: AT, to: AT },
      hosts: [{ name: 'web-02' }],
      hits: [
        { rule: 'ET Acme', request: 'POST /run?id=1', host: 'web-02', succeeded: false },
        { rule: '/run?id=' },
        { rule: '203.0.113.9', host: 'web-01' },
      ],
    })
    expect((await searchContent(lines)).total).toBe(1)
  })

  test('Suricata: an alert on the reply is put down to the client', async () => {
    const reply = {
      src_ip: '10.0.0.12',
      dest_ip: '198.51.100.7',
      direction: 'to_client',
      alert: { signature: ID },
    }
    expect((await searchContent([event('alert', 1, reply)])).hits).toMatchObject([
      { source: '198.51.100.7', host: 'web-02' },
    ])
  })

  test('nginx with a JSON format', async () => {
    const line = {
      time_iso8601: AT,
      remote_addr: '198.51.100.7',
      request: `GET /${ID} HTTP/2.0`,
      status: 404,
      host: 'web-01',
    }
    expect((await searchContent([JSON.stringify(line)])).hits).toMatchObject([
      { at: AT, source: '198.51.100.7', status: 404, host: 'web-01' },
    ])
  })
})

describe('exports', () => {
  const header = ['告警时间', '源IP', '目的IP', '规则名称', '攻击结果', '载荷']
  const row = ['198.51.100.7', '10.0.0.11:443', `Acme 命令执行(${ID})`, '成功', 'a']
  const hit = { at: AT, source: '198.51.100.7', host: 'web-01', rule: row[2], succeeded: true }

  test('CSV with a title, a footer and a cell of several lines; a time with no zone is the organisation’s', async () => {
    const other = '2026-12-16 10:00:00,198.51.100.8,10.0.0.12,SQL注入,未成功,"GET /\nHost: a"'
    expect(
      await searchContent([
        '告警导出',
        header.join(),
        ['2026-12-15 10:00:00', ...row].join(),
        other,
        '共 2 条',
      ]),
    ).toMatchObject({
      hits: [hit],
      reads: 'alerts',
      marksSuccess: true,
      hosts: [{ name: 'web-01' }, { name: 'web-02' }],
      file: { lines: 2, unread: 0 },
    })
  })

  test.each(['alerts.xlsx', 'alerts.xls'])('a workbook called %s keeps the time of day', async (name) => {
    const rows = [header, [{ value: 46_371 + 10 / 24, format: 'yyyy-mm-dd hh:mm:ss' }, ...row]]
    expect((await searchContent(workbook({ A: { rows } }), { name })).hits).toMatchObject([hit])
  })

  test('a heading’s zone counts, and a date may have a column of its own', async () => {
    const { hits } = await searchContent([
      'Date;Time (UTC);Signature',
      `12/15/2026;02:00:00;${ID}`,
      '12/01/2026;02:00:00;b',
    ])
    expect(hits).toMatchObject([{ at: AT }])
  })

  test('a date that could be read two ways is refused', async () => {
    await expect(searchContent(['Time,Signature', '12/01/2026 02:00,a'])).rejects.toMatchObject({
      code: 'ambiguous-date',
    })
  })

  test('one that only sorts attacks into types could not name the flaw, so it counts as requests', async () => {
    expect((await searchContent(['时间,攻击类型,URL', '2026-12-15 10:00,SQL注入,/a'])).reads).toBe('requests')
  })
})

test('lines are the same wherever the chunks end', async () => {
  const chunk = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '\r', '\r\n') })
  const property = fc.asyncProperty(fc.array(chunk), async (chunks) => {
    const lines: string[] = []
    await eachLine(chunks, (line) => lines.push(line))
    expect(lines).toEqual(
      chunks
        .join('')
        .split(/[\r\n]/)
        .filter(Boolean),
    )
  })
  await fc.assert(property, { seed: 17 })
})
