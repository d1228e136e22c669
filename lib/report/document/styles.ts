import { type IFontAttributesProperties, type IStylesOptions, TextRun } from 'docx'
import { exactly, type Leading } from './leading'
import { CHAR, LINE, SIZE, TRACKING } from './metrics'
import type { ReportModel } from './model'

type Typeset = Pick<ReportModel, 'fonts' | 'language'>

/** In Chinese, `hAnsi` names the Chinese face too, or quotation marks and dashes turn Western. */
export function face({ fonts, language }: Typeset, eastAsia: string): IFontAttributesProperties {
  return { ascii: fonts.latin, cs: fonts.latin, eastAsia, hAnsi: language === 'zh' ? eastAsia : fonts.latin }
}

export function brokenLines(lines: string[]): TextRun[] {
  return lines.map((line, index) => new TextRun({ text: line, break: index > 0 ? 1 : 0 }))
}

/** No document grid: it sets 14 characters a line in LibreOffice. Exact spacing gives 22 × 28 without. */
export function documentStyles(model: ReportModel, leading: Leading): IStylesOptions {
  const { fonts } = model
  const english = model.language === 'en'
  // The body's line height would stretch table rows.
  const cell = { line: 240, lineRule: 'exact', before: 30, after: 30 } as const
  const cellRun = { size: SIZE.table, characterSpacing: 0 }
  return {
    default: {
      document: {
        run: {
          font: face(model, fonts.body),
          size: SIZE.body,
          characterSpacing: TRACKING,
          language: { value: 'en-GB', eastAsia: 'zh-CN' },
        },
        paragraph: { spacing: { line: LINE, lineRule: 'exact', before: 0, after: 0 } },
      },
      title: {
        run: { font: face(model, fonts.title), size: SIZE.title, bold: english },
        paragraph: { alignment: 'center', keepNext: true },
      },
      heading1: {
        run: { font: face(model, fonts.heading), size: SIZE.body, bold: english },
        paragraph: { indent: { firstLine: 2 * CHAR }, keepNext: true, outlineLevel: 0 },
      },
    },
    paragraphStyles: [
      { id: 'Normal', name: 'Normal', quickFormat: true },
      {
        id: 'BodyText',
        name: 'Body Text',
        basedOn: 'Normal',
        // Justified English at 16 pt is full of gaps.
        paragraph: { alignment: english ? 'left' : 'both', indent: { firstLine: 2 * CHAR } },
      },
      { id: 'CellLeft', name: 'Cell Left', run: cellRun, paragraph: { spacing: cell } },
      {
        id: 'CellCenter',
        name: 'Cell Center',
        run: cellRun,
        paragraph: { spacing: cell, alignment: 'center' },
      },
      {
        id: 'CellHeading',
        name: 'Cell Heading',
        run: { ...cellRun, font: face(model, fonts.heading), bold: english },
        paragraph: { spacing: cell, alignment: 'center' },
      },
      {
        id: 'Imprint',
        name: 'Imprint',
        run: { size: SIZE.imprint, characterSpacing: 0 },
        paragraph: { spacing: exactly(leading.line) },
      },
    ],
  }
}
