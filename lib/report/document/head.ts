import { Paragraph, Tab, TextRun } from 'docx'
import { CHAR, LINE, SIZE, TYPE_WIDTH, widthOf } from './metrics'
import type { ReportModel } from './model'
import { brokenLines, face } from './styles'
import { wrapEvenly } from './wrap'

const RED = 'FF0000'
const MARK = { largest: 48, smallest: 22, narrowest: 0.6, roomInPoints: 428 } as const
const TITLE_EMS = 19.5

/** Everything above the body: the mark, the number line with its red rule, the title and the recipient. */
export function documentHead(model: ReportModel): Paragraph[] {
  return [
    mark(model),
    numberLine(model),
    new Paragraph({
      heading: 'Title',
      spacing: { before: 2 * LINE },
      children: brokenLines(wrapEvenly(model.title, model.language === 'en' ? TITLE_EMS - 1.5 : TITLE_EMS)),
    }),
    new Paragraph({ text: model.recipient, spacing: { before: LINE } }),
  ]
}

/** A long name is first condensed, as printed letterheads are, then set smaller, and only then wrapped. */
export function fitMark(text: string): { points: number; percent: number } {
  const advance = Math.min(MARK.largest, MARK.roomInPoints / widthOf(text))
  const points = Math.max(MARK.smallest, Math.min(MARK.largest, Math.floor(advance / MARK.narrowest)))
  return { points, percent: Math.max(MARK.narrowest * 100, Math.floor((advance / points) * 100)) }
}

/** 7.2.4: the top of the letters is 35 mm into the type area. */
function mark(model: ReportModel): Paragraph {
  const { points, percent } = fitMark(model.mark)
  return new Paragraph({
    alignment: 'center',
    spacing: { before: 3 * LINE + 180, line: points * 23, lineRule: 'exact' },
    children: [
      new TextRun({
        text: model.mark,
        font: face(model, model.fonts.title),
        size: points * 2,
        scale: percent,
        color: RED,
        characterSpacing: 0,
      }),
    ],
  })
}

/** 7.2.5 to 7.2.7. A first-line indent and a tab, since side indents would shorten the rule. */
function numberLine(model: ReportModel): Paragraph {
  const { number, signer } = model
  const needed = widthOf(number + signer.label + signer.text) + 3
  const fitting = Math.floor((SIZE.body * TYPE_WIDTH) / CHAR / needed)
  // The standard fixes the size for Chinese only, and English labels are twice as long.
  const size = model.language === 'en' ? Math.max(SIZE.table, Math.min(SIZE.body, fitting)) : SIZE.body
  return new Paragraph({
    spacing: { before: 2 * LINE },
    indent: { firstLine: CHAR },
    tabStops: [{ type: 'right', position: TYPE_WIDTH - CHAR }],
    border: { bottom: { style: 'single', size: 12, color: RED, space: 7 } },
    children: [
      new TextRun({ text: number, size }),
      new TextRun({ children: [new Tab()], size }),
      new TextRun({ text: signer.label, size }),
      new TextRun({ text: signer.text, size, font: face(model, model.fonts.subheading) }),
    ],
  })
}
