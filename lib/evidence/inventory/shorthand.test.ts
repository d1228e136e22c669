import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { workbook } from '@/test/workbooks'
import { readInventory } from './read-inventory'

const read = (content, mapping?) =>
  readInventory({ fileName: 'assets.csv', bytes: Buffer.from(content), mapping })

test.each<[string, string[], object?]>([
  ['系统名称,IP,中间件\n泛微OA,192.0.2.1,Resin 4.0', ['泛微OA|Resin|4.0', '泛微OA|泛微OA|null']],
  ['主机名,业务系统,软件\nh1,致远OA V8.0,\nh2,人事系统,Redis 7', ['h1|致远OA|V8.0', 'h2|Redis|7']],
  ['主机名,业务系统,软件\nh1,泛微OA,泛微 e-cology 9.0', ['h1|泛微 e-cology|9.0']],
  ['主机名,业务系统,软件\nh1,泛微OA,Redis 7', ['h1|Redis|7'], { 1: { columns: { 2: 'ignore' } } }],
  [
    'host,product,version\na,nginx,1.2.3\nb,同上,同上\n同上,Redis,7.0.1',
    ['a|nginx|1.2.3', 'b|nginx|1.2.3', 'b|Redis|7.0.1'],
  ],
  [
    'host,product\n"a1,a2",Redis 7\n"Acme, Inc. portal",Redis 7',
    ['a1|Redis|7', 'a2|Redis|7', 'Acme, Inc. portal|Redis|7'],
  ],
  [
    'host,软件1,版本1,软件2,版本2,缓存\na,nginx,1.2.3,PHP,8.1.2,Redis 7',
    ['a|nginx|1.2.3', 'a|PHP|8.1.2', 'a|Redis|7'],
  ],
  ['host,Tomcat\na,9.0.65', ['a|Tomcat|9.0.65'], { 1: { columns: { 2: 'version' } } }],
  ['host,product\na,/opt/lib/acme-1.2.3\nb,nginx version: nginx/1.2.3', ['a|acme|1.2.3', 'b|nginx|1.2.3']],
])('%j', async (content, lines, mapping) => {
  const { components } = (await read(content, mapping)).listing
  expect(components.map(({ host, product, version }) => `${host}|${product}|${version}`)).toEqual(lines)
})

test('several hosts in a cell pair off with their addresses', async () => {
  const { listing } = await read('host,ip,product\na1、a2,192.0.2.1、192.0.2.2,Redis 7')
  expect(listing.components.map(({ host, ip }) => `${host} ${ip}`)).toEqual(['a1 192.0.2.1', 'a2 192.0.2.2'])
})

test('a formula with no saved result is reported', async () => {
  const parts = unzipSync(
    workbook({
      Assets: {
        rows: [
          ['host', 'product'],
          ['a', 7],
        ],
      },
    }),
  )
  const sheet = 'xl/worksheets/0.xml'
  parts[sheet] = strToU8(strFromU8(parts[sheet]).replace('<v>7</v>', '<f>Other!A1</f><v/>'))
  expect((await read(zipSync(parts))).listing.warnings[0]?.en).toMatch(/no saved result.*Assets!2/)
})

test.each(['登录信息', 'AK/SK', 'root密', '连接串', 'PIN'])('%s is not shown', async (heading) => {
  expect(JSON.stringify(await read(`host,product,${heading}\na,Redis 7,hunter2`))).not.toContain('hunter2')
})
