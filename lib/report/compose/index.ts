import type { Language, Phrase } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import type { ReportModel } from '@/lib/report/document/model'
import type { TriageCase } from '@/lib/triage/rules/case'
import type { Letterhead } from '@/lib/triage/rules/letterhead'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { fileStem } from '@/lib/triage/rules/wording/name'
import { composeBody } from './body'
import { contextOf } from './context'
import { composeFrame, organisationName } from './frame'
import { findPlaceholders, type Placeholder } from './placeholders'
import { hostTable, productTable, type Table } from './tables'
import { unitTable } from './unit-table'

export { PLACEHOLDERS, type Placeholder } from './placeholders'

export interface ComposeOptions {
  triage: TriageCase
  letterhead: Letterhead
  language: Language
  /** The cut-off time, in ISO form. It also dates the report. */
  asOf: string
}

export interface ComposedReport {
  model: ReportModel
  fileName: string
  /** A placeholder prints, or no analyst has confirmed the report. */
  draft: boolean
  placeholders: Placeholder[]
}

/** Writes the report for a triage as it stands, however little has been answered. */
export function composeReport({ triage, letterhead, language, asOf }: ComposeOptions): ComposedReport {
  const [hosts, products] = [hostTable(triage, language), productTable(triage, language)]
  const units = unitTable(triage, language, letterhead.timeZone)
  const tables = present([units, hosts, products])
  const numberOf = (table: Table): string => (tables.length > 1 ? String(tables.indexOf(table) + 1) : '')
  const reference = (table: Table | null): Phrase | null =>
    table && {
      en: tables.length > 1 ? `Attachment ${numberOf(table)}` : 'the attachment',
      zh: `附件${numberOf(table)}`,
    }
  const see = { hosts: reference(hosts), products: reference(products), units: reference(units) }
  const context = contextOf(triage, { letterhead, asOf, see })
  const placeholders = findPlaceholders(context, letterhead, organisationName(letterhead, language))
  const draft = placeholders.length > 0 || triage.report === null
  const model: ReportModel = {
    ...composeFrame(context, { letterhead, language, draft }),
    body: composeBody(context, language),
    attachmentNote: attachmentNote(tables, language),
    attachments: tables.map((table) => ({
      label: { en: `Attachment ${numberOf(table)}`.trim(), zh: `附件${numberOf(table)}` }[language],
      ...table,
    })),
  }
  return {
    model,
    fileName: `vul_triage_${fileStem(triage.id, dayOf(asOf, letterhead.timeZone))}.docx`,
    draft,
    placeholders,
  }
}

export function attachmentNote(tables: Table[], language: Language): ReportModel['attachmentNote'] {
  if (tables.length === 0) return null
  const entries = tables.map(({ title }, index) =>
    tables.length > 1 ? { en: `${index + 1}. ${title}`, zh: `${index + 1}.${title}` }[language] : title,
  )
  return { label: { en: 'Attached: ', zh: '附件：' }[language], entries }
}
