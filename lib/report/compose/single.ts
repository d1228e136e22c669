import { present } from '@/lib/base/text'
import type { TriageCase } from '@/lib/triage/rules/case'
import { citedName } from '@/lib/triage/rules/wording/name'
import { assembleReport, type ComposedReport, type ReportOptions, referToTable } from './assemble'
import { writeBasics } from './basics'
import { writeRemediationOverParts, writeResultsOverParts } from './by-unit'
import { buildContext, type Context, type Section } from './context'
import { writeNextSteps } from './next-steps'
import { writeCompleteness, writeOpening } from './opening'
import { hostTable, productTable } from './tables'
import { unitTable } from './unit-table'
import { writeWorkDone } from './work'

/** Writes the report for a triage as it stands, however little has been answered. */
export function composeSingle({
  triage,
  ...options
}: ReportOptions & { triage: TriageCase }): Omit<ComposedReport, 'verdict'> {
  const { letterhead, language } = options
  const [hosts, products] = [hostTable(triage, language), productTable(triage, language)]
  const units = unitTable(triage, language, letterhead.timeZone)
  const tables = present([units, hosts, products])
  const context = buildContext(triage, options, {
    hosts: hosts && referToTable(hosts, tables),
    products: products && referToTable(products, tables),
    units: units && referToTable(units, tables),
  })
  return assembleReport(options, {
    fileId: triage.id,
    subject: citedName(triage),
    notice: triage.notice,
    recipient: triage.report?.recipient ?? null,
    serial: triage.report?.serial ?? null,
    flaws: [context],
    incident: context.verdict.incident,
    opening: writeOpening(context, language),
    sections: present([writeCompleteness(context), ...writeFlawSections(context)]),
    tables,
  })
}

/** What is said of one flaw, in its own report or in a notice's. */
export function writeFlawSections(context: Context): Section[] {
  return [writeBasics, writeWorkDone, writeResultsOverParts, writeRemediationOverParts, writeNextSteps].map(
    (write) => write(context),
  )
}
