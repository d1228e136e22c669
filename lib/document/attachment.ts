import { Paragraph, Table, TableCell, TableRow, TextRun } from 'docx'
import { LINE, TYPE_WIDTH } from './metrics'
import type { Attachment, ReportModel } from './model'
import { brokenLines, face } from './styles'

const CELL_STYLE = { left: 'CellLeft', center: 'CellCenter' } as const
/** A row with more text than this may be taller than a page, and one that cannot split would be clipped. */
const LONGEST_UNSPLIT_CELL = 120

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

function table({ columns, rows }: Attachment): Table {
  const total = columns.reduce((sum, column) => sum + column.weight, 0)
  const header = new TableRow({
    tableHeader: true,
    cantSplit: true,
    children: columns.map((column) => cell(column.heading, 'CellHeading')),
  })
  const body = rows.map(
    (row) =>
      new TableRow({
        cantSplit: row.every((text) => text.length <= LONGEST_UNSPLIT_CELL),
        children: columns.map((column, index) => cell(row[index] ?? '', CELL_STYLE[column.align])),
      }),
  )
  return new Table({
    layout: 'fixed',
    alignment: 'center',
    width: { size: TYPE_WIDTH, type: 'dxa' },
    // WPS collapses a table that lacks absolute column widths.
    columnWidths: columns.map((column) => Math.floor((TYPE_WIDTH * column.weight) / total)),
    margins: { left: 60, right: 60 },
    rows: [header, ...body],
  })
}

function cell(text: string, style: string): TableCell {
  return new TableCell({
    verticalAlign: 'center',
    children: [new Paragraph({ style, children: brokenLines(text.split('\n')) })],
  })
}
