import { CFB, utils, write } from '@e965/xlsx'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { readHtml } from '@/lib/base/tables/read-html'
import { readInventory } from './read-inventory'

async function read(content) {
  const { format, listing } = await readInventory({ fileName: '台账.xls', bytes: Buffer.from(content) })
  const rows = listing.components.map(({ unit, host, product, version, doubt }) =>
    [unit, host, product, version, doubt?.cause].filter(Boolean).join(' '),
  )
  return [format, ...rows]
}

function ledger(bookType) {
  const sheet = utils.aoa_to_sheet([
    ['所属单位', '主机名', '软件名称', '版本', '密码'],
    ['一院', 'web', 'nginx', '1.20', 'secret'],
    [null, 'ci', 'Jenkins', 2.4],
    ['二院', 'db', 'Redis', { t: 'n', v: 36_925, z: 'yyyy/m/d' }],
  ])
  sheet['!merges'] = [utils.decode_range('A2:A3')]
  return write(utils.book_new(sheet, '台账'), { bookType, type: 'buffer' })
}

test.each(['biff8', 'xlml'])('%s keeps merged cells, and doubts numbers and dates', async (bookType) => {
  const [, ...asXlsx] = await read(ledger('xlsx'))
  expect(asXlsx).toEqual([
    '一院 web nginx 1.20',
    '一院 ci Jenkins 2.4 number',
    '二院 db Redis 2001-02-03 date',
  ])
  expect(await read(ledger(bookType))).toEqual(['xls', ...asXlsx])
})

test.each(['biff8', 'xlml'])('%s that is cut off loses no row in silence', async (bookType) => {
  const whole = ledger(bookType)
  const expected = await read(whole)
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 100, max: whole.length }), async (length) => {
      const outcome = await read(whole.subarray(0, length)).catch((error) => error)
      if (!isAppError(outcome)) expect(outcome).toEqual(expected)
    }),
    { seed: 16, numRuns: 200 },
  )
})

test('a Word file is not called a damaged workbook', async () => {
  const container = CFB.utils.cfb_new()
  CFB.utils.cfb_add(container, 'WordDocument', Buffer.alloc(100))
  await expect(read(CFB.write(container, { type: 'buffer' }))).rejects.toThrow(/no workbook/)
})

test('an HTML table is read as Excel shows it', async () => {
  const page = `<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><title>1.0</title>
<style>td { mso-number-format: "\\@" }</style></head><body><h1>资产台账</h1><table><tr><td><TABLE>
<tr><th rowspan=2>所属单位<th rowspan=2>主机名<th colspan=2>软件
<tr><th>名称<th>版本
<tr><td rowspan="9">一院<td><b>web</b>-01&nbsp;<td>nginx<br>Redis<td>1.20<br/>7.0.1
<tr><td>ci</td><td>R&amp;D
  Portal<script>x = '<td>'</script></td><td>2.10</td></tr></TABLE></td></tr></table></body></html>`
  expect(await read(page)).toEqual([
    'xls',
    '一院 web-01 nginx 1.20',
    '一院 web-01 Redis 7.0.1',
    '一院 ci R&D Portal 2.10',
  ])
})

test('an HTML table gives back its cells, with or without end tags and spans', () => {
  const cell = fc.stringMatching(/^[\w<&"漏洞.]{1,8}$/)
  const rows = fc.array(fc.tuple(fc.array(cell, { minLength: 3, maxLength: 3 }), fc.boolean()), {
    minLength: 1,
  })
  fc.assert(
    fc.property(rows, fc.boolean(), (all, isClosed) => {
      const tag = (name, inner, more = '') => `<${name}${more}>${inner}${isClosed ? `</${name}>` : ''}`
      const td = (text, more) => tag('td', text.replaceAll('&', '&amp;').replaceAll('<', '&lt;'), more)
      const html = all.map(([[a, b, c], spans]) =>
        spans
          ? tag('tr', td(a) + td(b, ' rowspan=2') + td(c)) + tag('tr', td(c) + td(a))
          : tag('tr', td(a) + td(b) + td(c)),
      )
      expect(readHtml(`<table>${html.join('\n')}</table>`).rows.map(({ cells }) => cells)).toEqual(
        all.flatMap(([cells, spans]) => (spans ? [cells, cells.toReversed()] : [cells])),
      )
    }),
    { seed: 16 },
  )
})

test.each([
  ['<div>'.repeat(5_000), 'nested-too-deep'],
  ['<tr><td colspan=99999>a<td>b', 'too-many-cells'],
])('an HTML table is held to the limits (%#)', (inner, code) =>
  expect(read(`<table>${inner}</table>`)).rejects.toMatchObject({ code }),
)
