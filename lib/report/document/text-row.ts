import { cleanForXml } from './clean'

/** A row with more text than this may be taller than a page, and one that cannot split would be clipped. */
const LONGEST_UNSPLIT_CELL = 120

const UNSPLIT = '<w:trPr><w:cantSplit/></w:trPr>'
const CENTRED = '<w:tcPr><w:vAlign w:val="center"/></w:tcPr>'
const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
}

/**
 * A table row of plain text, as XML. `styles` names each column's paragraph style. The library's own rows
 * cost some twenty objects a cell: too much time and memory for thousands of hosts.
 */
export function textRow(cells: string[], styles: string[]): string {
  const short = cells.every((text) => text.length <= LONGEST_UNSPLIT_CELL)
  const content = styles.map((style, index) => cell(cells[index] ?? '', style)).join('')
  return `<w:tr>${short ? UNSPLIT : ''}${content}</w:tr>`
}

function cell(text: string, style: string): string {
  const lines = cleanForXml(text)
    .replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark)
    .replaceAll('\n', '</w:t><w:br/><w:t xml:space="preserve">')
  const run = `<w:r><w:t xml:space="preserve">${lines}</w:t></w:r>`
  return `<w:tc>${CENTRED}<w:p><w:pPr><w:pStyle w:val="${style}"/></w:pPr>${run}</w:p></w:tc>`
}
