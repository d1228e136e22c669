import { zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { A, B, confirm, expectHosts, TITLE } from '@/test/confirmed-notice'
import { noticeMail, noticePdf } from '@/test/notices'
import { workbook } from '@/test/workbooks'
import { extractText } from './extract'

const LETTER = `${TITLE}\n影响版本：Acme Gate < 2.0`
const MORE = '影响版本：Acme Gate 3.0.0-3.0.4'
const zip = (files) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([name, file]) => [name, Buffer.from(file)]))),
  )
const gapsOf = async (file) => (await extractText(file)).gaps.map(({ en }) => en)
const sheets = (...tables) =>
  Buffer.from(workbook(Object.fromEntries(tables.map((rows, at) => [`表${at + 1}`, { rows }]))))

describe('a zip', () => {
  test('has its letter first and once, and no litter', async () => {
    const file = zip({
      '附件1.txt': MORE,
      '通知.pdf': noticePdf(LETTER.split('\n')),
      '通知.txt': LETTER,
      '__MACOSX/._通知.pdf': '\0',
      'Thumbs.db': '\0',
    })
    expect(await extractText(file)).toEqual({ format: 'zip', text: `${LETTER}\n${MORE}`, gaps: [] })
  })

  test('is read inside a forwarded mail', () => {
    const inner = noticeMail(TITLE, [
      'Content-Type: application/zip',
      zip({ 'a.txt': LETTER, 'b.txt': MORE }),
    ])
    return expectHosts(noticeMail('转发', ['Content-Type: message/rfc822', inner]), '+1.0 +3.0.1 -3.0.5')
  })

  test('names a file that it cannot read, in GBK too, with the cause, and clears nobody', async () => {
    const named = zip({ 'a.txt': LETTER, 'NAME.rar': 'Rar!\x1a' }).toString('latin1')
    const file = Buffer.from(named.replaceAll('NAME', '\xc7\xe5\xb5\xa5'), 'latin1')
    expect(await gapsOf(file)).toEqual([expect.stringMatching(/“清单\.rar”.*RAR archive/)])
    await expectHosts(file, '+1.0 ?3.0')
  })

  test('names what lies past its limits', async () => {
    const many = Object.fromEntries(Array.from({ length: 31 }, (_, at) => [`${at + 1}.txt`, LETTER]))
    expect(await gapsOf(zip(many))).toEqual([expect.stringMatching(/“31\.txt”.*Only 30/)])
    const nested = (levels) => zip({ 'a.txt': LETTER, ...(levels > 1 && { 'b.zip': nested(levels - 1) }) })
    expect(await gapsOf(nested(3))).toEqual([])
    expect(await gapsOf(nested(4))).toEqual([expect.stringContaining('3 levels')])
  })

  test('shares its room to unpack with the zips in it', async () => {
    const inner = zip({ 'a.bin': Buffer.alloc(15 * 2 ** 20) })
    const gaps = await gapsOf(zip({ 'a.txt': LETTER, 'b.zip': inner, 'c.zip': inner, 'd.zip': inner }))
    expect(gaps.map((gap) => gap.includes('unpacks to far more'))).toEqual([false, false, true])
  })

  test.each([
    ['notice-encrypted', 8, 1],
    ['notice-damaged', 16, 0],
  ])('is refused as %s', async (code, field, value) => {
    const file = zip({ 'a.txt': LETTER })
    file.writeUInt16LE(value, file.indexOf('PK\x01\x02') + field)
    await expect(extractText(file)).rejects.toMatchObject({ code })
  })
})

test.each(['\n', '\r'])('a mail whose lines end in %j reads the same', async (end) => {
  const mail = noticeMail('转发', ['Content-Type: text/plain; charset=utf-8', `${TITLE}\n影响版本：< 2.0`])
  const read = await extractText(Buffer.from(mail.toString().replaceAll('\r\n', end)))
  expect(read).toEqual(await extractText(mail))
  expect(read.text).toContain('< 2.0')
})

test('a mail that only links to its attachment clears nobody', () =>
  expectHosts(
    noticeMail(TITLE, [
      'Content-Type: text/plain; charset=utf-8',
      `${LETTER}\n一、其他\n从邮箱发来的超大附件`,
    ]),
    '+1.0 ?3.0',
  ))

describe('a workbook', () => {
  const HEADINGS = ['序号', '漏洞名称', 'CVE编号', '影响产品', '影响版本']
  const list = (versions) => [
    ['高危漏洞清单'],
    HEADINGS,
    [1, 'Acme Gate注入漏洞', A, 'Acme Gate', '1.1 - 1.4\n2.1 - 2.6'],
    [2, 'Acme Gate文件上传漏洞', B, 'Acme Gate', versions],
  ]

  test('gives a flaw a row, also beside a form that is still to be filled in', () =>
    expectHosts(sheets(list('7.1 - 7.5'), [['IP地址', '是否受影响']]), [
      '+1.2.0 +2.2.0 -8.0.1',
      '+7.2.0 -8.0.1',
    ]))

  test.each([',', ';'])('gives the same when saved as CSV with “%s”', (separator) => {
    const lines = list('7.1 - 7.5').map((cells) => cells.map((cell) => `"${cell}"`).join(separator))
    return expectHosts(Buffer.from(lines.join('\r\n')), ['+1.2.0 +2.2.0 -8.0.1', '+7.2.0 -8.0.1'])
  })

  test('clears nobody where a version was stored as a number', async () => {
    const [, { match }] = await confirm(sheets(list(7.1)))
    expect(match('7.10.0')).toMatchObject({
      status: 'unknown',
      reason: { en: expect.stringContaining('表1!4') },
    })
  })

  test.each([
    ['a ledger', ['主机名', '软件', '版本'], ['web', 'nginx', '1.2.0']],
    ['a scanner’s findings', ['IP地址', '漏洞名称', '影响版本'], ['10.0.0.1', '注入漏洞', '<2.0']],
    ['components with findings', ['组件名称', '版本', 'CVE编号'], ['nginx', '1.2.0', A]],
  ])('%s is an inventory, also with a sheet of flaws', async (_, ...rows) => {
    for (const file of [sheets(rows), sheets(list('7.1'), rows)])
      await expect(extractText(file)).rejects.toMatchObject({ code: 'asset-file' })
  })
})
