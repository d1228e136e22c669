import fc from 'fast-check'
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { isAppError } from '@/lib/base/errors'
import { expectHosts, TITLE } from '@/test/confirmed-notice'
import { advanceOf, ofdOf, ofdTable, ofdText } from '@/test/ofd'
import { extractText } from './extract'

const SEEDED = { seed: 33190, numRuns: 60 }
const textOf = async (...file) => (await extractText(ofdOf(...file))).text
const BODY = ofdText(TITLE, 20, 30) + ofdText('影响版本：Acme Gate < 2.0', 20, 50)
const shuffled = (items) => fc.shuffledSubarray(items, { minLength: items.length })
const version = fc.array(fc.nat(30), { minLength: 2, maxLength: 4 }).map((parts) => parts.join('.'))

test('lines come back whole, however they are cut into runs and in whatever order those are drawn', () => {
  const line = fc.tuple(version, version).map(([from, to]) => `影响：Acme ${from} - ${to}。`)
  const drawn = fc.tuple(fc.array(line, { minLength: 1, maxLength: 5 }), fc.integer({ min: 1, max: 9 }))
  const pages = drawn.chain(([lines, length]) => {
    const runs = lines.flatMap((text, row) =>
      [...text.matchAll(new RegExp(`.{1,${length}}`, 'g'))].map(({ 0: run, index }) => {
        const x = [...text.slice(0, index)].reduce((sum, each) => sum + advanceOf(each), 20)
        return ofdText(run, x, 30 + row * 10)
      }),
    )
    return fc.tuple(fc.constant(lines), shuffled(runs))
  })
  return fc.assert(
    fc.asyncProperty(pages, async ([lines, runs]) => {
      expect(await textOf([runs.join('')])).toBe(lines.join('\n'))
    }),
    SEEDED,
  )
})

test('a ruled table keeps each wrapped cell in its row', () => {
  const rows = fc.array(fc.array(version, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 4 })
  const tables = rows.chain((lists) => {
    const cells = [
      ['产品', '版本', '等级'],
      ...lists.map((list, at) => [`网关${'甲乙丙丁'[at]}`, list.join('\n'), '高危']),
    ]
    const objects = ofdTable(cells, [20, 60, 120, 160], 30)
    return fc.tuple(fc.constant(cells), fc.oneof(fc.constant(objects), shuffled(objects)))
  })
  return fc.assert(
    fc.asyncProperty(tables, async ([cells, objects]) => {
      expect(await textOf([objects.join('')])).toBe(
        cells.map((row) => row.join('\t').replaceAll('\n', '；')).join('\n'),
      )
    }),
    SEEDED,
  )
})

describe('a dense form', () => {
  const path = (data) =>
    `<ofd:PathObject Boundary="0 0 210 297"><ofd:AbbreviatedData>${data}</ofd:AbbreviatedData></ofd:PathObject>`

  test('keeps upright labels whole, and the fields of one cell apart', async () => {
    const box = (left, right) => path(`M ${left} 30 L ${right} 30 L ${right} 80 L ${left} 80 C`)
    const drawn = [
      box(20, 30) + box(30, 150),
      ...[...'漏洞情况'].map((character, at) => ofdText(character, 22, 38 + at * 13)),
      ...['影响产品：星桥网关', '影响版本：1.0 - 1.4', '修复版本：1.5'].map((text, at) =>
        ofdText(text, 32, 48 + at * 7),
      ),
    ]
    expect(await textOf([drawn.join('')])).toBe(
      '漏洞情况\t影响产品：星桥网关；影响版本：1.0 - 1.4；修复版本：1.5',
    )
  })

  test('takes no cells from the outlines of characters, or from lines that make no corner', async () => {
    const lines = ['请各单位排查星桥网关', '影响版本为以下版本']
    const drawn = lines.flatMap((line, row) =>
      [...line].map((character, at) => {
        const [x, y] = [20 + at * 5, 30 + row * 10]
        const outline = `M ${x} ${y - 4} L ${x + 4} ${y - 4} L ${x + 4} ${y - 3} L ${x + 1} ${y - 3} L ${x + 1} ${y} L ${x} ${y} C`
        return ofdText(character, x, y) + (at % 3 ? '' : path(outline))
      }),
    )
    const loose = path('M 20 31 L 42 31 M 90 20 L 90 50')
    expect(await textOf([drawn.toReversed().join('') + loose])).toBe(lines.join('\n'))
  })
})

test('a part with anything put into it is read or refused, and never crashes', () => {
  const parts = unzipSync(
    ofdOf([BODY + ofdTable([['甲', '乙']], [20, 60, 90], 70).join('')], { template: BODY }),
  )
  const junk = fc.constantFrom(
    '',
    'g 999999999 1 ',
    '1e999',
    '-',
    'NaN',
    '../',
    '<',
    '"',
    '\0',
    ' CTM="0 0 0 0 0 0" ',
  )
  const change = fc.tuple(fc.constantFrom(...Object.keys(parts)), fc.nat(), fc.nat(4), junk)
  return fc.assert(
    fc.asyncProperty(change, async ([name, place, length, text]) => {
      const xml = strFromU8(parts[name])
      const at = place % xml.length
      const file = zipSync({ ...parts, [name]: strToU8(xml.slice(0, at) + text + xml.slice(at + length)) })
      const outcome = await extractText(file).catch((error) => error)
      expect(isAppError(outcome) ? outcome.code : outcome.format).toMatch(/^(ofd$|notice-)/)
    }),
    { ...SEEDED, numRuns: 200 },
  )
})

test('a template’s labels meet the page’s values', async () => {
  const template = ofdText('影响产品：', 20, 30) + ofdText('影响版本：', 20, 40)
  expect(await textOf([ofdText('2.1', 45, 40) + ofdText('星桥网关', 45, 30)], { template })).toBe(
    '影响产品：星桥网关\n影响版本：2.1',
  )
})

test('one run may be scaled, hold two lines and leave out its spaces', async () => {
  const run = `<ofd:TextObject Boundary="20 20 99 30" CTM="0.5 0 0 0.5 0 0" Size="10">
    <ofd:TextCode X="0" Y="10" DeltaX="g 3 10 -30 g 2 5 10 g 2 5" DeltaY="g 3 0 20 g 5 0">影响版本1.02.0</ofd:TextCode>
  </ofd:TextObject>`
  expect(await textOf([run])).toBe('影响版本\n1.0 2.0')
})

test('a page that lies on its side is read, and a watermark and hidden text are not', async () => {
  const turned = ['影响版本：', '网关2.1'].map((text, row) =>
    ofdText(text, 150 - row * 10, 20, 'CTM="0 1 -1 0 0 0"'),
  )
  const others =
    ofdText('内部9.9', 90, 90, 'CTM="0.7 0.7 -0.7 0.7 0 0"') + ofdText('旧8.8', 9, 9, 'Visible="false"')
  expect(await textOf([turned.join('') + others])).toBe('影响版本：\n网关2.1')
})

const GROUP = (content) => ({
  resources: `<ofd:CompositeGraphicUnits><ofd:CompositeGraphicUnit ID="5"><ofd:Content>${content}</ofd:Content></ofd:CompositeGraphicUnit></ofd:CompositeGraphicUnits>`,
})
const USE_GROUP = '<ofd:CompositeObject ResourceID="5" Boundary="20 60 99 9"/>'
const attached = (content) => ({
  document: '<ofd:Attachments>A/List.xml</ofd:Attachments>',
  files: {
    'A/List.xml': '<Attachments><Attachment Name="清单"><FileLoc>a.bin</FileLoc></Attachment></Attachments>',
    'A/a.bin': content,
  },
})
const annotated = (type) => ({
  document: '<ofd:Annotations>Notes.xml</ofd:Annotations>',
  files: {
    'Notes.xml': '<Annotations><Page><FileLoc>Note.xml</FileLoc></Page></Annotations>',
    'Note.xml': `<PageAnnot><Annot Type="${type}"><Remark>3.0也受影响</Remark></Annot></PageAnnot>`,
  },
})
const OUTLINES = `<ofd:PathObject><ofd:AbbreviatedData>M 0 0 ${'Q 1 1 2 2 '.repeat(99)}</ofd:AbbreviatedData></ofd:PathObject>`

test.each([
  ['nothing else', '-3.0', [BODY]],
  ['a watermark', '-3.0', [BODY], annotated('Watermark')],
  ['a comment', '?3.0', [BODY], annotated('Highlight')],
  ['a page without text', '?3.0', [BODY, '']],
  ['a picture', '?3.0', [`${BODY}<ofd:ImageObject ResourceID="9" Boundary="0 90 9 9"/>`]],
  ['text as outlines', '?3.0', [BODY + OUTLINES]],
  ['glyphs that map to no character', '?3.0', [BODY + ofdText('\uE000\uE001', 20, 90)]],
  ['text in a group', '+3.0', [BODY + USE_GROUP], GROUP(ofdText('Acme Gate 3.0', 0, 0))],
  ['an attachment', '+3.0', [BODY], attached('影响版本：Acme Gate 3.0')],
  ['an attachment that is not read', '?3.0', [BODY], attached('Rar!\x1a')],
])('with %s, a host outside the range is %s', (_, host, ...file) =>
  expectHosts(ofdOf(...file), `+1.0 ${host}`),
)

test.each([
  ['a group that draws itself', [USE_GROUP], GROUP(USE_GROUP)],
  ['a template that is drawn too often', Array(200).fill(''), { template: '<ofd:PageBlock/>'.repeat(2000) }],
  ['201 pages', Array(201).fill(BODY)],
])('%s is refused', async (_, ...file) => {
  await expect(textOf(...file)).rejects.toMatchObject({ code: 'notice-too-large' })
})
