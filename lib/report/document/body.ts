import { Paragraph, TextRun } from 'docx'
import { exactly, type Leading } from './leading'
import { CHAR, LINE_EMS, widthOf } from './metrics'
import { type Block, blockText, type ReportModel, type Span } from './model'
import { brokenLines, face } from './styles'
import { wrapEvenly } from './wrap'

/**
 * The closing formula travels with the signature, so that is never alone on its page. The paragraph before
 * it does not: LibreOffice would move it whole, however long, and leave the page before half empty.
 */
export function documentBody(model: ReportModel, { body, runsIn }: Leading): Paragraph[] {
  const blocks = runsIn ? runInClosing(model.body) : model.body
  return blocks.map((block, index) =>
    block.kind === 'heading'
      ? new Paragraph({ heading: 'Heading1', text: block.text, spacing: exactly(body) })
      : new Paragraph({
          style: 'BodyText',
          spacing: exactly(body),
          // 5.2.3 wants 22 lines on every page.
          widowControl: false,
          // Word's default. LibreOffice reads it the other way round and so stops hanging 、，。 in the
          // margin, where its PDF would drop them from a justified line.
          overflowPunctuation: true,
          keepNext: index === blocks.length - 1,
          children: block.spans.map((span) => run(model, span)),
        }),
  )
}

function runInClosing(blocks: Block[]): Block[] {
  const [text, closing] = blocks.slice(-2)
  if (text?.kind !== 'paragraph' || closing?.kind !== 'paragraph') return blocks
  const gap: Span[] = /[!-~]$/.test(blockText(text)) ? [{ style: 'plain', text: ' ' }] : []
  return [...blocks.slice(0, -2), { kind: 'paragraph', spans: [...text.spans, ...gap, ...closing.spans] }]
}

function run(model: ReportModel, { style, text }: Span): TextRun {
  if (style === 'plain') return new TextRun(text)
  if (style === 'strong') return new TextRun({ text, bold: true })
  return new TextRun({ text, font: face(model, model.fonts.subheading), italics: model.language === 'en' })
}

/** From 附件说明 to 附注, chained so that a page never breaks inside. */
export function documentClosing(model: ReportModel, leading: Leading): Paragraph[] {
  return [
    ...attachmentNote(model, leading),
    ...(model.signature.sealed ? sealedSignature : plainSignature)(model, leading),
    new Paragraph({
      text: model.remark,
      spacing: exactly(leading.line),
      indent: { firstLine: 2 * CHAR },
      keepLines: true,
    }),
  ]
}

/** 7.3.4: names line up under the first one. */
function attachmentNote({ attachmentNote: note }: ReportModel, { line, blank }: Leading): Paragraph[] {
  if (!note) return []
  const hanging = twips(widthOf(note.label))
  const left = 2 * CHAR + hanging
  return note.entries.map((entry, index) =>
    index === 0
      ? new Paragraph({
          text: note.label + entry,
          spacing: exactly(line, blank),
          indent: { left, hanging },
          keepNext: true,
        })
      : new Paragraph({ text: entry, spacing: exactly(line), indent: { left }, keepNext: true }),
  )
}

/** 7.3.5.1: the date is four characters in and the name centred over it, under room for a 42 mm seal. */
function sealedSignature({ signature, date }: ReportModel, { line, blank }: Leading): Paragraph[] {
  const room = 2 * (4 + dateWidth(date) / 2)
  // Both are centred in one box, so they line up whatever the width of the reader's digits.
  const box = { alignment: 'center', indent: { left: twips(LINE_EMS - room) }, keepNext: true } as const
  const name = brokenLines(wrapEvenly(signature.name, room))
  return [
    new Paragraph({ ...box, children: name, spacing: exactly(line, 2 * blank), keepLines: true }),
    new Paragraph({ ...box, text: date, spacing: exactly(line) }),
  ]
}

/** 7.3.5.2: the date starts two characters right of the name, and the longer of them is two in. */
function plainSignature({ signature, date }: ReportModel, { line, blank }: Leading): Paragraph[] {
  const fromRight = (text: string, ems: number, before = 0): Paragraph =>
    new Paragraph({
      text,
      alignment: 'right',
      indent: { right: twips(ems) },
      spacing: exactly(line, before),
      keepNext: true,
    })
  const nameWidth = Math.min(widthOf(signature.name), LINE_EMS - 2)
  const excess = dateWidth(date) - nameWidth
  if (excess > 0) return [fromRight(signature.name, 4 + excess, blank), fromRight(date, 2)]
  // Set from the left, so that its start does not depend on the font's digits; it may overhang, not wrap.
  const indent = { left: twips(LINE_EMS - nameWidth), right: -2 * CHAR }
  return [
    fromRight(signature.name, 2, blank),
    new Paragraph({ text: date, indent, spacing: exactly(line), keepNext: true }),
  ]
}

/** Word processors add a quarter of a character wherever digits meet 年, 月 or 日. */
function dateWidth(date: string): number {
  return widthOf(date) + (date.match(/\d(?=[年月日])|[年月](?=\d)/g)?.length ?? 0) / 4
}

function twips(ems: number): number {
  return Math.round(ems * CHAR)
}
