import { Paragraph } from 'docx'
import { CHAR, LINE, TYPE_WIDTH, widthOf } from './metrics'
import type { ReportModel } from './model'
import { brokenLines } from './styles'
import { wrapEvenly } from './wrap'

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
  const room = 2 * (4 + widthOf(date) / 2)
  return [
    new Paragraph({
      children: brokenLines(wrapEvenly(signature.name, room)),
      alignment: 'center',
      spacing: { before: 2 * LINE },
      indent: { left: twips(LINE_EMS - room) },
      keepNext: true,
      keepLines: true,
    }),
    fromRight(date, 4),
  ]
}

/** 7.3.5.2: the date starts two characters right of the name, and the longer of them is two in. */
function plainSignature({ signature, date }: ReportModel): Paragraph[] {
  const [nameWidth, dateWidth] = [Math.min(widthOf(signature.name), LINE_EMS - 2), widthOf(date)]
  if (dateWidth > nameWidth) {
    return [fromRight(signature.name, 4 + dateWidth - nameWidth, LINE), fromRight(date, 2)]
  }
  // Set from the left, so that its start does not depend on the font's digits; it may overhang, not wrap.
  const indent = { left: twips(LINE_EMS - nameWidth), right: -2 * CHAR }
  return [fromRight(signature.name, 2, LINE), new Paragraph({ text: date, indent, keepNext: true })]
}

function fromRight(text: string, ems: number, before = 0): Paragraph {
  const indent = { right: twips(ems) }
  return new Paragraph({ text, alignment: 'right', indent, spacing: { before }, keepNext: true })
}

function twips(ems: number): number {
  return Math.round(ems * CHAR)
}
