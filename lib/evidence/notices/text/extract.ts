import { decodeText } from '@/lib/base/decode-text'
import { AppError, isAppError } from '@/lib/base/errors'
import { formatBytes } from '@/lib/base/limits'
import { archiveText, type ReadEnclosed } from './enclosed'
import { type NoticeText, RECOGNISED, type Scan } from './notice-text'
import { refuseOtherFormats } from './other-formats'
import { checkPageCount, readPages } from './pages'
import {
  assetFile,
  encrypted,
  NOTICE_LIMITS,
  scanned,
  tooLarge,
  tooManyEnclosed,
  unsupported,
} from './refusals'
import { isOcrInstalled, NOT_INSTALLED } from './scan/packages'
import { countPages, decodePicture, isPicture, openPixels, type Pixels, turnPixels } from './scan/picture'
import { type ReadPicture, Scanner } from './scan/scanner'
import { tidy, unwrap } from './tidy'
import { openZip, type Room } from './zip'

const TOOL_EXPORT =
  /"(bomFormat|spdxVersion|SchemaVersion|matches|artifacts|template-id)"\s*:|<(bom|nmaprun|NessusClientData\w*)\b|^SPDXVersion:|"https:\/\/spdx\.org\/rdf\/3/m
const HTML_START =
  /^\s*(<\?xml[^>]*>\s*)?<(!doctype html|!--|html|head|body|meta|title|div|p|h\d|table|section|article|span|style|script)\b/i

/** What is left of the limits, for a notice and all the files in it. */
interface Intake extends Room {
  files: number
  readPicture: ReadPicture
}

/** The format is told from the content, since mail and chat programs rename files. */
export async function extractText(file: Uint8Array): Promise<NoticeText> {
  const scanner = new Scanner()
  const found = await readFile(file, startIntake(scanner.read), 0).catch((error: unknown) => {
    throw isAppError(error) && error.code === 'notice-scanned'
      ? ([...scanner.refusals.values()][0] ?? error)
      : error
  })
  const { scans, refusals } = scanner
  const gaps = [...found.gaps, ...[...refusals.values()].map(({ phrase }) => phrase)]
  return scans.length > 0 ? { ...found, gaps: [RECOGNISED, ...gaps], scans } : { ...found, gaps }
}

/** A scan's picture as a JPEG. It is found by reading the file again, without recognising anything. */
export async function extractScan(file: Uint8Array, { number, turn }: Scan): Promise<Uint8Array | null> {
  const pictures: (() => Promise<Pixels>)[] = []
  const collect: ReadPicture = async (load) => {
    pictures.push(load)
    return []
  }
  await readFile(file, startIntake(collect), 0).catch((error: unknown) => {
    if (!isAppError(error)) throw error
  })
  const pixels = await pictures[number - 1]?.()
  return pixels ? (await openPixels(await turnPixels(pixels, turn))).jpeg().toBuffer() : null
}

function startIntake(readPicture: ReadPicture): Intake {
  return { bytes: NOTICE_LIMITS.unpackedBytes, files: NOTICE_LIMITS.enclosedFiles, readPicture }
}

async function readFile(file: Uint8Array, intake: Intake, depth: number): Promise<NoticeText> {
  if (file.length > NOTICE_LIMITS.fileBytes) {
    const limit = formatBytes(NOTICE_LIMITS.fileBytes)
    throw tooLarge({ en: `The notice is over the limit of ${limit}.`, zh: `通知超过 ${limit} 的上限。` })
  }
  const readEnclosed: ReadEnclosed = async ({ read }) => {
    if (depth >= NOTICE_LIMITS.enclosedLevels || --intake.files < 0) throw tooManyEnclosed()
    return readFile(await read(), intake, depth + 1)
  }
  const found = await byFormat(Buffer.from(file.buffer, file.byteOffset, file.length), intake, readEnclosed)
  if (found.text.length > NOTICE_LIMITS.characters) {
    const limit = NOTICE_LIMITS.characters.toLocaleString('en')
    throw tooLarge({ en: `The notice has more than ${limit} characters.`, zh: `通知超过 ${limit} 字。` })
  }
  const text = tidy(found.format === 'text' ? unwrap(found.text) : found.text)
  if (text !== '') return { ...found, text }
  if (found.gaps.length > 0) throw scanned()
  throw new AppError('notice-empty', { en: 'The notice is empty.', zh: '通知内容为空。' })
}

async function byFormat(bytes: Buffer, intake: Intake, readEnclosed: ReadEnclosed): Promise<NoticeText> {
  const head = bytes.toString('latin1', 0, 1024)
  if (['PK\x03\x04', 'PK\x05\x06'].includes(head.slice(0, 4))) return zippedText(bytes, intake, readEnclosed)
  if (head.startsWith('\xd0\xcf\x11\xe0')) return oldOfficeText(bytes)
  if (isPicture(bytes)) return pictureText(bytes, intake.readPicture)
  refuseOtherFormats(head)
  if (isMail(bytes)) return (await import('./mail')).mailText(bytes, readEnclosed)
  if (/(^|[\n\xbf])%PDF-\d/.test(head)) return (await import('./pdf')).pdfText(bytes, intake.readPicture)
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
  if (await listsAssets(text)) throw assetFile()
  return (await import('./workbook')).csvText(text) ?? { format: 'text', text, gaps: [] }
}

/** Text that was pasted from a mail program has a sender and a subject too, but none of these headers. */
function isMail(bytes: Buffer): boolean {
  const [headers = ''] = bytes
    .toString('latin1', 0, 64_000)
    .replace(/^\xef\xbb\xbf/, '')
    .split(/\r?\n\r?\n|\r\r(?!\n)/, 1)
  return (
    /^(From |[\w-]+:)/.test(headers) &&
    /^(MIME-Version|Content-Type|Content-Transfer-Encoding|Message-ID|Received):|^Subject:.*=\?/im.test(
      headers,
    ) &&
    /^(From|To|Subject|Date|MIME-Version):/im.test(headers)
  )
}

async function pictureText(bytes: Buffer, readPicture: ReadPicture): Promise<NoticeText> {
  if (!(await isOcrInstalled())) throw new AppError('notice-scanned', NOT_INSTALLED)
  const count = await countPages(bytes)
  checkPageCount(count)
  const pages = Array.from({ length: count }, () => [])
  return {
    format: 'picture',
    ...(await readPages(pages, (page) => readPicture(() => decodePicture(bytes, page)))),
  }
}

async function zippedText(bytes: Buffer, intake: Intake, readEnclosed: ReadEnclosed): Promise<NoticeText> {
  const entries = await openZip(bytes, intake)
  const has = (part: RegExp): boolean => entries.some(({ name }) => part.test(name))
  if (has(/^\/?OFD\.xml$/i)) return (await import('./ofd')).ofdText(entries, readEnclosed, intake.readPicture)
  if (has(/^word\/[^/]+\.xml$/)) return (await import('./docx')).docxText(entries, intake.readPicture)
  if (has(/^xl\/workbook\./))
    return (await import('./workbook')).workbookText(
      bytes,
      has(/^xl\/(media|embeddings|drawings\/|comments)/),
    )
  if (has(/^(\[Content_Types\]\.xml|mimetype|META-INF\/MANIFEST\.MF)$/))
    throw unsupported({ en: 'a presentation or another kind of document', zh: '演示文稿或其他类型的文档' })
  return archiveText(entries, readEnclosed)
}

/** One container holds them all, and also a DOCX that has a password. The names of its streams tell which. */
async function oldOfficeText(bytes: Buffer): Promise<NoticeText> {
  const has = (stream: string): boolean => bytes.includes(Buffer.from(stream, 'utf16le'))
  if (has('__substg1.0_'))
    throw unsupported(
      { en: 'an Outlook message (.msg)', zh: ' Outlook 邮件（.msg）' },
      { en: 'Save it as .eml, or drop its attachment.', zh: '请另存为 .eml，或直接上传其附件。' },
    )
  if (has('EncryptedPackage')) throw encrypted()
  if (has('WordDocument')) return (await import('./doc')).docText(bytes)
  if (has('Workbook'))
    return (await import('./workbook')).workbookText(bytes, /\x89PNG|JFIF/.test(bytes.toString('latin1')))
  throw unsupported({
    en: 'an old Office or WPS file that is cut off, or is no text document',
    zh: '不完整的或非文字文档的旧版 Office、WPS 文件',
  })
}

async function listsAssets(text: string): Promise<boolean> {
  const start = text.slice(0, 5000)
  if (TOOL_EXPORT.test(start)) return true
  const { findReader } = await import('@/lib/evidence/inventory/formats/list')
  // A notice may quote a list of packages.
  if (!/漏洞|CVE-\d|vulnerab/i.test(start) && findReader((reader) => reader.text?.recognises(text)))
    return true
  return start.split('\n', 5).some((line) => {
    const cells = line.split(/[,;\t]/).map((cell) => cell.replaceAll('"', '').trim())
    return (
      cells.length > 1 &&
      cells.some((cell) => /^(host ?(name)?|ip( ?address|地址)?|主机(名称?)?|资产名称)$/i.test(cell))
    )
  })
}
