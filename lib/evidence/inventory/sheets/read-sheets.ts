import { decodeText } from '@/lib/base/decode-text'
import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { notAnInventory } from '../refusals'
import { readCsv } from './read-csv'
import { type Sheet, SPARE_ROWS } from './sheet'

/** The cells of a CSV or xlsx file, as written. Row 1 is `rows[0]`, and a date is `YYYY-MM-DD`. */
export async function readSheets(
  bytes: Uint8Array,
  mostHosts = Number.POSITIVE_INFINITY,
): Promise<{ name: string; rows: string[][] }[]> {
  const content = await openFile(bytes)
  const sheets = typeof content === 'string' ? [readCsv(content)] : content
  checkHostRows(sheets, mostHosts)
  return sheets.map(({ name, rows }) => {
    const all: string[][] = []
    for (const { line, cells } of rows) all[line - 1] = Array.from(cells, (cell) => cell ?? '')
    return { name, rows: Array.from(all, (cells) => cells ?? []) }
  })
}

/** For a file of hosts, before any of its cells is read as one. */
export function checkHostRows(sheets: Sheet[], most: number): void {
  const count = sheets.reduce((sum, { rows }) => sum + rows.length, 0)
  if (count <= most + SPARE_ROWS) return
  throw new AppError('too-many-hosts', {
    en: `The file has ${count} rows, and a host table holds up to ${LIMITS.hostsPerTriage}.`,
    zh: `文件有 ${count} 行，主机表上限为 ${LIMITS.hostsPerTriage} 行。`,
  })
}

/** A workbook's sheets, or any other file's text. */
export async function openFile(bytes: Uint8Array): Promise<Sheet[] | string> {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength)
  const head = buffer.toString('latin1', 0, 8)
  if (head.startsWith('PK\x03\x04')) return (await import('./read-xlsx')).readXlsx(buffer)
  if (head.startsWith('\xd0\xcf\x11\xe0')) throw oldOrEncrypted(buffer)
  if (head.startsWith('%PDF-')) throw notAnInventory({ en: 'This is a PDF.', zh: '这是 PDF 文件。' })
  if (['\x1f\x8b', 'Rar!', '7z\xbc\xaf'].some((mark) => head.startsWith(mark))) {
    throw notAnInventory({ en: 'This is an archive; unpack it first.', zh: '这是压缩包，请先解压。' })
  }
  const text = decodeText(bytes).replace(/^\uFEFF+/, '')
  // A stray NUL is only dirt in a cell.
  if (text.slice(0, 4096).split('\0').length <= 4) return text
  throw notAnInventory({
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
