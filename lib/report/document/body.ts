import { Paragraph, TextRun } from 'docx'
import { CHAR, LINE, TYPE_WIDTH, widthOf } from './metrics'
import type { ReportModel, Span } from './model'
import { brokenLines, face } from './styles'
import { wrapEvenly } from './wrap'

/** The closing formula and the paragraph before it travel with the signature, so it is never alone. */
const KEPT_WITH_SIGNATURE = 2

export function documentBody(model: ReportModel): Paragraph[] {
  return model.body.map((block, index) =>
    block.kind === 'heading'
      ? new Paragraph({ heading: 'Heading1', text: block.text })
      : new Paragraph({
          style: 'BodyText',
          // 5.2.3 wants 22 lines on every page.
          widowControl: false,
          keepNext: index >= model.body.length - KEPT_WITH_SIGNATURE,
          children: block.spans.map((span) => run(model, span)),
        }),
  )
}

function run(model: ReportModel, { style, text }: Span): TextRun {
  if (style === 'plain') return new TextRun(text)
  if (style === 'strong') return new TextRun({ text, bold: true })
  return new TextRun({ text, font: face(model, model.fonts.subheading), italics: model.language === 'en' })
}

const LINE_EMS = TYPE_WIDTH / CHAR

/** From 附件说明 to 附注, chained so that a page never breaks inside. */
export function documentClosing(model: ReportModel): Paragraph[] {
  return [
    ...attachmentNote(model),
    ...(model.signature.sealed ? sealedSignature(model) : plainSignature(model)),
    new Paragraph({ text: model.remark, indent: { firstLine: 2 * CHAR }, keepLines: true }),
  ]
}

/** 7.3.4: names line up under the first one. */
function attachmentNote({ attachmentNote: note }: ReportModel): Paragraph[] {
  if (!note) return []
  const hanging = twips(widthOf(note.label))
  const left = 2 * CHAR + hanging
  return note.entries.map((entry, index) =>
    index === 0
      ? new Paragraph({
          text: note.label + entry,
          spacing: { before: LINE },
          indent: { left, hanging },
          keepNext: true,
        })
      : new Paragraph({ text: entry, indent: { left }, keepNext: true }),
  )
}

/** 7.3.5.1: the date is four characters in and the name centred over it, under room for a 42 mm seal. */
function sealedSignature({ signature, date }: ReportModel): Paragraph[] {
  const room = 2 * (4 + dateWidth(date) / 2)
  // Both are centred in one box, so they line up whatever the width of the reader's digits.
  const box = { alignment: 'center', indent: { left: twips(LINE_EMS - room) }, keepNext: true } as const
  const name = brokenLines(wrapEvenly(signature.name, room))
  return [
    new Paragraph({ ...box, children: name, spacing: { before: 2 * LINE }, keepLines: true }),
    new Paragraph({ ...box, text: date }),
  ]
}

/** 7.3.5.2: the date starts two characters right of the name, and the longer of them is two in. */
function plainSignature({ signature, date }: ReportModel): Paragraph[] {
  const nameWidth = Math.min(widthOf(signature.name), LINE_EMS - 2)
  const excess = dateWidth(date) - nameWidth
  if (excess > 0) return [fromRight(signature.name, 4 + excess, LINE), fromRight(date, 2)]
  // Set from the left, so that its start does not depend on the font's digits; it may overhang, not wrap.
  const indent = { left: twips(LINE_EMS - nameWidth), right: -2 * CHAR }
  return [fromRight(signature.name, 2, LINE), new Paragraph({ text: date, indent, keepNext: true })]
}

/** Word processors add a quarter of a character wherever digits meet 年, 月 or 日. */
function dateWidth(date: string): number {
  return widthOf(date) + (date.match(/\d(?=[年月日])|[年月](?=\d)/g)?.length ?? 0) / 4
}

function fromRight(text: string, ems: number, before = 0): Paragraph {
  const indent = { right: twips(ems) }
  return new Paragraph({ text, alignment: 'right', indent, spacing: { before }, keepNext: true })
}

function twips(ems: number): number {
  return Math.round(ems * CHAR)
}
