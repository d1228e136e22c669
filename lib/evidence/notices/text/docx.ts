import { finished } from 'node:stream/promises'
import { strFromU8, strToU8, type Unzipped, unzipSync, zipSync } from 'fflate'
import mammoth from 'mammoth'
import { type Entry, fromBufferPromise } from 'yauzl'
import { isAppError } from '@/lib/base/errors'
import { readPage } from './html'
import { type NoticeText, PICTURES } from './notice-text'
import { assetFile, damaged, NOTICE_LIMITS, scanned, unpacksTooLarge, unsupported } from './refusals'

const MOST_PARTS = 5000
const [OPENING, SLASH] = [0x3c, 0x2f]
/** The converter holds the XML as a tree, at many times its size. */
const MARKUP_WEIGHT = 4

/** The converter drops these breaks, which would run two versions into one. */
const LOST_BREAK = /<w:cr\b[^>]*\/>|<w:br [^>]*\/>/g

export async function docxText(bytes: Buffer): Promise<NoticeText> {
  try {
    await checkPackage(bytes)
    const parts = unzipSync(bytes)
    checkElements(parts)
    const convertImage = mammoth.images.imgElement(async () => ({ src: '' }))
    const { value } = await mammoth.convertToHtml(
      { buffer: withPlainBreaks(parts) },
      { convertImage, includeEmbeddedStyleMap: false },
    )
    const [text, pictures] = [readPage(value).text, value.includes('<img')]
    if (pictures && text.trim() === '') throw scanned()
    return { format: 'docx', text, gaps: pictures || hasLostNumbers(parts, value) ? [PICTURES] : [] }
  } catch (cause) {
    throw isAppError(cause) ? cause : damaged('DOCX', cause)
  }
}

/** The converter takes over a kilobyte for each, however short it is. */
function checkElements(parts: Unzipped): void {
  let count = 0
  for (const [name, xml] of Object.entries(parts)) {
    if (!/\.(xml|rels)$/i.test(name)) continue
    for (let at = xml.indexOf(OPENING); at >= 0; at = xml.indexOf(OPENING, at + 1)) {
      if (xml[at + 1] !== SLASH && ++count > NOTICE_LIMITS.elements) throw unpacksTooLarge()
    }
  }
}

/** The converter leaves out equations, diagrams, comments, footers and inserted documents without a word. */
function hasLostNumbers(parts: Unzipped, html: string): boolean {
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

function withPlainBreaks(unzipped: Unzipped): Buffer {
  const parts = Object.entries(unzipped).map(([name, content]) => [
    name,
    /^word\/[^/]+\.xml$/.test(name) ? strToU8(strFromU8(content).replace(LOST_BREAK, '<w:br/>')) : content,
  ])
  return Buffer.from(zipSync(Object.fromEntries(parts), { level: 0 }))
}

async function checkPackage(bytes: Buffer): Promise<void> {
  const zip = await fromBufferPromise(bytes)
  if (zip.entryCount > MOST_PARTS) throw unpacksTooLarge()
  const entries: Entry[] = []
  for await (const entry of zip.eachEntry()) entries.push(entry)
  const has = (name: RegExp): boolean => entries.some(({ fileName }) => name.test(fileName))
  if (has(/^xl\//)) throw assetFile()
  if (has(/^OFD\.xml$/i)) throw unsupported({ en: 'an OFD file', zh: ' OFD 版式文件' })
  if (!has(/^word\//))
    throw unsupported({ en: 'an archive or another kind of document', zh: '压缩包或其他类型的文档' })
  const size = entries.reduce(
    (sum, { fileName, uncompressedSize }) =>
      sum + uncompressedSize * (/^word\/media\//.test(fileName) ? 1 : MARKUP_WEIGHT),
    0,
  )
  if (size > NOTICE_LIMITS.unpackedBytes) throw unpacksTooLarge()
  // Reading each part stops as soon as it outgrows the size that it declared.
  for (const entry of entries) await finished((await zip.openReadStreamPromise(entry)).resume())
}
