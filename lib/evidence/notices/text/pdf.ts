import { constants, inflateSync } from 'node:zlib'
import { getDocumentProxy } from 'unpdf'
import { isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { type NoticeText, PICTURES } from './notice-text'
import { chineseCMaps } from './pdf-cmaps'
import { type Piece, textOfPages } from './pdf-layout'
import { damaged, encrypted, NOTICE_LIMITS, scanned, tooLarge, unpacksTooLarge } from './refusals'

/** A scanner's stamp or a page number is all the text that a scanned page has. */
const STAMP = /扫描全能王\s*创建|scanned (with|by) \w+|第\s*\d+\s*页|共\s*\d+\s*页|page \d+( of \d+)?/gi
/** Word processors leave a gap where Chinese meets Latin text, which reads as a space. One before a version stays. */
const SCRIPT_GAP =
  /(?<=\p{sc=Han}\p{sc=Han}) (?![vV]\d)(?=[A-Za-z])|(?<=[A-Za-z]{2}) (?=\p{sc=Han}{2})|(?<=\d) (?=[至到及以之版前])|(?<=[至到]) (?=\d)/gu
const EMBEDDED = /\/Subtype\s*\/Image\b|\/Type\s*\/EmbeddedFile\b/
const INLINE_PICTURE =
  /\sBI\s*\/(?:W|H|IM|BPC|CS|F|Width|Height|ImageMask|BitsPerComponent|ColorSpace|Filter)\b/
const UNREADABLE = /\p{Co}|[^\P{Cc}\s]/gu

export async function pdfText(bytes: Buffer): Promise<NoticeText> {
  const { hasPictures } = scanStreams(bytes)
  let lacksMap = false
  const pages = await readPages(bytes, () => {
    lacksMap = true
  }).catch((cause: unknown) => {
    if (isAppError(cause)) throw cause
    throw (cause as Error).name === 'PasswordException' ? encrypted() : damaged('PDF', cause)
  })
  const blank = pages.flatMap((pieces, index) => (hasText(pieces) ? [] : [index + 1]))
  if (blank.length === pages.length) throw scanned()
  const text = textOfPages(pages)
  const readable = text.replace(SCRIPT_GAP, '').replace(UNREADABLE, '\uFFFD')
  const gaps = [
    ...(blank.length > 0 ? [blankPages(blank)] : []),
    ...(lacksMap ? [UNREAD_FONT] : []),
    ...(hasPictures ? [PICTURES] : []),
    ...(readable.includes('\uFFFD') ? [LOST_CHARACTERS] : []),
  ]
  return { format: 'pdf', text: readable, gaps }
}

async function readPages(bytes: Buffer, onMissingMap: () => void): Promise<Piece[][]> {
  // A copy, since the reader takes the buffer over.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    verbosity: 0,
    useWorkerFetch: false,
    cMapPacked: false,
    BinaryDataFactory: chineseCMaps(onMissingMap),
  })
  try {
    const limit = NOTICE_LIMITS.pages
    if (pdf.numPages > limit)
      throw tooLarge({ en: `The PDF has more than ${limit} pages.`, zh: `PDF 超过 ${limit} 页。` })
    const pages: Piece[][] = []
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number)
      const view = page.getViewport({ scale: 1 })
      const pieces = (await page.getTextContent()).items.flatMap((item) => {
        if (!('str' in item) || item.str.trim() === '') return []
        const [a, b, c, d, x, y] = item.transform as [number, number, number, number, number, number]
        // Slanted text is a watermark.
        if (Math.min(Math.abs(a), Math.abs(b)) > 0.2 * Math.hypot(a, b)) return []
        const [left, baseline] = view.convertToViewportPoint(x, y) as [number, number]
        return [{ text: item.str, left, right: left + item.width, y: baseline, size: Math.hypot(c, d) }]
      })
      pages.push(pieces)
    }
    return pages
  } finally {
    await pdf.loadingTask.destroy()
  }
}

function hasText(pieces: Piece[]): boolean {
  const text = pieces.map((piece) => piece.text).join('')
  return /\p{L}{3}/u.test(text.replace(STAMP, '').replace(/\s/g, ''))
}

/** Refuses streams that unpack to too much, since the reader has no limit of its own. Pictures are never unpacked. */
function scanStreams(bytes: Buffer): { hasPictures: boolean } {
  const file = bytes.toString('latin1')
  let hasPictures = EMBEDDED.test(file) || INLINE_PICTURE.test(file)
  let left: number = NOTICE_LIMITS.unpackedBytes
  for (const { 0: start, index } of file.matchAll(/(?<!end)stream\r?\n/g)) {
    const dictionary =
      bytes
        .toString('latin1', Math.max(0, index - 600), index)
        .split(' obj')
        .at(-1) ?? ''
    if (/\/Subtype\s*\/Image/.test(dictionary)) continue
    try {
      const options = { maxOutputLength: left + 1, finishFlush: constants.Z_SYNC_FLUSH }
      const unpacked = inflateSync(bytes.subarray(index + start.length), options)
      left -= unpacked.length
      hasPictures ||= INLINE_PICTURE.test(unpacked.toString('latin1'))
    } catch (error) {
      // Any other failure means that the stream is not packed this way.
      if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') left = -1
    }
    if (left < 0) throw unpacksTooLarge()
  }
  return { hasPictures }
}

const UNREAD_FONT: Phrase = {
  en: 'Text in one of the PDF’s fonts could not be read. Vulnerabilities and versions named only there are missing.',
  zh: 'PDF 中有一种字体的文字无法读取，仅在其中列出的漏洞和版本未能读取。',
}

const LOST_CHARACTERS: Phrase = {
  en: 'Some characters of the PDF could not be read, and show as �. Compare with the original.',
  zh: 'PDF 中部分字符无法识别，显示为 �。请对照原件核对。',
}

function blankPages(numbers: number[]): Phrase {
  return {
    en: `There is no text on page ${numbers.join(', ')}, which may be a scan. Vulnerabilities and versions named only there were not read.`,
    zh: `第 ${numbers.join('、')} 页没有文字，可能是扫描页。仅在其中列出的漏洞和版本未能读取。`,
  }
}
