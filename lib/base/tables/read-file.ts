import { decodeText } from '../decode-text'
import { AppError } from '../errors'
import type { Phrase } from '../language'
import { sentences } from '../text'
import { TERMINAL_COLOUR } from './read-text'
import type { Sheet } from './sheet'

/** Of text that was copied from a chat. Its line stays, so that rows keep their numbers. */
const FENCE = /^```\w*(?=[\r\n])|(?<=\n)```\s*$/g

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
  if (head.startsWith('\xd0\xcf\x11\xe0')) throw oldOrEncrypted(buffer)
  if (head.startsWith('%PDF-')) throw refuse({ en: 'This is a PDF.', zh: '这是 PDF 文件。' })
  if (['\x1f\x8b', 'Rar!', '7z\xbc\xaf'].some((mark) => head.startsWith(mark))) {
    throw refuse({ en: 'This is an archive; unpack it first.', zh: '这是压缩包，请先解压。' })
  }
  const text = decodeText(bytes).replace(/^\uFEFF+/, '')
  // A stray NUL is only dirt in a cell.
  if (text.slice(0, 4096).split('\0').length <= 4) return text.replace(TERMINAL_COLOUR, '').replace(FENCE, '')
  throw refuse({
    en: 'This is not text, or it is UTF-16 with no byte-order mark; if so, save it as UTF-8.',
    zh: '这不是文本文件，或是不带 BOM 的 UTF-16 文本（请另存为 UTF-8）。',
  })
}

/** Office keeps an encrypted xlsx in the same container as an old .xls. */
function oldOrEncrypted(buffer: Buffer): AppError {
  return buffer.includes('EncryptedPackage', 0, 'utf16le')
    ? new AppError('encrypted-file', {
        en: 'The workbook has a password. Open it and save a copy without one.',
        zh: '工作簿设有密码。请打开后另存一份不带密码的副本。',
      })
    : new AppError('old-office-file', {
        en: 'This is an old Office or WPS file, such as .xls or .et. Open it and save it as .xlsx or CSV.',
        zh: '这是旧版 Office 或 WPS 文件（如 .xls、.et）。请打开后另存为 .xlsx 或 CSV。',
      })
}
