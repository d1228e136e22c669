import { deflateSync } from 'node:zlib'
import { Document, Packer, Paragraph, Table, TableCell, TableRow } from 'docx'
import { strToU8, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { draw, noticeLines, noticePdf, pdfOf } from '@/test/notices'
import { extractText } from './extract'

const textOf = async (bytes) => (await extractText(bytes)).text
const page = (...drawn) => deflateSync(drawn.join('\n'))

describe('PDF', () => {
  test('gives back its paragraphs, without page numbers', async () => {
    expect(await extractText(noticePdf())).toEqual({
      format: 'pdf',
      text: noticeLines().join('\n'),
      gaps: [],
    })
  })

  test('joins an id wherever the margin cuts it', async () => {
    const lines = Array.from(
      { length: 9 },
      (_, more) => `${'通'.repeat(24 + more)}（CVE-2026-40887），请排查。`,
    )
    expect(await textOf(noticePdf(lines))).toBe(lines.join('\n'))
  })

  test('mends spaced-out characters and look-alike ideographs', async () => {
    expect(
      await textOf(noticePdf(['示 例 市 ⽹ 信 办', 'C V E - 2 0 2 6 - 4 0 8 8 7', '⾼危⻛险，已遭\uF9DD用'])),
    ).toBe('示例市网信办\nCVE-2026-40887\n高危风险，已遭利用')
  })

  test('keeps a table’s rows, with wrapped and empty cells', async () => {
    const cells = [
      ['名称', 70, 700],
      ['编号', 220, 700],
      ['等级', 400, 700],
      ['甲OA文件', 70, 670],
      ['上传漏洞', 70, 654],
      ['CVE-2099-', 220, 670],
      ['0001', 220, 654],
      ['高危', 400, 670],
      ['乙OA注入漏洞', 70, 620],
      ['中危', 400, 620],
    ]
    expect(await textOf(pdfOf([page(...cells.map((cell) => draw(...cell)))]))).toBe(
      '名称\t编号\t等级\n甲OA文件上传漏洞\tCVE-2099-0001\t高危\n乙OA注入漏洞\t\t中危',
    )
  })

  test('closes the gaps between Chinese and Latin text', async () => {
    expect(await textOf(noticePdf(['泛微 e-cology 9.0 至 9.5 及用友 U8']))).toBe(
      '泛微e-cology 9.0至9.5及用友U8',
    )
  })

  test('reads a font that is coded in GBK', async () => {
    expect(await textOf(pdfOf([page('BT /F 14 Tf 70 700 Td <c7ebc5c5b2e94f41> Tj ET')], 'GBK-EUC-H'))).toBe(
      '请排查OA',
    )
  })

  test('says when it has no map for a font, and so left text out', async () => {
    const lines = page('BT /Latin 14 Tf 70 700 Td (Acme Portal 2.1) Tj ET', draw('及更早版本', 70, 680))
    expect((await extractText(pdfOf([lines]))).gaps).toEqual([])
    const { gaps } = await extractText(pdfOf([lines], 'UniCNS-UCS2-H'))
    expect(gaps).toMatchObject([{ en: expect.stringContaining('fonts could not be read') }])
  })

  test('names the pages that have no text', async () => {
    expect((await extractText(noticePdf(noticeLines(), []))).gaps[0].en).toContain('no text on page 2')
  })
})

test('DOCX, with its table', async () => {
  const row = (...cells) =>
    new TableRow({
      children: cells.map(
        (lines) => new TableCell({ children: lines.split('\n').map((line) => new Paragraph(line)) }),
      ),
    })
  const children = [
    new Paragraph('请排查 <b>'),
    new Table({ rows: [row('产品', '版本'), row('甲OA', '<2.0\n3.1')] }),
  ]
  const bytes = await Packer.toBuffer(new Document({ sections: [{ children }] }))
  expect(await extractText(bytes)).toEqual({
    format: 'docx',
    text: '请排查 <b>\n产品\t版本\n甲OA\t<2.0；3.1',
    gaps: [],
  })
})

describe('HTML', () => {
  test('has no script or style, and repeats a cell that spans rows', async () => {
    const html =
      '<html><style>p{}</style><script>"CVE-2099-0001"</script><h1>Notice</h1><table><tr><td rowspan=2>A<td>1 &lt; 2<tr><td>3</table>'
    expect(await textOf(Buffer.from(html))).toBe('Notice\nA\t1 < 2\nA\t3')
  })

  test.each([
    ['gb2312', 'c2a9b6b4'],
    ['big5', 'ba7cac7d'],
    ['gbk', 'e6bc8fe6b49e'],
  ])('declared as %s', async (charset, hex) => {
    expect(
      await textOf(Buffer.concat([Buffer.from(`<meta charset="${charset}"><p>`), Buffer.from(hex, 'hex')])),
    ).toBe('漏洞')
  })
})

const OLE = Buffer.from('d0cf11e0a1b11ae1', 'hex')
const zip = (name, content = strToU8('<a/>')) => Buffer.from(zipSync({ [name]: content }, { level: 1 }))
const LOCKED = `/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>/ID[<00><00>]`

function understated() {
  const bytes = zip('word/document.xml', new Uint8Array(1e6))
  bytes.writeUInt32LE(10, bytes.indexOf('PK\x01\x02') + 24)
  return bytes
}

test.each([
  ['a scan', () => noticePdf([], []), 'notice-scanned'],
  ['the start of a photo', () => Buffer.from('ffd8ffe000', 'hex'), 'notice-damaged'],
  ['a locked PDF', () => pdfOf([page()], undefined, LOCKED), 'notice-encrypted'],
  [
    'a locked DOCX',
    () => Buffer.concat([OLE, Buffer.from('EncryptedPackage', 'utf16le')]),
    'notice-encrypted',
  ],
  ['half a PDF', () => noticePdf().subarray(0, 300), 'notice-damaged'],
  ['half a DOCX', () => zip('word/document.xml').subarray(0, 60), 'notice-damaged'],
  ['a DOCX that understates its size', understated, 'notice-damaged'],
  ['the start of an old Office file', () => OLE, 'notice-unsupported'],
  ['half a .doc', () => Buffer.concat([OLE, Buffer.from('WordDocument', 'utf16le')]), 'notice-damaged'],
  ['an OFD with no document', () => zip('OFD.xml'), 'notice-damaged'],
  ['a workbook with no sheets', () => zip('xl/workbook.xml'), 'notice-damaged'],
  ['an empty zip', () => Buffer.from(zipSync({})), 'notice-empty'],
  ['a list of hosts', () => Buffer.from('主机名\t软件\nweb\tnginx'), 'asset-file'],
  ['a list of packages', () => Buffer.from('flask==3.0.0\nrequests==2.31.0\n'), 'asset-file'],
  ['SPDX as tags and values', () => Buffer.from('SPDXVersion: SPDX-2.3\nPackageName: zlib\n'), 'asset-file'],
  ['nuclei’s findings', () => Buffer.from('{"template-id":"CVE-2099-0001","host":"web"}\n'), 'asset-file'],
  ['a zip bomb', () => zip('word/document.xml', new Uint8Array(11e6)), 'notice-too-large'],
  ['a PDF bomb', () => pdfOf([deflateSync(Buffer.alloc(43e6), { level: 1 })]), 'notice-too-large'],
  ['a large file', () => Buffer.alloc(21 * 2 ** 20), 'notice-too-large'],
  ['deep nesting', () => Buffer.from('<div>'.repeat(100_000)), 'notice-too-large'],
  ['nothing', () => Buffer.from(' \n'), 'notice-empty'],
])('%s is refused by name', async (_, make, code) => {
  await expect(extractText(make())).rejects.toMatchObject({ code })
})

test.each([
  ['Rar!\x1a\x07\x01', /RAR archive.*Unpack/],
  ['7z\xbc\xaf\x27\x1c', /7z archive/],
  ['\x1f\x8b\x08', /gzip/],
  ['\0\0\0\x18ftypheic', /HEIC.*JPEG/],
  ['{\\rtf1', /RTF/],
  ['<?xml version="1.0"?><?mso-application progid="Word.Document"?>', /Word XML/],
  [`${OLE.toString('latin1')}${Buffer.from('__substg1.0_', 'utf16le')}`, /Outlook.*\.eml/],
  [zip('[Content_Types].xml').toString('latin1'), /presentation/],
])('a format that is not read is named (%#)', async (start, message) => {
  await expect(extractText(Buffer.from(start, 'latin1'))).rejects.toThrow(message)
})
