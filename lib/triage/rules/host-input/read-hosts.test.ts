import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { readHosts, readHostText } from './read-hosts'

const WEB = { host: 'web-01', ip: '192.0.2.1', version: '2.10', status: 'not_affected', date: '2026-03-04' }
const names = (text: unknown) => readHosts(text).map((row) => row.host)

describe('pasted tables', () => {
  test.each([
    'Host\tIP\tVersion\tStatus\tDate\r\nweb-01\t192.0.2.1\t2.10\tNot affected\t2026-03-04\r\n',
    '\uFEFF资产清单,,,,\n\n状态,主机名,版本号,IP地址,排查日期\n不受影响,web-01,2.10,192.0.2.1,2026年3月4日\n,,,,\n合计,1,,,',
    '主机，IP，版本，状态，日期\nweb-01，１９２.０.２.１，2.10，未受影响，2026/3/4',
    'sep=;\n"host"; "ip";version;status;date\n"web-01"; "192.0.2.1";="2.10";not_affected;4 Mar 2026',
    '| Host | IP | Version | Status | Date |\n|---|:-:|---|---|---|\n| `web-01` | 192.0.2.1 | 2.10 | unaffected | 20260304 |',
    'host ip version status date\nweb-01 192.0.2.1 2.10 not affected 2026-03-04',
    'web-01 192.0.2.1 2.10 not affected 2026-03-04 10:30',
    '受影响主机如下：\n1. 192.0.2.1 web-01 不涉及 2026.03.04 2.10',
    'Host list\nweb-01（192.0.2.1）：2.10，不受影响，2026-03-04',
    'Weekly report\n\u001b[32mweb-01\u001b[0m,192.0.2.1,2.10,不受影响,2026-3-4',
    '1,web-01,192.0.2.1,2.10,不受影响,2026-3-4',
  ])('reads %j', (text) => expect(readHosts(text)).toEqual([WEB]))

  test('leaves out unknown columns and names them', () => {
    expect(readHostText('主机名,登录密码,负责人,备注\nweb-01,hunter2,"运维组, 张三","两行\n备注"')).toEqual({
      hosts: [{ host: 'web-01', owner: '运维组, 张三' }],
      ignoredColumns: ['登录密码', '备注'],
    })
  })

  test.each([
    ['web-01,192.0.2.1,hunter2', ['#3']],
    ['192.0.2.1,root,hunter2\n192.0.2.2,root,hunter3', ['#2', '#3']],
    ['web-01,hunter2\nweb-02,hunter3', ['#2']],
    ['192.0.2.1 hunter2\n192.0.2.2 hunter2\n192.0.2.3 hunter@3', ['#2']],
    ['服务器,密码\nweb-01,hunter2', ['密码']],
  ])('keeps no password from %j', (text, ignoredColumns) => {
    const result = readHostText(text)
    expect(JSON.stringify(result.hosts)).not.toMatch(/hunter|root/)
    expect(result.ignoredColumns).toEqual(ignoredColumns)
  })

  test('never turns a missing cell into "no"', () => {
    expect(readHosts('host,version,status,exposed\na,N/A,,-\nb,未知,未知,未知\nc,,N/A,N/A')).toEqual([
      { host: 'a' },
      { host: 'b', version: 'unknown', status: 'unknown', exposure: 'unknown' },
      { host: 'c' },
    ])
  })

  test.each([
    ['host,Scan outcome\na,vulnerable'],
    ['主机,是否存在Log4j漏洞\na,是'],
    ['主机,是否存在Log4j漏洞\na,待确认'],
    ['主机,排查结果,复核结果\na,不受影响,受影响'],
    ['host,version,\na,1.0,affected'],
    [[{ host: 'a', stauts: 'affected' }]],
    [[{ host: 'a', needsPatch: true }]],
  ])('does not drop the status in %j', (input) => {
    expect(() => readHosts(input)).toThrow(expect.objectContaining({ code: 'status-left-out' }))
  })

  test('leaves out a column that says nothing more about the status', () => {
    const text =
      '主机,是否受该漏洞影响,是否备案,是否打补丁,备注\na,是,是,否,待修复\nb,否,未知,否,不涉及\nc,,是,,'
    expect(readHosts(text).map((row) => row.status)).toEqual(['affected', 'not_affected', undefined])
  })

  test('reads yes and no by the question in the heading', () => {
    const rows = readHosts(
      '主机,是否受影响,是否修复,是否互联网暴露\na,是,是,是\nb,是,否,否\nc,否,否,政务外网\nd,,否,内网',
    )
    expect(rows.map((row) => `${row.status} ${row.exposure}`)).toEqual([
      'fixed yes',
      'affected no',
      'not_affected yes',
      'unknown no',
    ])
  })

  test('takes the word before a version as the product', () => {
    expect(readHosts('192.0.2.1 nginx 1.24.0\nweb-02 192.0.2.2 Gate 2.1.2.3 已修复')).toEqual([
      { host: '192.0.2.1', ip: '192.0.2.1', product: 'nginx', version: '1.24.0' },
      { host: 'web-02', ip: '192.0.2.2', product: 'Gate', version: '2.1.2.3', status: 'fixed' },
    ])
  })

  test('reads rows that each say something different', () => {
    expect(readHosts('web-01 受影响\nweb-02\nweb-03, 192.0.2.3, fixed\nweb-04 192.0.2.4')).toEqual([
      { host: 'web-01', status: 'affected' },
      { host: 'web-02' },
      { host: 'web-03', ip: '192.0.2.3', status: 'fixed' },
      { host: 'web-04', ip: '192.0.2.4' },
    ])
  })

  test.each([
    ['host,status\n\na,fixed\nb,almost', 'unknown-status', 'Line 4: "almost"'],
    ['host,status\na,否', 'unknown-status', 'Line 2: "否"'],
    ['a,fixed\nb,almost', 'unknown-status', 'Line 2: "almost"'],
    ['host,exposure\na,partly', 'unknown-exposure', 'Line 2: "partly"'],
    ['host,date\na,03/04/2026', 'ambiguous-date', 'could be 2026-03-04 or 2026-04-03'],
    ['host,date\na,2026-02-30', 'invalid-date', 'Line 2: "2026-02-30"'],
    ['web-01 not yet fixed', 'header-needed', 'yet fixed'],
    ['web-01, partly fixed', 'header-needed', 'partly fixed'],
    ['a,192.0.2.1,否', 'header-needed', 'Line 1'],
    ['host,version\n,1.0', 'missing-host', 'Line 2'],
    ['product,version\ngate,1.0', 'missing-host-column', 'Line 1'],
    ['host,version\na,1,0', 'ragged-row', 'Line 2'],
    ['host,owner\na,"x\nb,y', 'unclosed-quote', 'Line 2'],
    ['host,affected,fixed\na,no,yes', 'conflicting-status', 'Line 2'],
  ])('refuses %j', (text, code, message) => {
    expect(() => readHosts(text)).toThrow(
      expect.objectContaining({ kind: 'invalid', code, message: expect.stringContaining(message) }),
    )
  })

  test('gives back any table written with any separator', () => {
    const row = fc.record({
      host: fc.stringMatching(/^[a-z]{2,6}-\d{1,3}$/),
      ip: fc.ipV4(),
      version: fc.stringMatching(/^\d{1,2}\.\d{1,2}0$/),
      status: fc.constantFrom('affected', 'fixed', 'mitigated', 'not_affected', 'unknown'),
    })
    const separator = fc.constantFrom('\t', ',', '，', '; ', ' ', ' | ')
    const property = fc.property(
      fc.array(row, { minLength: 1 }),
      separator,
      fc.boolean(),
      (rows, mark, titled) => {
        const lines = rows.map(({ host, ip, version, status }) => [host, ip, version, status])
        const table = titled ? [['host', 'ip', 'version', 'status'], ...lines] : lines
        expect(readHosts(table.map((cells) => cells.join(mark)).join('\n'))).toEqual(rows)
      },
    )
    fc.assert(property, { seed: 1, numRuns: 500 })
  })
})

describe('lists', () => {
  test.each([
    'a1\nb2\n\nc3',
    'a1, b2, c3',
    'a1 b2 c3',
    'a1、b2，c3',
    'a1;b2;c3;',
    '- a1\n- b2\n- c3',
    '主机名\na1\nb2\nc3',
    'a1, b2\nc3',
    'a1, b2 c3',
  ])('reads the names in %j', (text) => expect(names(text)).toEqual(['a1', 'b2', 'c3']))

  test('keeps a name with spaces whole, and one that is also a heading', () => {
    expect(names('Mail server\nOA 服务器 2\nserver\nShop Frontend')).toEqual([
      'Mail server',
      'OA 服务器 2',
      'server',
      'Shop Frontend',
    ])
    expect(names(['host', 'Shop Frontend', '', 'web-01 192.0.2.1'])).toEqual([
      'host',
      'Shop Frontend',
      'web-01',
    ])
  })

  test('does not take a host for a title or a total', () => {
    expect(names('主机,版本\n合计系统,1.0\ntotal-01,1.0\n共2台,')).toEqual(['合计系统', 'total-01'])
    expect(names('财务报表\nweb-01')).toEqual(['财务报表', 'web-01'])
    expect(names('Mail server: 192.0.2.1 fixed')).toEqual(['Mail server'])
  })

  test('reads objects under their other names', () => {
    const rows = [
      {
        hostname: 'a',
        software: 'Gate',
        version: '2.10',
        internet_facing: true,
        password: 'hunter2',
        owner: null,
      },
      { name: 'b', status: '已缓解', exposed: false, date: '2026-03-04T10:00:00Z' },
    ]
    expect(readHosts(rows)).toEqual([
      { host: 'a', product: 'Gate', version: '2.10', exposure: 'yes' },
      { host: 'b', status: 'mitigated', exposure: 'no', date: '2026-03-04' },
    ])
  })

  test.each([[42], [[42]], [[{ host: 'a', version: 2.1 }]]])('refuses %j', (input) => {
    expect(() => readHosts(input)).toThrow(expect.objectContaining({ code: 'invalid-hosts' }))
  })

  test('holds the limit and refuses one more', () => {
    const lines = Array.from({ length: LIMITS.hostsPerTriage }, (_, index) => `web-${index},fixed`).join('\n')
    expect(readHosts(lines)).toHaveLength(LIMITS.hostsPerTriage)
    expect(() => readHosts(`${lines}\nlast,fixed`)).toThrow('up to 20000 hosts')
  })
})
