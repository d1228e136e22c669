import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import {
  DeletedTextRun,
  Document,
  ExternalHyperlink,
  ImageRun,
  Packer,
  Paragraph,
  SymbolRun,
  Table,
  TableCell,
  TableRow,
  TextRun,
} from 'docx'
import { zipSync } from 'fflate'
import sharp from 'sharp'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { proposalOf } from '@/lib/triage/notices/confirmation'
import { A, B, expectHosts, TITLE } from '@/test/confirmed-notice'
import { noticeMail, pdfOf } from '@/test/notices'
import { ofdOf, ofdTable, ofdText } from '@/test/ofd'
import { lacksPrograms } from '@/test/programs'
import { scannedPage } from '@/test/scans'
import { readNoticeFile } from './read-file'
import { RECOGNISED } from './text/notice-text'

const ABOVE = [
  '示例市互联网信息办公室文件',
  '示网办〔2026〕18号',
  '关于开展漏洞排查的通知',
  '各有关单位：',
  '近期监测发现以下漏洞，现通报如下。',
]
const ROWS = [
  ['漏洞名称', '漏洞编号', '影响版本', '等级'],
  ['Acme Gate注入漏洞', A, '1.0 - 1.4\n2.1.0至2.6.3', '高危'],
  ['星桥OA文件上传漏洞', B, '≤ 7.10.5', '中危'],
]
const BELOW = ['请各单位于4月24日17时前将排查情况反馈我办。', '示例市网信办', '2026年4月22日']
const HOSTS = ['+1.3.0 +2.6.3 -2.6.4', '+7.10.5 -7.11.0']
const WIDTHS = [2900, 2300, 2500, 1000]

const paragraphs = (lines) => lines.map((line) => new Paragraph({ text: line, spacing: { line: 320 } }))
const docxOf = (...children) =>
  Packer.toBuffer(
    new Document({ styles: { default: { document: { run: { size: 26 } } } }, sections: [{ children }] }),
  )
const cellOf = (text) =>
  new TableCell({ children: paragraphs(text.split('\n')), margins: { left: 108, right: 108 } })
const table = new Table({
  columnWidths: WIDTHS,
  layout: 'fixed',
  width: { size: 8700, type: 'dxa' },
  rows: ROWS.map((row) => new TableRow({ children: row.map(cellOf) })),
})
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=='
/** What follows a range in a .doc, and what that makes of a host outside it. */
const EXTRAS = {
  link: ['-3.0', new ExternalHyperlink({ link: 'https://example.com/3.0', children: [new TextRun('公告')] })],
  picture: [
    '?3.0',
    new ImageRun({
      type: 'png',
      data: Buffer.from(PIXEL, 'base64'),
      transformation: { width: 9, height: 9 },
    }),
  ],
  symbol: ['?3.0', new SymbolRun({ char: 'F0A3', symbolfont: 'Symbol' })],
  deletion: ['?3.0', new DeletedTextRun({ text: '3.0', id: 1, author: '甲', date: '2026-04-22T00:00:00Z' })],
}

describe.skipIf(lacksPrograms('soffice', 'pdftoppm'))('files that a word processor wrote', () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'paicha-formats-'))
  const file = (name) => readFileSync(path.join(folder, name))
  const proposed = async (bytes) => proposalOf((await readNoticeFile(bytes)).reading)

  beforeAll(async () => {
    const write = async (name, ...children) =>
      writeFileSync(`${folder}/${name}.docx`, await docxOf(...children))
    await write('notice', ...paragraphs(ABOVE), table, ...paragraphs(BELOW))
    for (const [name, [, extra]] of Object.entries(EXTRAS))
      await write(
        name,
        ...paragraphs([TITLE, '影响版本：Acme Gate < 2.0']),
        new Paragraph({ children: [extra] }),
      )
    const profile = `-env:UserInstallation=${pathToFileURL(folder)}/profile`
    const convert = (format, ...names) =>
      execFileSync(
        'soffice',
        [profile, '--headless', '--convert-to', format, ...names.map((name) => `${name}.docx`)],
        {
          cwd: folder,
          stdio: 'ignore',
        },
      )
    convert('doc', 'notice', ...Object.keys(EXTRAS))
    convert('pdf', 'notice')
  }, 180_000)
  afterAll(() => rmSync(folder, { recursive: true }))

  const lines = (texts, top) => texts.map((text, row) => ofdText(text, 20, top + row * 10))
  const AS = {
    pdf: () => file('notice.pdf'),
    doc: () => file('notice.doc'),
    ofd: () =>
      ofdOf([
        [...lines(ABOVE, 30), ...ofdTable(ROWS, [20, 75, 120, 165, 185], 80), ...lines(BELOW, 130)].join(''),
      ]),
    mail: () => noticeMail('转发', ['Content-Type: application/msword', file('notice.doc')]),
    zip: () => Buffer.from(zipSync({ '通知.wps': file('notice.doc') })),
  }

  test('the DOCX gives the notice’s two triages', async () => {
    expect(await proposed(file('notice.docx'))).toMatchObject({
      notice: { number: '示网办〔2026〕18号', title: '关于开展漏洞排查的通知', deadline: '2026-04-24T17:00' },
      flaws: [
        { ids: [A], product: 'Acme Gate', rating: 'high', unread: [] },
        { ids: [B], product: '星桥OA', rating: 'medium', unread: [] },
      ],
    })
    await expectHosts(file('notice.docx'), [HOSTS[0], ''])
    await expectHosts(file('notice.docx'), ['', HOSTS[1]], '星桥OA')
  })

  test.each(Object.keys(AS))('it gives the same as %s', async (format) => {
    expect((await readNoticeFile(AS[format]())).format).toBe(format)
    expect(await proposed(AS[format]())).toEqual(await proposed(file('notice.docx')))
  })

  test('it gives the same as a skewed, noisy scan, which has still to be compared', {
    timeout: 120_000,
  }, async () => {
    const page = sharp(execFileSync('pdftoppm', ['-r', '150', '-png', 'notice.pdf'], { cwd: folder }))
    const { data, info } = await page
      .rotate(1.2, { background: 'white' })
      .blur(0.6)
      .raw()
      .toBuffer({ resolveWithObject: true })
    const noisy = data.map((value, at) => value * 0.8 + ((at * at * 7919) % 41))
    const jpeg = await sharp(noisy, { raw: info }).jpeg({ quality: 60 }).toBuffer()
    const { notice, flaws } = await proposed(file('notice.docx'))
    const unread = [{ text: RECOGNISED.en, marks: [], note: RECOGNISED }]
    const scanned = await proposed(pdfOf([await scannedPage(jpeg)]))
    const unspaced = (flaw) => ({ ...flaw, versions: flaw.versions.replaceAll(' ', '') })
    expect(scanned.notice).toEqual(notice)
    expect(scanned.flaws.map(unspaced)).toEqual(flaws.map((flaw) => ({ ...unspaced(flaw), unread })))
  })

  test.each(Object.entries(EXTRAS))('a .doc with a %s', (name, [host]) =>
    expectHosts(file(`${name}.doc`), `+1.0 ${host}`),
  )

  test('a .doc with a password is refused as such', async () => {
    const locked = file('notice.doc')
    locked[locked.indexOf('eca50101', 0, 'hex') + 11] |= 1
    await expect(readNoticeFile(locked)).rejects.toMatchObject({ code: 'notice-encrypted' })
  })
})
