import { ImportedXmlComponent, Paragraph, Table, TableCell, TableRow, TextRun } from 'docx'
import { cleanForXml } from './clean'
import { LINE, TYPE_WIDTH } from './metrics'
import type { Attachment, Column, ReportModel } from './model'
import { brokenLines, face } from './styles'

const CELL_STYLE = { left: 'CellLeft', center: 'CellCenter' } as const

/** Marks where a table's rows go. Text is escaped, so none can look like this element. */
const ROWS_ELEMENT = 'paicha-rows'

/** 7.3.7: a new page, the label on its first line and the title on its third. */
export function attachmentPages(model: ReportModel, attachment: Attachment): (Paragraph | Table)[] {
  return [
    new Paragraph({
      pageBreakBefore: true,
      keepNext: true,
      children: [new TextRun({ text: attachment.label, font: face(model, model.fonts.heading) })],
    }),
    new Paragraph({ heading: 'Title', text: attachment.title, spacing: { before: LINE, after: LINE / 3 } }),
    table(attachment),
  ]
}

function table({ columns }: Attachment): Table {
  const total = columns.reduce((sum, column) => sum + column.weight, 0)
  const header = new TableRow({
    tableHeader: true,
    cantSplit: true,
    children: columns.map(headingCell),
  })
  const grid = new Table({
    layout: 'fixed',
    alignment: 'center',
    width: { size: TYPE_WIDTH, type: 'dxa' },
    // WPS collapses a table that lacks absolute column widths.
    columnWidths: columns.map((column) => Math.floor((TYPE_WIDTH * column.weight) / total)),
    margins: { left: 40, right: 40 },
    rows: [header],
  })
  grid.addChildElement(new ImportedXmlComponent(ROWS_ELEMENT))
  return grid
}

/** The document's XML, with each attachment's rows in their place. */
export function insertRows(xml: string, attachments: Attachment[]): string {
  const [start = '', ...after] = xml.split(`<${ROWS_ELEMENT}/>`)
  if (after.length !== attachments.length) throw new Error('A table of the report has no place for its rows.')
  const tables = attachments.map(({ columns, rows }, index) => {
    const styles = columns.map((column) => CELL_STYLE[column.align])
    return rows.map((row) => textRow(row, styles)).join('') + after[index]
  })
  return start + tables.join('')
}

function headingCell({ heading }: Column): TableCell {
  const text = new Paragraph({ style: 'CellHeading', children: brokenLines(heading.split('\n')) })
  return new TableCell({ verticalAlign: 'center', children: [text] })
}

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
function textRow(cells: string[], styles: string[]): string {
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
