import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { attachmentNote } from '@/lib/report/compose'
import { paragraph, sectionBlocks } from '@/lib/report/compose/body'
import { type Context, contextOf } from '@/lib/report/compose/context'
import { composeFrame, organisationName } from '@/lib/report/compose/frame'
import { findPlaceholders } from '@/lib/report/compose/placeholders'
import { hostTable, productTable, type Table } from '@/lib/report/compose/tables'
import { unitTable } from '@/lib/report/compose/unit-table'
import type { ReportModel } from '@/lib/report/document/model'
import type { Notice, ReportChoices, TriageCase } from '@/lib/triage/rules/case'
import type { Letterhead } from '@/lib/triage/rules/letterhead'
import type { Verdict } from '@/lib/triage/rules/verdict'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { fileStem, vulnerabilityName } from '@/lib/triage/rules/wording/name'
import { INCIDENT } from '@/lib/triage/rules/wording/summary'
import { blankCase, type Item, overall, type Part, partOf, summaryTable } from './parts'
import { completeness, flawSection, opening } from './sections'

export interface CombinedOptions {
  notice: Notice
  items: Item[]
  letterhead: Letterhead
  language: Language
  /** The cut-off time, in ISO form. */
  asOf: string
}

export interface CombinedReport {
  model: ReportModel
  fileName: string
  draft: boolean
  verdict: Verdict
}

/** One report for all the flaws of a notice, in the words of their own reports. */
export function composeCombined({
  notice,
  items,
  letterhead,
  language,
  asOf,
}: CombinedOptions): CombinedReport {
  const parts = items.map(partOf)
  const verdict = overall(parts.map((part) => part.verdict))
  const tables = [summaryTable(parts, language)]
  const attach = (table: Table | null, { name }: Part): Phrase | null => {
    if (!table) return null
    tables.push({
      ...table,
      title: { en: `${table.title}: ${name.en}`, zh: name.zh + table.title }[language],
    })
    return labelOf(tables.length)
  }
  const contextFor = (triage: TriageCase, see: Context['see']): Context =>
    contextOf(triage, { letterhead, asOf, see })
  const written = parts.map((part) => {
    const { triage, stopped } = part
    const units = attach(triage && unitTable(triage, language, letterhead.timeZone), part)
    const hosts = attach(triage && hostTable(triage, language), part)
    const context =
      triage && !stopped
        ? contextFor(triage, { units, hosts, products: attach(productTable(triage, language), part) })
        : null
    return { context, section: flawSection(part, context, hosts) }
  })

  const subject = subjectOf(parts)
  const choices = sharedChoices(parts)
  const whole = contextFor(
    { ...blankCase('LOCAL-0000-0000', subject[language]), notice, report: choices },
    { hosts: null, products: null },
  )
  const name = organisationName(letterhead, language)
  const draft = written.some(({ context }) => {
    const report = context?.triage.report
    if (!report) return true
    const triage = {
      ...context.triage,
      notice,
      report: { ...report, serial: choices.serial, recipient: choices.recipient },
    }
    return findPlaceholders({ ...context, triage }, letterhead, name).length > 0
  })
  const sections = present([completeness(parts, verdict), ...written.map(({ section }) => section)])
  const alone = tables.length === 1
  const model: ReportModel = {
    ...composeFrame(whole, { letterhead, language, draft }),
    body: [
      paragraph(
        language,
        opening(parts, notice, verdict, whole, alone ? { en: 'the attachment', zh: '附件' } : labelOf(1)),
        verdict.incident ? ['strong', INCIDENT] : null,
      ),
      ...sections.flatMap((section, index) => sectionBlocks(section, index + 1, language)),
      paragraph(language, { en: 'This concludes the report.', zh: '特此报告。' }, null),
    ],
    attachmentNote: attachmentNote(tables, language),
    attachments: tables.map((table, index) => ({
      ...table,
      label: (alone ? { en: 'Attachment', zh: '附件' } : labelOf(index + 1))[language],
    })),
  }
  const firstId = items[0]?.flaw.ids[0] ?? items[0]?.triage?.id ?? 'notice'
  const stem = fileStem(`${firstId}_combined`, dayOf(asOf, letterhead.timeZone))
  return { model, fileName: `vul_triage_${stem}.docx`, draft, verdict }
}

function labelOf(number: number): Phrase {
  return { en: `Attachment ${number}`, zh: `附件${number}` }
}

function subjectOf(parts: Part[]): Phrase {
  const [first] = parts
  if (!first || parts.length === 1) return first?.name ?? verbatim('')
  const { zh, en } = first.triage ? vulnerabilityName(first.triage) : first.name
  return { en: `${en} and ${parts.length - 1} more`, zh: `${zh}等${parts.length}个漏洞` }
}

/** The document's number and recipient, where the triages that give one agree. */
function sharedChoices(parts: Part[]): ReportChoices {
  const agreed = <Key extends 'serial' | 'recipient'>(key: Key): ReportChoices[Key] | null => {
    const given = new Set(present(parts.map(({ triage }) => triage?.report?.[key])))
    return given.size === 1 ? ([...given][0] ?? null) : null
  }
  return {
    scope: null,
    summary: null,
    nextSteps: null,
    recipient: agreed('recipient'),
    serial: agreed('serial'),
  }
}
