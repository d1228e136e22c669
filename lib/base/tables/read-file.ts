import { decodeText } from '../decode-text'
import { AppError } from '../errors'
import type { Phrase } from '../language'
import { sentences } from '../text'
import { damaged } from '../xml'
import { TERMINAL_COLOUR } from './read-text'
import { encryptedWorkbook, type Sheet } from './sheet'

/** Of text that was copied from a chat. Its line stays, so that rows keep their numbers. */
const FENCE = /^```\w*(?=[\r\n])|(?<=\n)```\s*$/g
const WEB_PAGE = /^(html|head|body|meta|style|title|link|table|div|center|h\d|p|br?|font|span|form|script)$/i

export function isOldOfficeFile(bytes: Uint8Array): boolean {
  return [0xd0, 0xcf, 0x11, 0xe0].every((byte, at) => bytes[at] === byte)
}

/** Office keeps an encrypted xlsx in the same container as an .xls. */
export function isEncrypted(bytes: Uint8Array): boolean {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).includes(
    'EncryptedPackage',
    0,
    'utf16le',
  )
}

/** Without its prefix. Empty for a text that is no markup. */
export function findRootName(text: string): string {
  const head = text.slice(0, 64_000).trimStart()
  if (!/^<[?!a-z]/i.test(head)) return ''
  return /<(?:[\w-]+:)?([a-z][\w-]*)/i.exec(head.replace(/<!--.*?(-->|$)/gs, ''))?.[1] ?? ''
}

/** A workbook's sheets, or any other file's text. `expected` ends the message about a file that is neither. */
export async function openFile(bytes: Uint8Array, expected: Phrase): Promise<Sheet[] | string> {
  const refuse = (cause: Phrase): AppError => new AppError('not-an-inventory', sentences(cause, expected))
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
  const head = buffer.toString('latin1', 0, 8)
  if (head.startsWith('PK\x03\x04')) {
    const sheets = await (await import('./read-xlsx')).readXlsx(buffer)
    if (sheets) return sheets
    throw refuse({
      en: 'This is an archive or a document, not an xlsx workbook. Unpack it, or save its table as .xlsx.',
      zh: '这是压缩包或其他文档，不是 xlsx 工作簿。请先解压，或将表格另存为 .xlsx。',
    })
  }
  if (isOldOfficeFile(bytes)) {
    if (isEncrypted(bytes)) throw encryptedWorkbook()
    const sheets = (await import('./read-xls')).readXls(buffer)
    if (sheets) return sheets
    throw refuse({
      en: 'This is an Office or WPS file but no workbook. Copy its table into a spreadsheet.',
      zh: '这是 Office 或 WPS 文件，但不是工作簿。请将其中的表格复制到电子表格中。',
    })
  }
  if (head.startsWith('%PDF-')) throw refuse({ en: 'This is a PDF.', zh: '这是 PDF 文件。' })
  if (['\x1f\x8b', 'Rar!', '7z\xbc\xaf'].some((mark) => head.startsWith(mark))) {
    throw refuse({ en: 'This is an archive; unpack it first.', zh: '这是压缩包，请先解压。' })
  }
  const text = decodeText(bytes).replace(/^\uFEFF+/, '')
  // A stray NUL is only dirt in a cell.
  if (text.slice(0, 4096).split('\0').length > 4) {
    throw refuse({
      en: 'This is not text, or it is UTF-16 with no byte-order mark; if so, save it as UTF-8.',
      zh: '这不是文本文件，或是不带 BOM 的 UTF-16 文本（请另存为 UTF-8）。',
    })
  }
  return (await readMarkupSheets(text, refuse)) ?? text.replace(TERMINAL_COLOUR, '').replace(FENCE, '')
}

/** What web applications export under the name .xls. */
async function readMarkupSheets(text: string, refuse: (cause: Phrase) => AppError): Promise<Sheet[] | null> {
  const root = findRootName(text)
  if (root === 'Workbook') {
    if (!/Workbook>\s*$/.test(text.slice(-200))) throw damaged('the workbook is not closed')
    return (await import('./read-xls')).readXls(text.trimStart())
  }
  const isArchive = /^MIME-Version:/im.test(text.slice(0, 500))
  if (!WEB_PAGE.test(root) && !isArchive) return null
  if (!isArchive && /<table\b/i.test(text) && !/<frameset\b/i.test(text))
    return [(await import('./read-html')).readHtml(text)]
  throw refuse({
    en: 'This is a web page or a mail with no table that can be read. If it opens in Excel, save it as .xlsx.',
    zh: '这是网页或邮件，其中没有可读取的表格。若能用 Excel 打开，请另存为 .xlsx。',
  })
}
