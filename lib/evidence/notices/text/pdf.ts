import { constants, inflateSync } from 'node:zlib'
import { getDocumentProxy } from 'unpdf'
import { isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { type NoticeText, PICTURES } from './notice-text'
import type { Piece } from './page-layout'
import { checkPageCount, hasText, readPages } from './pages'
import { chineseCMaps } from './pdf-cmaps'
import { damaged, encrypted, NOTICE_LIMITS, unpacksTooLarge } from './refusals'
import { drawPdfPage } from './scan/picture'
import type { ReadPicture } from './scan/scanner'

/** Text that was turned into outlines takes more than this. */
const OUTLINES_BYTES = 50_000
const EMBEDDED = /\/Subtype\s*\/Image\b|\/Type\s*\/EmbeddedFile\b/
const INLINE_PICTURE =
  /\sBI\s*\/(?:W|H|IM|BPC|CS|F|Width|Height|ImageMask|BitsPerComponent|ColorSpace|Filter)\b/

export async function pdfText(bytes: Buffer, readPicture: ReadPicture): Promise<NoticeText> {
  const { hasPictures, unpacked } = scanStreams(bytes)
  let lacksMap = false
  const pages = await readPieces(bytes, () => {
    lacksMap = true
  }).catch((cause: unknown) => {
    if (isAppError(cause)) throw cause
    throw (cause as Error).name === 'PasswordException' ? encrypted() : damaged('PDF', cause)
  })
  const { text, gaps } = await readPages(pages, async (index) =>
    hasPictures || unpacked > OUTLINES_BYTES ? readPicture(() => drawPdfPage(bytes, index)) : [],
  )
  if (lacksMap) gaps.push(UNREAD_FONT)
  if ((hasPictures && pages.some(hasText)) || bytes.includes('/EmbeddedFile')) gaps.push(PICTURES)
  return { format: 'pdf', text, gaps }
}

async function readPieces(bytes: Buffer, onMissingMap: () => void): Promise<Piece[][]> {
  // A copy, since the reader takes the buffer over.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    verbosity: 0,
    useWorkerFetch: false,
    cMapPacked: false,
    BinaryDataFactory: chineseCMaps(onMissingMap),
  })
  try {
    checkPageCount(pdf.numPages)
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

/** Refuses streams that unpack to too much, since the reader has no limit of its own. Pictures are never unpacked. */
function scanStreams(bytes: Buffer): { hasPictures: boolean; unpacked: number } {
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
  return { hasPictures, unpacked: NOTICE_LIMITS.unpackedBytes - left }
}

const UNREAD_FONT: Phrase = {
  en: 'Text in one of the PDF’s fonts could not be read. Vulnerabilities and versions named only there are missing.',
  zh: 'PDF 中有一种字体的文字无法读取，仅在其中列出的漏洞和版本未能读取。',
}
