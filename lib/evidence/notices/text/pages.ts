import type { Phrase } from '@/lib/base/language'
import type { Content } from './notice-text'
import { type Piece, textOfPages } from './page-layout'
import { NOTICE_LIMITS, tooLarge } from './refusals'

/** A scanner's stamp or a page number is all the text that a scanned page has. */
const STAMP = /扫描全能王\s*创建|scanned (with|by) \w+|第\s*\d+\s*页|共\s*\d+\s*页|page \d+( of \d+)?/gi
/** Word processors leave a gap where Chinese meets Latin text, which reads as a space. One before a version stays. */
const SCRIPT_GAP =
  /(?<=\p{sc=Han}\p{sc=Han}) (?![vV]\d)(?=[A-Za-z])|(?<=[A-Za-z]{2}) (?=\p{sc=Han}{2})|(?<=\d) (?=[至到及以之版前])|(?<=[至到]) (?=\d)/gu
const UNREADABLE = /\p{Co}|[^\P{Cc}\s]/gu

export function checkPageCount(count: number): void {
  const limit = NOTICE_LIMITS.pages
  if (count > limit)
    throw tooLarge({ en: `The file has more than ${limit} pages.`, zh: `文件超过 ${limit} 页。` })
}

/** The text of a file with fixed pages. `recognise` is asked for that of a page which has none of its own. */
export async function readPages(
  own: Piece[][],
  recognise: (index: number) => Promise<Piece[]>,
): Promise<Content> {
  const pages: Piece[][] = []
  for (const [index, pieces] of own.entries()) {
    const recognised = hasText(pieces) ? [] : await recognise(index)
    pages.push(recognised.length > 0 ? recognised : pieces)
  }
  const blank = pages.flatMap((pieces, index) => (hasText(pieces) ? [] : [index + 1]))
  if (blank.length === pages.length) return { text: '', gaps: [blankPages(blank)] }
  const text = textOfPages(pages).replace(SCRIPT_GAP, '').replace(UNREADABLE, '\uFFFD')
  const gaps = [
    ...(blank.length > 0 ? [blankPages(blank)] : []),
    ...(text.includes('\uFFFD') ? [LOST_CHARACTERS] : []),
  ]
  return { text, gaps }
}

export function hasText(pieces: Piece[]): boolean {
  const text = pieces.map((piece) => piece.text).join('')
  return /\p{L}{3}/u.test(text.replace(STAMP, '').replace(/\s/g, ''))
}

const LOST_CHARACTERS: Phrase = {
  en: 'Some characters of the file could not be read, and show as �. Compare with the original.',
  zh: '文件中部分字符无法识别，显示为 �。请对照原件核对。',
}

function blankPages(numbers: number[]): Phrase {
  return {
    en: `There is no text on page ${numbers.join(', ')}, which may be a scan. Vulnerabilities and versions named only there were not read.`,
    zh: `第 ${numbers.join('、')} 页没有文字，可能是扫描页。仅在其中列出的漏洞和版本未能读取。`,
  }
}
