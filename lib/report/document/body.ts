import { Paragraph, TextRun } from 'docx'
import type { ReportModel, Span } from './model'
import { face } from './styles'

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
