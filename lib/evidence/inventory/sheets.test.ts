import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { readSheets, workbook } from '@/test/workbooks'
import { readInventory } from './read-inventory'
import { readSoftware } from './table/software-cells'

const SEEDED = { seed: 5, numRuns: 100 }

const read = (content, mapping?) =>
  readInventory({ fileName: 'assets.csv', bytes: Buffer.from(content), mapping })
const componentsOf = async (content, mapping?) => (await read(content, mapping)).listing.components
const linesOf = async (content, mapping?) =>
  (await componentsOf(content, mapping)).map(({ host, product, version }) => `${host}|${product}|${version}`)
const warningsOf = async (content) => (await read(content)).listing.warnings.map(({ en }) => en).join('\n')

describe('an ordinary file gives the same as a clean one', () => {
  const CLEAN = 'host,ip,product,version\nweb,192.0.2.1,nginx,2.10\ndb,192.0.2.2,MySQL,8.0.1\n'
  const withoutPlaces = async (content) => (await componentsOf(content)).map(({ place: _, ...rest }) => rest)
  test.each(
    Object.entries({
      'UTF-16 with tabs': Buffer.from(`\uFEFF${CLEAN.replaceAll(',', '\t')}`, 'utf16le'),
      'a sep line': `sep=~\r\n${CLEAN.replaceAll(',', '~')}`,
      'full-width': CLEAN.replaceAll(',', '，').replace('2.10', '２．１０'),
      'aligned with spaces': CLEAN.replaceAll(',', '   '),
      'a Markdown table': CLEAN.replace(/^.+$/gm, (line) => `| ${line.replaceAll(',', ' | ')} |`).replace(
        '\n',
        '\n|---|---|---|---|\n',
      ),
      'a fence and terminal colours': `\`\`\`csv\n${CLEAN.replace('web', '\x1b[32mweb\x1b[0m')}\`\`\`\n`,
      'a title in brackets': `[2026] Assets\n${CLEAN}`,
      'guarded versions': CLEAN.replace('2.10', '="2.10"').replace('8.0.1', "'8.0.1"),
      'padded quotes': CLEAN.replace(',nginx', ', "nginx" '),
      'titles, totals and notes': `Assets; all sites\n负责人,张三,系统名称,OA\n\n${CLEAN}合计,2,,\n注：以上数据截至三月,,,\n`,
      'a repeated header': CLEAN.replace('db,', 'host,ip,product,version\ndb,'),
      'a second table in another order': CLEAN.replace(
        /db,.*/,
        '\n版本,软件,IP地址,主机名\n8.0.1,MySQL,192.0.2.2,db',
      ),
      'marked headings': CLEAN.replace(
        /.*/,
        '*主机名 Hostname,IP地址（必填）,Software Name,Installed version',
      ),
      'a two-row header': CLEAN.replace(/.*/, '主机,,软件,\n名称,IP,名称,版本'),
      'one cell': 'host,ip,software\nweb,192.0.2.1,nginx/2.10\ndb,192.0.2.2,MySQL 8.0.1',
      'a wordy version heading': CLEAN.replace('version', '组件当前部署版本'),
      'name for the product': CLEAN.replace('product', 'name'),
      'a workbook with instructions': workbook({
        说明: { rows: [['填表说明'], ['请逐台填写']] },
        台账: { rows: CLEAN.split('\n').map((line) => line.split(',')), hiddenRows: [3] },
      }),
    }),
  )('%s', async (_, content) => {
    expect(await withoutPlaces(content)).toEqual(await withoutPlaces(CLEAN))
    expect((await read(content)).listing.unreadCount).toBe(0)
  })

  test('whatever the separator, line end, column order and quoting', async () => {
    const version = fc.array(fc.nat(120), { minLength: 3, maxLength: 3 }).map((parts) => parts.join('.'))
    const row = fc.tuple(
      fc.stringMatching(/^h[a-z]{2}-\d\d$/),
      fc.constantFrom('nginx', '用友 NC', '@acme/core'),
      version,
      fc.string(),
    )
    const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 })
    const marks = [fc.constantFrom(',', ';', '\t', '|'), fc.constantFrom('\n', '\r\n', '\r')]
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), order, ...marks, async (rows, columns, mark, end) => {
        const quoted = [['host', 'product', 'version', 'remark'], ...rows].map((cells) =>
          columns.map((at) => `"${cells[at].replaceAll('"', '""')}"`).join(mark),
        )
        expect(await linesOf(quoted.join(end))).toEqual(rows.map((cells) => cells.slice(0, 3).join('|')))
      }),
      SEEDED,
    )
  })
})

test.each([
  ['Apache Tomcat 9.0.80', '', 'Apache Tomcat@9.0.80'],
  ['泛微e-cology9.0', '', '泛微e-cology@9.0'],
  ['log4j-core-2.14.1', '', 'log4j-core@2.14.1'],
  ['Cisco IOS 15.2(4)M7', '', 'Cisco IOS@15.2(4)M7'],
  ['log4j2', '', 'log4j2@null'],
  ['OpenSSH_8.9p1', '', 'OpenSSH@8.9p1'],
  ['@vendure/core@3.5.6', '', '@vendure/core@3.5.6'],
  ['致远OA V8.1 SP2', '', '致远OA@V8.1 SP2'],
  ['Jenkins (版本：2.440)', '', 'Jenkins@2.440'],
  ['Windows Server 2019', '', 'Windows Server 2019@null'],
  ['nginx 1.24.0、Redis 7\nMySQL', '', 'nginx@1.24.0 Redis@7 MySQL@null'],
  ['nginx 1.24.0/Tomcat', '', 'nginx@1.24.0 Tomcat@null'],
  ['Apache/2.4.6 (CentOS) OpenSSL/1.0.2k-fips', '', 'Apache@2.4.6 OpenSSL@1.0.2k-fips'],
  ['nginx/Tomcat', '1.24.0/9.0.1', 'nginx@1.24.0 Tomcat@9.0.1'],
  ['nginx; Tomcat', '1.24.0', 'nginx@null Tomcat@null'],
  ['Acme Save & Restore', '12.1', 'Acme Save & Restore@12.1 Acme Save@null Restore@null'],
  ['Apache, MySQL', '2.4.50', 'Apache@null MySQL@null'],
  ['JDK', '1.8.0, 17.0.2', 'JDK@1.8.0 JDK@17.0.2'],
  ['Tomcat 9.0', '9.0.80', 'Tomcat@9.0.80'],
  ['Tomcat 9.0.1', '9.0.80', 'Tomcat@9.0.80 Tomcat@9.0.1'],
  ['Tomcat', 'Apache Tomcat/9.0.80', 'Apache Tomcat@9.0.80'],
  ['nginx', 'N/A', 'nginx@null'],
  ['nginx', '< 1.2.0', 'nginx@< 1.2.0'],
])('the cells %j and %j', (product, version, expected) => {
  expect(
    readSoftware(product, version)
      .software.map((each) => `${each.product}@${each.version}`)
      .join(' '),
  ).toBe(expected)
})

test('several software columns on a row each keep their own version', async () => {
  const header = '主机名,操作系统,中间件,数据库,数据库版本,中间件版本,OpenSSL版本,修复版本'
  expect(await linesOf(`${header}\na,CentOS 7.9,Tomcat,MySQL,5.7.1,9.0.1,1.0.2k,9.9.9\nb,无,,,,,,`)).toEqual([
    'a|CentOS|7.9',
    'a|Tomcat|9.0.1',
    'a|MySQL|5.7.1',
    'a|OpenSSL|1.0.2k',
    'b|null|null',
  ])
})

test('a plain version goes to the product before it, with a warning where that is a guess', async () => {
  const sheet = 'host,os,software,version\na,Linux,nginx,1.2.3'
  expect(await linesOf(sheet)).toEqual(['a|Linux|null', 'a|nginx|1.2.3'])
  expect(await warningsOf(sheet)).toMatch(/“version” was taken as the version of “software”/)
  expect(await linesOf('应用名称,组件名称,版本\n商城,fastjson,1.2.80')).toEqual(['商城|fastjson|1.2.80'])
})

test('merged and blank cells continue the host above, unless the row says otherwise', async () => {
  const rows = [
    ['资产台账'],
    ['序号', '主机名', '中间件', null, '负责人'],
    [null, null, '名称', '版本'],
    [1, 'a', 'nginx', '1.2.3', '张三'],
    [2, null, 'Redis', '7.0.1'],
    [null, null, 'MySQL', '8.0.1'],
    [3, null, 'Tomcat', '9.0.1'],
    [4],
  ]
  const file = workbook({ 表: { rows, merges: ['A1:E1', 'B2:B3', 'C2:D2', 'B4:B5', 'E4:E5'] } })
  expect(
    (await componentsOf(file)).map(({ host, product, owner, place }) => [host, product, owner, place]),
  ).toEqual([
    ['a', 'nginx', '张三', '表!4'],
    ['a', 'Redis', '张三', '表!5'],
    ['a', 'MySQL', '张三', '表!6'],
    ['assets #7', 'Tomcat', null, '表!7'],
  ])
  expect(await warningsOf(file)).toMatch(/the one above\. \(1 row: 表!6\)/)
  expect(await linesOf('name,version\nflask,3.0.0')).toEqual(['assets|flask|3.0.0'])
})

test.each([
  [2.1, '2.1', 'number', ['2.1', '2.10', '2.100']],
  [2.44, '2.44', 'number', ['2.44', '2.440']],
  [{ value: 2.1, format: 2 }, '2.10', 'number', ['2.1', '2.10']],
  [{ value: 2.15, format: '0.00_ ' }, '2.15'],
  [{ value: 2.15, format: '0.0' }, '2.15', 'number', ['2.15', '2.150']],
  [{ value: 8, format: '0.0' }, '8.0'],
  [2.441, '2.441'],
  ['2.1', '2.1'],
  [
    { value: 37623, format: 14 },
    '2003-01-02',
    'date',
    expect.arrayContaining(['3.1.2', '1.2.3', '2.1.3', '2003.1.2']),
  ],
  [{ value: 46152, format: 'm"月"d"日"' }, '2026-05-10', 'date', ['5.10', '10.5']],
  [{ value: 2.1, format: 14 }, '1900-01-02', 'date', []],
  [37623, '37623', 'date', []],
  ['10-May', '10-May', 'date', []],
  ['2003/1/2', '2003/1/2', 'date', []],
  ['2,10', '2,10', 'number', []],
  ['2023.07.22', '2023.07.22'],
])('the version cell %j', async (cell, version, cause?, readings?) => {
  const file = workbook({
    a: {
      rows: [
        ['host', 'product', 'version'],
        ['a', 'acme', cell],
      ],
    },
  })
  expect(await componentsOf(file)).toMatchObject([{ version, doubt: cause ? { cause, readings } : null }])
  expect(await warningsOf(file)).toMatch(cause ? /Format the column as text/ : /^$/)
})

test('what was typed as a decimal is always among the readings', async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(99), fc.integer({ min: 1, max: 999 }), async (major, minor) => {
      const typed = `${major}.${minor}`
      const [{ version, doubt }] = await componentsOf(
        workbook({
          a: {
            rows: [
              ['product', 'version'],
              ['acme', Number(typed)],
            ],
          },
        }),
      )
      expect(doubt?.readings ?? [version]).toContain(typed)
    }),
    SEEDED,
  )
})

test.each([
  ['mapped by the user', 'host,product,用户密码\na,nginx,hunter2', { 1: { columns: { 3: 'owner' } } }],
  ['under a group heading', 'host,product,登录密码,\n,,系统,数据库\na,nginx,hunter2,hunter2'],
  ['shifted left', 'host,product,version,password\na,nginx,hunter2'],
  ['shifted into the owner', 'host,product,owner,pwd\na,nginx,hunter2'],
  ['shifted right', 'host,Passwd,product,remark\na,b,hunter2,nginx,'],
  ['swallowed by a stray quote', 'host,product,口令\na,"nginx,hunter2\nb,redis",x'],
  ['in a second table', 'host,product\na,nginx\n主机名,密码\nb,hunter2'],
])('a password %s appears nowhere', async (_, content, mapping?) => {
  const { listing, tables } = await read(content, mapping)
  expect(listing.components.length + listing.unreadCount).toBeGreaterThan(0)
  expect(JSON.stringify([listing.components, listing.warnings, listing.unreadRows, tables])).not.toContain(
    'hunter2',
  )
})

test('rows that cannot be read are counted and placed', async () => {
  const { listing } = await read(
    'old,192.0.2.9,x\nhost,product,remark\na,nginx,\nb,Acme,Inc,x\n,,lost\nc;nginx;1.2.3',
  )
  expect(listing.components).toHaveLength(1)
  expect(listing.unreadRows.map(({ places }) => places)).toEqual([['#1'], ['#4', '#6'], ['#5']])
  expect(listing.warnings[1].en).toMatch(/^Not read.*\(2 rows: #4, #6\)$/)
})

test('an endless cell is an unread row, and a host named like a heading is a host', async () => {
  const { listing } = await read(`host,product\n${'a'.repeat(200_000)}\nhost,server`)
  expect(listing.unreadRows).toMatchObject([{ places: ['#2'] }])
  expect(listing.components).toMatchObject([{ host: 'host', product: 'server' }])
})

test('unknown headings can be mapped, and a table skipped', async () => {
  const file = workbook({
    a: {
      rows: [
        ['Rechner', 'Programm'],
        ['a', 'nginx 1.2.3'],
      ],
    },
    b: { rows: [['host'], ['old']] },
  })
  expect((await read(file, { 2: { skip: true } })).problem.en).toMatch(/No column for hosts/)
  expect(await linesOf(file, { 1: { columns: { 1: 'host', 2: 'product' } }, 2: { skip: true } })).toEqual([
    'a|nginx|1.2.3',
  ])
  await expect(read(file, { 3: {} })).rejects.toMatchObject({ code: 'invalid-mapping' })
})

test('a workbook’s text comes back as written', async () => {
  const rows = fc.array(
    fc.array(
      fc.string({ unit: 'grapheme' }).map((text) => `=${text}`),
      { minLength: 1 },
    ),
  )
  await fc.assert(
    fc.asyncProperty(rows, async (cells) => {
      expect(await readSheets(workbook({ 表: { rows: cells } }))).toEqual([{ name: '表', rows: cells }])
    }),
    { ...SEEDED, numRuns: 30 },
  )
})

test('any text, and any damage to a workbook, is read or refused with a reason', async () => {
  const whole = workbook({
    a: {
      rows: [
        ['host', 'version'],
        ['a', 2.1],
      ],
      merges: ['A1:A2'],
    },
  })
  const damaged = fc.tuple(fc.nat(whole.length - 1), fc.nat(255)).map(([at, byte]) => whole.with(at, byte))
  const pieces = fc.array(
    fc.constantFrom('host', '版本', 'product', '密码', ',', ';', '\n', '"', ' ', '1.2', 'a', '(', '/', '\0'),
    { maxLength: 40 },
  )
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(
        damaged,
        pieces.map((each) => each.join('')),
      ),
      async (content) => {
        const outcome = await read(content).catch((error) => error)
        expect(isAppError(outcome) || outcome.listing.components.every(({ host }) => host)).toBe(true)
      },
    ),
    { ...SEEDED, numRuns: 400 },
  )
})
