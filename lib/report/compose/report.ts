import { present, typed } from '@/lib/base/text'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import { describeDay } from '@/lib/triage/rules/wording/dates'
import { answerTable } from './answer-table'
import { assembleReport, type ComposedReport, type ReportOptions, referToTable } from './assemble'
import { writeBasics } from './basics'
import { listOpenItems, openTable, writeCompleteness } from './completeness'
import type { Context, TableKind } from './context'
import { changeTable, describeChangesSince } from './edition'
import { flawTable, productTable } from './flaw-table'
import { nameGroup } from './flaws'
import { hostTable } from './host-table'
import { lacksSteps, writeNextSteps } from './next-steps'
import { isNil, writeNil } from './nil'
import { writeOpening } from './opening'
import { writeResults } from './over-parts'
import { writeRemediation } from './repairs'
import { attemptTable, fileTable, searchTable } from './searches'
import type { WordedSnapshot } from './snapshot'
import { surveyItems } from './survey'
import type { Table } from './tables'
import { unitTable } from './unit-table'
import { NO_WORDING, type OptionalSection } from './wording'
import { writeWorkDone } from './work'

/** Writes the report on one flaw or many as things stand, however little has been answered. */
export function composeReport(input: ReportOptions & WordedSnapshot): ComposedReport {
  const { items, notice, letterhead, language, asOf, edition } = input
  const { timeZone, selfReference } = letterhead
  const wording = input.wording ?? NO_WORDING
  const base: Context = {
    ...surveyItems(items),
    notice,
    dropped: input.dropped ?? [],
    wording,
    self: { en: 'we', zh: typed(selfReference) ?? BLANK_LETTERHEAD.selfReference },
    timeZone,
    asOf,
    day: (iso) => describeDay(iso, timeZone, asOf),
    see: {},
  }
  const open = listOpenItems(base)
  const nil = open.length === 0 && isNil(base)
  const has = (section: OptionalSection): boolean => !wording.omit.includes(section)
  const made: Partial<Record<TableKind, Table | null>> = {
    ...(!nil && {
      flaws: flawTable(base, language),
      units: unitTable(base, language),
      hosts: hostTable(base, language),
      answers: answerTable(base, language),
      open: openTable(base, open, language),
      products: has('basics') ? productTable(base, language) : null,
    }),
    searches: searchTable(base, language),
    attempts: attemptTable(base, language),
    files: fileTable(base, language),
    changes: changeTable(edition?.previous ?? null, language),
  }
  const tables = present(Object.values(made))
  const references = Object.entries(made).map(([kind, table]) => [kind, table && referToTable(table, tables)])
  const context: Context = { ...base, see: Object.fromEntries(references) }
  const sections = nil
    ? []
    : [
        writeCompleteness(context, open),
        has('basics') && writeBasics(context),
        has('work') && writeWorkDone(context),
        writeResults(context),
        writeRemediation(context),
      ]
  const firstId = items[0]?.flaw.ids[0] ?? items[0]?.triage?.id ?? 'notice'
  return assembleReport(input, {
    fileId: items.length > 1 ? `${firstId}_combined` : (items[0]?.triage?.id ?? firstId),
    // A nil report has its id in the text, and no room for a third line of title.
    subject: (items.length === 1 && !nil && base.flaws[0]?.name) || nameGroup(base.flaws),
    verdict: base.verdict,
    opening: nil ? writeNil(context) : writeOpening(context, language),
    changes: edition?.previous ? describeChangesSince(edition.previous, context.see.changes) : null,
    sections: present([...sections, has('nextSteps') && writeNextSteps(context, open)]),
    lacksSteps: has('nextSteps') && lacksSteps(context, open),
    tables,
  })
}
