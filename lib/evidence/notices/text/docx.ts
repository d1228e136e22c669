import { strFromU8, strToU8, zipSync } from 'fflate'
import mammoth from 'mammoth'
import { isAppError } from '@/lib/base/errors'
import { readPage } from './html'
import { type NoticeText, PICTURES } from './notice-text'
import { readPages } from './pages'
import { damaged, NOTICE_LIMITS, unpacksTooLarge } from './refusals'
import { decodePicture } from './scan/picture'
import type { ReadPicture } from './scan/scanner'
import type { ZipEntry } from './zip'

type Parts = Record<string, Uint8Array>

const [OPENING, SLASH] = [0x3c, 0x2f]
/** The converter holds the XML as a tree, at many times its size. */
const MARKUP_WEIGHT = 4

/** The converter drops these breaks, which would run two versions into one. */
const LOST_BREAK = /<w:cr\b[^>]*\/>|<w:br [^>]*\/>/g

export async function docxText(entries: ZipEntry[], readPicture: ReadPicture): Promise<NoticeText> {
  try {
    const parts = await unpack(entries)
    checkElements(parts)
    const images: (() => Promise<Buffer>)[] = []
    const convertImage = mammoth.images.imgElement(async (image) => {
      images.push(() => image.readAsBuffer())
      return { src: '' }
    })
    const { value } = await mammoth.convertToHtml(
      { buffer: withPlainBreaks(parts) },
      { convertImage, includeEmbeddedStyleMap: false },
    )
    const [text, pictures] = [readPage(value).text, value.includes('<img')]
    if (pictures && text.trim() === '') {
      // A scan that was pasted into Word, a picture a page.
      const found = await readPages(
        images.map(() => []),
        (index) => readPicture(async () => decodePicture((await images[index]?.()) ?? Buffer.of())),
      )
      return { format: 'docx', ...found }
    }
    return { format: 'docx', text, gaps: pictures || hasLostNumbers(parts, value) ? [PICTURES] : [] }
  } catch (cause) {
    throw isAppError(cause) ? cause : damaged('DOCX', cause)
  }
}

/** The converter takes over a kilobyte for each, however short it is. */
function checkElements(parts: Parts): void {
  let count = 0
  for (const [name, xml] of Object.entries(parts)) {
    if (!/\.(xml|rels)$/i.test(name)) continue
    for (let at = xml.indexOf(OPENING); at >= 0; at = xml.indexOf(OPENING, at + 1)) {
      if (xml[at + 1] !== SLASH && ++count > NOTICE_LIMITS.elements) throw unpacksTooLarge()
    }
  }
}

/** The converter leaves out equations, diagrams, comments, footers and inserted documents without a word. */
function hasLostNumbers(parts: Parts, html: string): boolean {
  const DOTTED = /\d+(?:\.\d+)*/g
  const kept = new Set(html.match(DOTTED))
  return Object.entries(parts).some(([name, content]) => {
    if (!/^word\/(document|comments|header|footer|diagrams\/data|charts\/chart)\d*\.xml$/.test(name))
      return false
    const xml = strFromU8(content)
    const runs = xml.match(/(?<=<[wa]:t(?: [^<>]{0,40})?>)[^<]+/g) ?? []
    // A header often gives the document's own edition.
    if (/header|footer/.test(name) && !/影响|affect/i.test(runs.join(''))) return false
    const numbers = new Set(runs.join(' ').match(DOTTED))
    return (
      /<(w:altChunk|m:oMath)\b/.test(xml) ||
      [...numbers].some((number) => number.includes('.') && !kept.has(number) && !html.includes(number))
    )
  })
}

function withPlainBreaks(unzipped: Parts): Buffer {
  const parts = Object.entries(unzipped).map(([name, content]) => [
    name,
    /^word\/[^/]+\.xml$/.test(name) ? strToU8(strFromU8(content).replace(LOST_BREAK, '<w:br/>')) : content,
  ])
  return Buffer.from(zipSync(Object.fromEntries(parts), { level: 0 }))
}

async function unpack(entries: ZipEntry[]): Promise<Parts> {
  const weight = entries.reduce(
    (sum, { name, size }) => sum + size * (name.startsWith('word/media/') ? 1 : MARKUP_WEIGHT),
    0,
  )
  if (weight > NOTICE_LIMITS.unpackedBytes) throw unpacksTooLarge()
  const parts: [string, Buffer][] = []
  for (const { name, read } of entries) parts.push([name, await read()])
  return Object.fromEntries(parts)
}
