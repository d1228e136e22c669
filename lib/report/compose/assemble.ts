import type { Language, Phrase } from '@/lib/base/language'
import { chineseNumeral, present, sentences, typed } from '@/lib/base/text'
import type { Block, ReportModel, Span } from '@/lib/report/document/model'
import type { Letterhead } from '@/lib/triage/rules/letterhead'
import type { Verdict } from '@/lib/triage/rules/verdict/assess'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { fileStem } from '@/lib/triage/rules/wording/name'
import { INCIDENT } from '@/lib/triage/rules/wording/summary'
import type { Section } from './context'
import { type EditionInput, KIND_NAMES } from './edition'
import { composeFrame, type FramePlaceholder, findUnsetInFrame } from './frame'
import type { WordedSnapshot } from './snapshot'
import type { Table } from './tables'
import { NO_WORDING, SECRECY_NAMES, URGENCY_NAMES, type Wording } from './wording'

export interface ReportOptions {
  letterhead: Letterhead
  language: Language
  /** The cut-off time, in ISO form. It also dates the report, until that is issued. */
  asOf: string
  /** Without it, the report is a working copy. */
  edition?: EditionInput
  /** From a workflow's test. Its name, title and first line say so, or it could be sent on by mistake. */
  test?: boolean
}

/** What a report says, of one flaw or of a notice's. */
interface Content {
  /** The id in the file's name. */
  fileId: string
  subject: Phrase
  verdict: Verdict
  opening: Phrase
  /** What has changed since the edition before. */
  changes: Phrase | null
  sections: Section[]
  lacksSteps: boolean
  tables: Table[]
}

/** Something that only a person can supply, and that prints as × until they have. */
export type Placeholder = FramePlaceholder | 'copyNumber' | 'nextSteps'

export interface ComposedReport {
  model: ReportModel
  fileName: string
  /** A placeholder prints, or no analyst has confirmed the report. */
  draft: boolean
  placeholders: Placeholder[]
  /** The worst over the flaws. */
  verdict: Verdict
}

const TEST_WARNING: Phrase = {
  en: 'This report comes from a test of a workflow. It is not the result of a triage, and must not be sent.',
  zh: '本报告由工作流测试生成，不是正式排查结果，请勿报送。',
}

/** The one place that makes a model: it frames, numbers and marks what was written. */
export function assembleReport(input: ReportOptions & WordedSnapshot, content: Content): ComposedReport {
  const { notice, serial, letterhead, language, asOf, edition, test = false } = input
  const { subject, verdict, opening, changes, sections, tables } = content
  const wording = input.wording ?? NO_WORDING
  // The findings are as of the cut-off time, and the paper is dated the day that it is issued.
  const date = edition?.issuedAt ?? asOf
  const frame = { subject, notice, recipient: wording.recipient, serial, letterhead, language, date }
  const unset: Record<Placeholder, boolean> = {
    ...findUnsetInFrame(frame),
    copyNumber: wording.secrecy !== null && wording.copyNumber === null,
    nextSteps: content.lacksSteps,
  }
  const placeholders = (Object.keys(unset) as Placeholder[]).filter((placeholder) => unset[placeholder])
  const draft = placeholders.length > 0 || !input.wording
  const marks = present([edition && KIND_NAMES[edition.kind], draft && { en: 'Draft', zh: '草稿' }])
  const follows = { en: 'Our report follows.', zh: '现将有关情况报告如下。' }
  const model: ReportModel = {
    ...composeFrame(frame, { marks, test }),
    ...composeCorner(wording, language),
    body: present<Block>([
      test && { kind: 'paragraph', spans: [{ style: 'strong', text: TEST_WARNING[language] }] },
      paragraph(
        language,
        sentences(opening, sections.length > 0 && follows),
        verdict.incident ? ['strong', INCIDENT] : null,
      ),
      changes && paragraph(language, changes),
      ...sections.flatMap((section, index) => sectionBlocks(section, index + 1, language)),
      paragraph(language, { en: 'This concludes the report.', zh: '特此报告。' }),
    ]),
    attachmentNote: listAttachments(tables, language),
    attachments: tables.map((table) => ({
      label: (tables.length > 1 ? referToTable(table, tables) : { en: 'Attachment', zh: '附件' })[language],
      ...table,
    })),
  }
  const day = dayOf(frame.date, letterhead.timeZone)
  const fileName = nameReportFile(content.fileId, day, { test, sequence: edition?.sequence })
  return { model, fileName, draft, placeholders, verdict }
}

export function nameReportFile(id: string, day: string, { test = false, sequence = 1 }): string {
  // Two editions of one day must not overwrite each other in a folder.
  return `${test ? 'TEST_' : ''}vul_triage_${fileStem(id, day)}${sequence > 1 ? `_${sequence}` : ''}.docx`
}

/** How the text refers to one of the attachments. */
export function referToTable(table: Table, tables: Table[]): Phrase {
  const number = tables.indexOf(table) + 1
  return tables.length > 1
    ? { en: `Attachment ${number}`, zh: `附件${number}` }
    : { en: 'the attachment', zh: '附件' }
}

/** No marking is ever a default. A classified paper needs its copy number, which is × until it has one. */
function composeCorner(wording: Wording, language: Language): Pick<ReportModel, 'corner'> {
  const { copyNumber, secrecy, secrecyTerm, urgency } = wording
  if (!copyNumber && !secrecy && !urgency) return {}
  const term = typed(secrecyTerm)
  return {
    corner: {
      copyNumber: copyNumber ? String(copyNumber).padStart(6, '0') : secrecy && '××××××',
      secrecy: secrecy && SECRECY_NAMES[secrecy][language] + (term ? `★${term}` : ''),
      urgency: urgency && URGENCY_NAMES[urgency][language],
    },
  }
}

function listAttachments(tables: Table[], language: Language): ReportModel['attachmentNote'] {
  if (tables.length === 0) return null
  const entries = tables.map(({ title }, index) =>
    tables.length > 1 ? { en: `${index + 1}. ${title}`, zh: `${index + 1}.${title}` }[language] : title,
  )
  return { label: { en: 'Attached: ', zh: '附件：' }[language], entries }
}

function sectionBlocks({ heading, passages }: Section, number: number, language: Language): Block[] {
  const title = { en: `${number}. ${heading.en}`, zh: `${chineseNumeral(number)}、${heading.zh}` }
  const led = passages.filter(({ lead }) => lead)
  return [
    { kind: 'heading', text: title[language] },
    ...passages.map((passage) => {
      const [{ lead, text }, index] = [passage, led.indexOf(passage)]
      const runIn = lead && {
        en: `${number}.${index + 1} ${lead.en}.`,
        zh: `（${chineseNumeral(index + 1)}）${lead.zh}。`,
      }
      return paragraph(language, text, runIn && ['lead', runIn])
    }),
  ]
}

function paragraph(language: Language, text: Phrase, first?: [Span['style'], Phrase] | null): Block {
  const gap = language === 'en' ? ' ' : ''
  const spans = present<Span>([
    first && { style: first[0], text: first[1][language] + gap },
    { style: 'plain', text: text[language] },
  ])
  return { kind: 'paragraph', spans }
}
