import { isUtf8 } from 'node:buffer'
import { compile, type DomNode, type FormatCallback } from 'html-to-text'
import { decodeText } from '@/lib/base/decode-text'
import { type NoticeText, PICTURES } from './notice-text'
import { NOTICE_LIMITS, nestedTooDeeply } from './refusals'

const HIDDEN = ['script', 'style', 'noscript', 'template', 'nav', 'select', 'hr', 'title', 'del']
const PICTURE = '\uFFFC'
const EMBEDDED = ['img', 'iframe', 'embed', 'object', 'canvas']
/** A picture under such a heading, or in its row, may be the list itself. */
const VERSIONS_HEADING =
  /(?:影响的?(?:产品)?(?:版本|范围)|affected (?:versions|products))(?:如下|为)?(?:[：:。\s]{1,20}|$|(?=\uFFFC))/i
/** The sign in "1.0<Acme<2.0", which a parser would take for the start of a tag. */
const BARE_SIGN = /<(?=[a-z][^<>"'=]{0,80}<)/gi
const BLOCKS = /^(p|div|br|li|section|text|h\d)$/
/** A cell longer than this holds an article, in a table that only lays the page out. */
const LONGEST_CELL = 800

/** Valid UTF-8 wins over the declared charset, which a page that was saved again often keeps wrongly. */
export function decodeHtml(bytes: Buffer): string {
  const declared = /<(?:meta[^>]{0,200}charset|\?xml[^>]{0,40}encoding)\s*=\s*["']?([\w-]+)/i.exec(
    bytes.toString('latin1', 0, 4096),
  )?.[1]
  return decodeText(bytes, isUtf8(bytes) || /^utf/i.test(declared ?? '') ? undefined : declared)
}

const table: FormatCallback = (element, walk, builder) => {
  const rows = descendants(element, /^tr$/).map((row) => descendants(row, /^t[dh]$/))
  const cells = rows.flat()
  const layout = cells.some(
    (cell) => descendants(cell, /^table$/).length > 0 || cellText(cell).length > LONGEST_CELL,
  )
  builder.openBlock({ isPre: !layout })
  if (layout) walk(element.children, builder)
  else {
    const captions = descendants(element, /^caption$/).map(cellText)
    builder.addInline([...captions, ...grid(rows).map((row) => row.join('\t'))].join('\n'))
  }
  builder.closeBlock()
}

/** A cell that spans rows is repeated in each. */
function grid(rows: DomNode[][]): string[][] {
  const texts: string[][] = rows.map(() => [])
  rows.forEach((cells, top) => {
    let column = 0
    for (const cell of cells) {
      while (texts[top]?.[column] !== undefined) column++
      const span = (name: string): number => Math.min(Math.max(Number(cell.attribs?.[name]) || 1, 1), 50)
      const text = cellText(cell)
      for (const row of texts.slice(top, top + span('rowspan'))) {
        for (let step = 0; step < span('colspan'); step++) row[column + step] = step === 0 ? text : ''
      }
    }
  })
  return texts
}

function descendants(node: DomNode, name: RegExp): DomNode[] {
  return (node.children ?? []).flatMap((child) =>
    name.test(child.name ?? '') ? [child] : descendants(child, name),
  )
}

function cellText(cell: DomNode): string {
  const inner = (node: DomNode): string => {
    if (node.type === 'text') return (node.data ?? '').replace(/\s+/g, ' ')
    if (HIDDEN.includes(node.name ?? '')) return ''
    if (EMBEDDED.includes(node.name ?? '')) return PICTURE
    const text = (node.children ?? []).map(inner).join('')
    return BLOCKS.test(node.name ?? '') ? `\n${text}\n` : text
  }
  const lines = inner(cell)
    .split('\n')
    .map((line) => line.trim())
  return lines
    .filter(Boolean)
    .join('；')
    .replace(/([。；;：:，、])；/g, '$1')
}

const convert = compile({
  wordwrap: false,
  limits: { maxInputLength: Number.POSITIVE_INFINITY },
  formatters: { table, picture: (_, __, builder) => builder.addInline(PICTURE) },
  selectors: [
    ...HIDDEN.map((selector) => ({ selector, format: 'skip' })),
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'blockquote', 'td', 'th', 'dt', 'dd', 'text'].map((selector) => ({
      selector,
      format: 'block',
    })),
    ...EMBEDDED.map((selector) => ({ selector, format: 'picture' })),
    { selector: 'a', format: 'inline' },
    { selector: 'ul', options: { itemPrefix: '• ' } },
    { selector: 'table', format: 'table' },
  ],
})

/** A web page is full of pictures, so only one that stands where versions should counts as a gap. */
export function readPage(html: string): Pick<NoticeText, 'text' | 'gaps'> {
  const text = htmlText(html)
  return { text: text.replaceAll(PICTURE, ''), gaps: hasPicturedVersions(text) ? [PICTURES] : [] }
}

/** A picture follows the heading for affected versions, with nothing but versions between them. */
function hasPicturedVersions(text: string): boolean {
  let isInList = false
  for (const line of text.split('\n')) {
    const heading = VERSIONS_HEADING.exec(line)
    const [words = '', ...afterPictures] = line
      .slice(heading ? heading.index + heading[0].length : 0)
      .split(PICTURE)
    isInList = (isInList || heading !== null) && (words.trim() === '' || /\d\.[\dx]/.test(words))
    if (isInList && afterPictures.length > 0) return true
    isInList &&= !words.includes('。')
  }
  return false
}

function htmlText(html: string): string {
  // The parser slows with the square of the depth, so that is measured first.
  let depth = 0
  for (const [, closing] of html.matchAll(/<(\/?)(?:div|span|table|section|[uo]l|b|i|blockquote)[\s>]/gi)) {
    depth = Math.max(0, depth + (closing ? -1 : 1))
    if (depth > NOTICE_LIMITS.nesting) throw nestedTooDeeply()
  }
  try {
    return convert(html.replace(BARE_SIGN, '&lt;'))
  } catch (error) {
    throw error instanceof RangeError ? nestedTooDeeply() : error
  }
}
