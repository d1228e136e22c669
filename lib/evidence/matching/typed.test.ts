import fc from 'fast-check'
import { expect, test } from 'vitest'
import { component, matcherOf, statusOf } from '@/test/matching'
import { readLine } from './text/read-line'

const STATUS = { '+': 'affected', '-': 'not_affected', '?': 'unknown' }

/** Each asset version follows the sign of what it must be. */
test.each([
  ['< 10.58', '+10.57 +9.0 -10.58 -10.58.2 ?10 ?10.x ?latest'],
  ['10.58.2之前的版本', '+10.58.1 -10.58.2 ?10.58'],
  ['V9.0及以下', '+V9.0 +8.1 -9.1 ?9.0.1'],
  ['2.0 <= Acme Portal < 2.15.0', '+2.0 +2.14 +2.14.1 -2.15.0 -1.2.17 ?2.0-beta9'],
  ['2.0≤版本≤2.14.1', '+2.14.1 -2.14.2 ?2.14'],
  ['8.0至8.5.1', '+8.0.0 +8.5.1 -8.5.2 -7.9 ?8.x'],
  ['8.0.0（含）至8.5.2（不含）', '+8.5.1 -8.5.2'],
  ['8.0至8.5.2之前版本', '+8.5.1 -8.5.2 -7.1'],
  ['V8.0-V8.5.1', '+8.2 -8.6'],
  ['9.0.0.M1 - 9.0.97\n10.1.0-M1 to 10.1.33', '+9.0.0.M4 +9.0.0 +10.1.0-M1 -9.0.98 ?10.0.5 ?8.5.57 -11.0.1'],
  ['全版本', '+1.0 +whatever'],
  ['Acme Portal 所有版本', '+1.0'],
  ['受影响版本：低于3.2.1', '+3.2.0 -3.2.1'],
  ['大于等于2.0且小于2.5.1', '+2.1 -2.5.1 -1.9'],
  ['>=2.5，<=2.5.10、>=2.3.5，<=2.3.31', '+2.5.10 +2.3.6 ?2.4.1 -2.3.32'],
  ['[2.0,2.15.0)', '+2.1 -2.15.0'],
  ['5.3.x before 5.3.18, 5.2.x prior to 5.2.20', '+5.3.17 +5.2.0 -5.2.20 -5.3.18'],
  ['versions up to and including 3.1', '+3.1 -3.2'],
  ['7.x、8.x', '+7.4.1 +8.x -9.0'],
  ['V8.0、V8.0 SP1、V8.1', '+V8.0SP1 +8.1 ?8.0SP2 ?9.0'],
  ['V8.0 SP2及以下', '+V8.0sp1 -V8.0SP3 -8.1'],
  ['20230801之前', '+2023-07-15 -20230901 ?9.0'],
  ['补丁版本 < 10.58', '+10.57 -10.58 ?9.0 +9.0补丁10.50 -9.0补丁10.60'],
  ['Acme Portal 9 且 补丁版本 < 10.58', '+10.57 ?9.0'],
  ['before 1.5, 2.3', '+1.4 ?2.2 ?2.3 ?3.0'],
  ['< 2.0，除1.5外', '?1.5 ?3.0'],
  ['请升级至3.0', '?2.0 ?3.0'],
  ['< 2.0\n部分定制版本', '+1.0 ?3.0'],
  ['< 2.0\nOther Thing < 5.0', '+1.0 -3.0'],
  ['< 3.1.9', '-3.1.100b'],
])('typed range %j', (versions, cases) => {
  const matcher = matcherOf([], { product: 'Acme Portal', versions })
  const results = cases.split(' ').map((each) => {
    const status = statusOf(matcher, 'Acme Portal', each.slice(1))
    return Object.entries(STATUS).find(([, name]) => name === status)?.[0] + each.slice(1)
  })
  expect(results.join(' ')).toBe(cases)
})

test("OpenSSL's letters are patch releases", () => {
  const matcher = matcherOf([], { product: 'OpenSSL', versions: '>=1.0.2, <1.0.2zd' })
  const statuses = ['1.0.2', '1.0.2a', '1.0.2k-fips', '1.0.2z', '1.0.2zc', '1.0.2zd'].map((version) =>
    statusOf(matcher, 'openssl', version),
  )
  expect(statuses).toEqual([...Array(5).fill('affected'), 'not_affected'])
})

test.each<[string, string, string | null, string?]>([
  ['Apache Tomcat', 'tomcat', 'affected'],
  ['Apache Tomcat', 'Tomcat 中间件', 'affected', 'Apache Software Foundation'],
  ['Apache Tomcat', 'Tomcat', 'affected', '某某科技有限公司'],
  ['Apache Tomcat', 'Tomcat', 'unknown', 'Contoso'],
  ['Apache Tomcat', 'Apache Kafka', null],
  ['Apache Tomcat', 'Apache', null],
  ['Apache HTTP Server', 'httpd', 'affected'],
  ['Apache HTTP Server', 'Apache', 'affected'],
  ['Apache HTTP Server', 'IBM HTTP Server', null],
  ['Apache Log4j2', 'log4j-core', 'affected'],
  ['Apache Log4j2', 'log4j-api', 'unknown'],
  ['next.js', 'next', 'affected'],
  ['7-Zip', '7zip', 'affected'],
  ['1Panel', '1panel', 'affected'],
  ['360天擎', '360 天擎', 'affected'],
  ['vendure', '@vendure/core', 'affected'],
  ['nginx-ui', 'nginx', null],
  ['nginx', 'Nginx UI', null],
  ['Linux kernel', 'Linux内核', 'affected'],
  ['Linux kernel', 'Linux', 'unknown'],
  ['Linux kernel', 'Red Hat Enterprise Linux', 'unknown'],
  ['Confluence Data Center', 'Confluence', 'unknown'],
  ['Microsoft SQL Server', 'MySQL', null],
  ['Microsoft SQL Server 2019', 'MSSQL', 'unknown'],
  ['Microsoft SQL Server', 'SQL Server 2019', 'unknown'],
  ['Palo Alto Networks PAN-OS', 'PanOS', 'affected'],
  ['Apache Struts', 'Struts2', 'affected', 'Apache'],
  ['Apache Commons Text', 'Apache Commons IO', null],
  ['泛微 e-cology', 'Weaver Ecology', 'affected'],
  ['泛微 e-cology', '泛微E-Cology协同办公平台', 'affected'],
  ['泛微 e-cology', 'e-cology', 'affected', '上海泛微网络科技股份有限公司'],
  ['泛微OA E-Cology', '泛微 e-cology', 'affected'],
  ['泛微 e-cology', '泛微 e-cology9', 'affected'],
  ['泛微 e-cology', '泛微OA', 'unknown'],
  ['泛微 e-cology', 'OA系统', 'unknown', '泛微'],
  ['泛微 e-cology', '泛微 e-office', null],
  ['泛微 e-cology', '致远OA', null],
  ['用友 NC', 'Yonyou NC', 'affected'],
  ['用友 NC', '用友NC Cloud', 'unknown'],
  ['用友 U8 Cloud', '用友U8Cloud', 'affected'],
  ['用友 NC', '用友U8', null],
  ['致远OA', 'Seeyon OA', 'affected'],
  ['致远OA', '致远A8', 'unknown'],
  ['致远OA', '通达OA', null],
  ['通达OA', 'Tongda Office Anywhere', 'affected'],
  ['金蝶云星空', 'Kingdee K3Cloud', 'affected'],
  ['蓝凌 EKP', 'Landray EKP', 'affected'],
  ['示例档案管理系统', '示例档案管理平台', 'affected'],
  ['示例档案管理系统', '财务系统', null],
])('%s against an asset named %s is %s', (product, asset, status, vendor) => {
  expect(
    statusOf(matcherOf([], { product, versions: '< 5.0' }), asset, '4.1', { vendor: vendor ?? null }),
  ).toBe(status)
})

test('each line goes to the product that it names', () => {
  const matcher = matcherOf([], {
    product: '泛微 e-cology\n用友 NC\nAcme',
    versions: 'e-cology < 10.58\n用友NC 6.5及以下',
  })
  expect(statusOf(matcher, '用友 NC', '7.0')).toBe('not_affected')
  expect(statusOf(matcher, '泛微 e-cology', '7.0')).toBe('affected')
  expect(statusOf(matcher, 'Acme', '70.0')).toBe('unknown')
})

test('a range can name the product itself', () => {
  const matcher = matcherOf([], { versions: '2.0 <= Apache Log4j2 < 2.15.0\nApache Struts 2 < 2.5.30' })
  expect([statusOf(matcher, 'log4j-core', '2.14.1'), statusOf(matcher, 'Struts', '2.14.1')]).toEqual([
    'affected',
    'not_affected',
  ])
})

test('with only a name, the products that it mentions are unknown', () => {
  const matcher = matcherOf([], { name: '泛微 e-cology SQL注入漏洞' })
  const statuses = ['Weaver e-cology', '泛微OA', '用友 NC', 'SQL Server'].map((name) =>
    statusOf(matcher, name, '9.0'),
  )
  expect(statuses).toEqual(['unknown', 'unknown', null, null])
  expect(matcher.caveat?.en).toContain('no record')
})

test('a Chinese reason has no comparison signs', () => {
  const reason = matcherOf([], { product: 'Acme', versions: '>= 2.0, < 2.15.0' }).match(
    component('acme', '2.1.0'),
  )?.reason
  expect(reason?.zh).toBe('据本次排查录入的信息，Acme 2.1.0在受影响范围内：2.0至2.15.0（不含）。')
})

test('every wording of a range reads the same', () => {
  const version = fc.tuple(fc.nat(9), fc.nat(30), fc.nat(30)).map((numbers) => numbers.join('.'))
  const wordings = [
    '>= A, < B',
    'A <= Acme < B',
    'from A before B',
    'A至B（不含）',
    'Acme vA 至 vB 之前的版本',
    '[A,B)',
  ]
  fc.assert(
    fc.property(version, version, fc.constantFrom(...wordings), (from, later, wording) => {
      const to = `1${later}`
      expect(readLine(wording.replace(/A(?!c)/, from).replace('B', to)).ranges).toEqual([
        { kind: 'between', from: { version: from, inclusive: true }, to: { version: to, inclusive: false } },
      ])
    }),
    { seed: 1 },
  )
})

test.each([
  ['藍凌智慧協同平臺', '蓝凌智慧协同平台'],
  ['星桥电子档案系统', '星橋電子檔案系統'],
])('%s is %s in the other script', (product, listed) => {
  const matcher = matcherOf([], { product, versions: '< 2.5.1' })
  expect(['2.5.0', '2.5.1'].map((version) => statusOf(matcher, listed, version))).toEqual([
    'affected',
    'not_affected',
  ])
})
