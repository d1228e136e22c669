import { LINE, LINE_EMS, TYPE_HEIGHT, widthOf } from './metrics'
import { blockText, type ReportModel } from './model'
import { wrapEvenly } from './wrap'

// 7.3.5.5 lets line spacing give way to make room for the seal. It does so here in two cases: to keep a
// short document to one page, and to keep a closing that moves to the next page from leaving much blank.

const STANDARD = {
  body: LINE,
  /** A line outside the body, and an empty one. */
  line: LINE,
  blank: LINE,
  titleLine: LINE,
  /** Under the red rule. */
  titleGap: 2 * LINE,
  /** The largest size of the red mark, in points. */
  mark: 48,
}

/** The body still has 22 lines a page. */
const TIGHTEST: typeof STANDARD = {
  body: 556,
  line: 420,
  blank: 180,
  titleLine: 520,
  titleGap: 920,
  mark: 34,
}

export interface Leading extends Readonly<typeof STANDARD> {
  /** The closing formula ends the paragraph before it, to save its line. */
  runsIn: boolean
}

const STEPS = Array.from({ length: 11 }, (_, step): Leading => {
  const between = (key: keyof typeof STANDARD) => [
    key,
    Math.round(STANDARD[key] + ((TIGHTEST[key] - STANDARD[key]) * step) / 10),
  ]
  const keys = Object.keys(STANDARD) as (keyof typeof STANDARD)[]
  return { ...STANDARD, ...Object.fromEntries(keys.map(between)), runsIn: false }
})
const AS_STANDARD: Leading = { ...STANDARD, runsIn: false }
const AS_TIGHTEST: Leading = { ...TIGHTEST, runsIn: false }

/** 7.2.4: the mark's letters start 35 mm into the type area. */
export const ABOVE_MARK = 3 * LINE + 180
export const MARK_LINE_PER_POINT = 23
const RED_RULE = 170
const IMPRINT_RULES = 100
const COPIES_EMS = 26
const TITLE_EMS = { zh: 19.5, en: 18 } as const
const TALLEST_CLOSING = 8 * LINE

/** The loosest spacing at which the document is one page, or the standard's if there is none. */
export function choosePageLeading(model: ReportModel): Leading {
  if (model.attachments.length > 0) return AS_STANDARD
  const choices = [...STEPS, ...STEPS.map((step) => ({ ...step, runsIn: true }))]
  const title = wrapTitle(model).length
  return choices.find((leading) => measurePage(model, title, leading) <= TYPE_HEIGHT) ?? AS_STANDARD
}

/** From 附件说明 to 附注, which stay on one page with the closing formula. */
export function chooseClosingLeading(model: ReportModel, page: Leading): Leading {
  if (!model.attachmentNote) return page
  return STEPS.find((leading) => LINE + measureClosing(model, leading) <= TALLEST_CLOSING) ?? AS_TIGHTEST
}

export function wrapTitle({ title, language }: ReportModel): string[] {
  return wrapEvenly(title, TITLE_EMS[language])
}

export function countCopyLines({ imprint: { copies } }: ReportModel): number {
  return copies ? Math.ceil(widthOf(copies.text) / COPIES_EMS) : 0
}

function measurePage(model: ReportModel, titleLines: number, leading: Leading): number {
  const { body, line, blank, titleLine, titleGap, mark, runsIn } = leading
  const texts = model.body.map(blockText)
  const paragraphs = runsIn ? [...texts.slice(0, -2), texts.slice(-2).join('')] : texts
  const head = ABOVE_MARK + mark * MARK_LINE_PER_POINT + 2 * blank + line + RED_RULE
  const title = titleGap + titleLines * titleLine + blank + countLines(model.recipient, 0) * line
  const text = paragraphs.reduce((sum, each) => sum + countLines(each, 2), 0) * body
  const imprint = (1 + countCopyLines(model)) * line + IMPRINT_RULES
  return head + title + text + measureClosing(model, leading) + imprint
}

function measureClosing(
  { attachmentNote: note, signature, remark }: ReportModel,
  { line, blank }: Leading,
): number {
  const blanks = (note ? 1 : 0) + (signature.sealed ? 2 : 1)
  const lines =
    (note?.entries.length ?? 0) + Math.ceil(widthOf(signature.name) / 16) + 1 + countLines(remark, 2)
  return blanks * blank + lines * line
}

/** Breaks text as a word processor does: a Latin word stays whole, and a closing mark with what it follows. */
function countLines(text: string, indent: number): number {
  let [lines, used] = [1, indent]
  for (const [word] of text.matchAll(/[（《〔“]*(?:[!-~]+|.)[，。、；：）》〕”]*/gu)) {
    const width = widthOf(word)
    if (used + width > LINE_EMS) [lines, used] = [lines + 1, 0]
    used += width
  }
  return lines
}

export function exactly(line: number, before = 0): { line: number; lineRule: 'exact'; before: number } {
  return { line, lineRule: 'exact', before }
}
