import { decodeText } from '@/lib/base/decode-text'
import { AppError } from '@/lib/base/errors'
import { formatBytes } from '@/lib/base/limits'
import type { NoticeText } from './notice-text'
import { assetFile, encrypted, NOTICE_LIMITS, scanned, tooLarge, unsupported } from './refusals'
import { tidy, unwrap } from './tidy'

const PICTURE = /^(\x89PNG|\xff\xd8\xff|GIF8|II\*\0|MM\0\*|RIFF....WEBP)/s
/** A mail that was forwarded as an attachment still has its own attachments read. */
const DEEPEST_MAIL = 2
const HTML_START =
  /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|title|div|p|h\d|table|section|article|span|style|script)\b/i

/** The format is told from the content, since mail and chat programs rename files. */
export async function extractText(file: Uint8Array, depth = 0): Promise<NoticeText> {
  if (file.length > NOTICE_LIMITS.fileBytes) {
    const limit = formatBytes(NOTICE_LIMITS.fileBytes)
    throw tooLarge({ en: `The notice is over the limit of ${limit}.`, zh: `通知超过 ${limit} 的上限。` })
  }
  const found = await byFormat(Buffer.from(file.buffer, file.byteOffset, file.length), depth)
  if (found.text.length > NOTICE_LIMITS.characters) {
    const limit = NOTICE_LIMITS.characters.toLocaleString('en')
    throw tooLarge({ en: `The notice has more than ${limit} characters.`, zh: `通知超过 ${limit} 字。` })
  }
  const text = tidy(found.format === 'text' ? unwrap(found.text) : found.text)
  if (text !== '') return { ...found, text }
  throw new AppError('notice-empty', { en: 'The notice is empty.', zh: '通知内容为空。' })
}

async function byFormat(bytes: Buffer, depth: number): Promise<NoticeText> {
  const head = bytes.toString('latin1', 0, 1024)
  if (head.startsWith('PK\x03\x04')) return (await import('./docx')).docxText(bytes)
  if (/(^|[\n\xbf])%PDF-\d/.test(head)) return (await import('./pdf')).pdfText(bytes)
  if (head.startsWith('\xd0\xcf\x11\xe0')) throw oldOfficeFile(bytes)
  if (PICTURE.test(head)) throw scanned()
  if (head.startsWith('{\\rtf')) throw unsupported({ en: 'an RTF file', zh: ' RTF 文件' })
  if (isMail(bytes)) {
    const readFile = depth < DEEPEST_MAIL ? (file: Uint8Array) => extractText(file, depth + 1) : null
    return (await import('./mail')).mailText(bytes, readFile)
  }
  const text = decodeText(bytes)
  if (/[^\P{Cc}\s]/u.test(text.slice(0, 8)) || text.includes('\0'))
    throw unsupported({ en: 'a binary file', zh: '二进制文件' })
  if (
    HTML_START.test(text.slice(0, 2000)) ||
    /<\/(html|body)>\s*$/i.test(text.slice(-200)) ||
    /^\s*<!--/.test(head)
  ) {
    const { decodeHtml, readPage } = await import('./html')
    return { format: 'html', ...readPage(decodeHtml(bytes)) }
  }
  if (listsAssets(text)) throw assetFile()
  return { format: 'text', text, gaps: [] }
}

/** Text that was pasted from a mail program has a sender and a subject too, but none of these headers. */
function isMail(bytes: Buffer): boolean {
  const [headers = ''] = bytes
    .toString('latin1', 0, 64_000)
    .replace(/^\xef\xbb\xbf/, '')
    .split(/\r?\n\r?\n/, 1)
  return (
    /^(From |[\w-]+:)/.test(headers) &&
    /^(MIME-Version|Content-Type|Content-Transfer-Encoding|Message-ID|Received):|^Subject:.*=\?/im.test(
      headers,
    ) &&
    /^(From|To|Subject|Date|MIME-Version):/im.test(headers)
  )
}

/** Password-protected DOCX files use the old container too. */
function oldOfficeFile(bytes: Buffer): AppError {
  if (bytes.includes('EncryptedPackage', 0, 'utf16le')) return encrypted()
  if (bytes.includes('Workbook', 0, 'utf16le') && !bytes.includes('WordDocument', 0, 'utf16le'))
    return assetFile()
  return unsupported({
    en: 'an old Word or WPS file (.doc, .wps)',
    zh: '旧版 Word 或 WPS 文件（.doc、.wps）',
  })
}

function listsAssets(text: string): boolean {
  const start = text.slice(0, 5000)
  if (/"(bomFormat|spdxVersion|SchemaVersion|matches)"\s*:|<(bom|nmaprun|NessusClientData\w*)\b/.test(start))
    return true
  return start.split('\n', 5).some((line) => {
    const cells = line.split(/[,;\t]/).map((cell) => cell.replaceAll('"', '').trim())
    return (
      cells.length > 1 &&
      cells.some((cell) => /^(host ?(name)?|ip( ?address|地址)?|主机(名称?)?|资产名称)$/i.test(cell))
    )
  })
}
