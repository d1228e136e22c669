import { Footer, PageNumber, Paragraph, Tab, Table, TableCell, TableRow, TextRun } from 'docx'
import { countCopyLines } from './leading'
import { LINE, MARGIN, SIZE, SMALL_CHAR, TYPE_WIDTH, widthOf } from './metrics'
import type { Labelled, ReportModel } from './model'

const NO_RULE = { style: 'none', size: 0, color: 'auto' } as const
const OUTER_RULE = { style: 'single', size: 8, color: '000000' } as const
const INNER_RULE = { style: 'single', size: 6, color: '000000' } as const

/** 7.4: a table floated to the foot of the last page. It moves whole to a new page when short of room. */
export function imprint(model: ReportModel): (Paragraph | Table)[] {
  const { copies, printedBy, printedOn } = model.imprint
  const printed = printedLines(printedBy, printedOn)
  const table = new Table({
    layout: 'fixed',
    width: { size: TYPE_WIDTH, type: 'dxa' },
    columnWidths: [TYPE_WIDTH],
    margins: { left: 0, right: 0 },
    // Anchored to the margin instead of the page, LibreOffice leaves it under the text.
    float: {
      horizontalAnchor: 'page',
      absoluteHorizontalPosition: MARGIN.left,
      verticalAnchor: 'margin',
      relativeVerticalPosition: 'bottom',
    },
    borders: {
      top: OUTER_RULE,
      bottom: OUTER_RULE,
      insideHorizontal: INNER_RULE,
      left: NO_RULE,
      right: NO_RULE,
      insideVertical: NO_RULE,
    },
    rows: [...(copies ? [[copiesLine(copies)]] : []), printed].map(
      (lines) => new TableRow({ cantSplit: true, children: [new TableCell({ children: lines })] }),
    ),
  })
  // LibreOffice moves a whole table to the next page if the imprint would cover its last row. Room kept
  // after the table sends the imprint's anchor, the last paragraph, to that page instead.
  const lines = printed.length + countCopyLines(model)
  const room = model.attachments.length > 0 ? lines * (LINE + 20) : 0
  return [spacer(room), table, spacer(0)]
}

function copiesLine({ label, text }: Labelled): Paragraph {
  const hanging = Math.round(widthOf(label) * SMALL_CHAR)
  const indent = { left: SMALL_CHAR + hanging, hanging, right: SMALL_CHAR }
  return new Paragraph({ style: 'Imprint', text: label + text, indent })
}

/** 7.4.3: the organ and the date share a line, unless the name leaves no room. */
function printedLines(organ: string, date: string): Paragraph[] {
  const indent = { left: SMALL_CHAR, right: SMALL_CHAR }
  if (widthOf(organ + date) + 4 > TYPE_WIDTH / SMALL_CHAR) {
    return [
      new Paragraph({ style: 'Imprint', indent, text: organ }),
      new Paragraph({ style: 'Imprint', indent, text: date, alignment: 'right' }),
    ]
  }
  const line = new Paragraph({
    style: 'Imprint',
    indent: { left: SMALL_CHAR },
    tabStops: [{ type: 'right', position: TYPE_WIDTH - SMALL_CHAR }],
    children: [new TextRun(organ), new TextRun({ children: [new Tab()] }), new TextRun(date)],
  })
  return [line]
}

function spacer(after: number): Paragraph {
  return new Paragraph({ spacing: { after, line: 20, lineRule: 'exact' }, run: { size: 2 } })
}

/** 7.5: `— 1 —`, one character in from the outer edge. */
export function pageNumber({ fonts }: ReportModel, side: 'left' | 'right'): Footer {
  const number = new TextRun({
    children: ['— ', PageNumber.CURRENT, ' —'],
    font: fonts.pageNumber,
    size: SIZE.imprint,
    characterSpacing: 0,
  })
  const spacing = { line: SMALL_CHAR, lineRule: 'exact' } as const
  return new Footer({
    children: [
      new Paragraph({ alignment: side, indent: { [side]: SMALL_CHAR }, spacing, children: [number] }),
    ],
  })
}
