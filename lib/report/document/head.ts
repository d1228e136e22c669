import { Paragraph, Tab, TextRun } from 'docx'
import { present } from '@/lib/base/text'
import { ABOVE_MARK, exactly, type Leading, MARK_LINE_PER_POINT, wrapTitle } from './leading'
import { CHAR, LINE, SIZE, TYPE_WIDTH, widthOf } from './metrics'
import type { ReportModel } from './model'
import { brokenLines, face } from './styles'

const RED = 'FF0000'
const MARK = { smallest: 22, narrowest: 0.6, roomInPoints: 428 } as const

/** Everything above the body: the corner, the mark, the number line with its red rule, the title and the recipient. */
export function documentHead(model: ReportModel, leading: Leading): Paragraph[] {
  const corner = cornerLines(model)
  return [
    ...corner,
    mark(model, ABOVE_MARK - corner.length * LINE, leading.mark),
    numberLine(model, leading),
    new Paragraph({
      heading: 'Title',
      spacing: exactly(leading.titleLine, leading.titleGap),
      children: brokenLines(wrapTitle(model)),
    }),
    new Paragraph({ text: model.recipient, spacing: exactly(leading.line, leading.blank) }),
  ]
}

/** 7.2.1 to 7.2.3: flush left from the first line, in this order. */
function cornerLines(model: ReportModel): Paragraph[] {
  const { copyNumber, secrecy, urgency } = model.corner ?? {}
  const font = face(model, model.fonts.heading)
  return present([copyNumber, secrecy, urgency]).map(
    (text) => new Paragraph({ children: [new TextRun({ text, font })] }),
  )
}

/** A long name is first condensed, as printed letterheads are, then set smaller, and only then wrapped. */
export function fitMark(text: string, largest: number): { points: number; percent: number } {
  const advance = Math.min(largest, MARK.roomInPoints / widthOf(text))
  const points = Math.max(MARK.smallest, Math.min(largest, Math.floor(advance / MARK.narrowest)))
  return { points, percent: Math.max(MARK.narrowest * 100, Math.floor((advance / points) * 100)) }
}

/** 7.2.4: the top of the letters is 35 mm into the type area. */
function mark(model: ReportModel, before: number, largest: number): Paragraph {
  const { points, percent } = fitMark(model.mark, largest)
  return new Paragraph({
    alignment: 'center',
    spacing: exactly(points * MARK_LINE_PER_POINT, before),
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
function numberLine(model: ReportModel, { line, blank }: Leading): Paragraph {
  const { number, signer } = model
  const ruled = {
    spacing: exactly(line, 2 * blank),
    border: { bottom: { style: 'single', size: 12, color: RED, space: 7 } },
  } as const
  if (!signer) return new Paragraph({ ...ruled, alignment: 'center', text: number })
  const needed = widthOf(number + signer.label + signer.text) + 3
  const fitting = Math.floor((SIZE.body * TYPE_WIDTH) / CHAR / needed)
  // The standard fixes the size for Chinese only, and English labels are twice as long.
  const size = model.language === 'en' ? Math.max(SIZE.smallest, Math.min(SIZE.body, fitting)) : SIZE.body
  return new Paragraph({
    ...ruled,
    indent: { firstLine: CHAR },
    tabStops: [{ type: 'right', position: TYPE_WIDTH - CHAR }],
    children: [
      new TextRun({ text: number, size }),
      new TextRun({ children: [new Tab()], size }),
      new TextRun({ text: signer.label, size }),
      new TextRun({ text: signer.text, size, font: face(model, model.fonts.subheading) }),
    ],
  })
}
