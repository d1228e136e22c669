import { type Phrase, verbatim } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import {
  assembleReport,
  type ComposedReport,
  type ReportOptions,
  referToTable,
} from '@/lib/report/compose/assemble'
import { buildContext } from '@/lib/report/compose/context'
import type { Item } from '@/lib/report/compose/snapshot'
import { hostTable, productTable, type Table } from '@/lib/report/compose/tables'
import { unitTable } from '@/lib/report/compose/unit-table'
import type { Notice, ReportChoices } from '@/lib/triage/rules/case'
import { citeName, vulnerabilityName } from '@/lib/triage/rules/wording/name'
import { assessFlaws, type Flaw, summarizeFlaw, summaryTable } from './flaws'
import { writeCombinedCompleteness, writeCombinedOpening, writeFlawSection } from './sections'

/** One report for all the flaws of a notice, in the words of their own reports. */
export function composeCombined({
  notice,
  items,
  ...options
}: ReportOptions & { notice: Notice; items: Item[] }): ComposedReport {
  const flaws = items.map(summarizeFlaw)
  const verdict = assessFlaws(flaws)
  const summary = summaryTable(flaws, options.language)
  const tabulated = flaws.map((flaw) => ({ flaw, ...tabulateFlaw(flaw, options) }))
  const tables = present([summary, ...tabulated.flatMap((each) => [each.units, each.hosts, each.products])])
  const refer = (table: Table | null): Phrase | null => table && referToTable(table, tables)
  const written = tabulated.map(({ flaw, units, hosts, products }) => {
    const see = { units: refer(units), hosts: refer(hosts), products: refer(products) }
    const context = flaw.triage && !flaw.stopped ? buildContext(flaw.triage, options, see) : null
    return { context, section: writeFlawSection(flaw, context, see.hosts) }
  })
  const report = assembleReport(options, {
    fileId: `${items[0]?.flaw.ids[0] ?? items[0]?.triage?.id ?? 'notice'}_combined`,
    subject: nameFlaws(flaws),
    notice,
    recipient: findAgreed(flaws, 'recipient'),
    serial: findAgreed(flaws, 'serial'),
    flaws: written.map(({ context }) => context),
    incident: verdict.incident,
    opening: writeCombinedOpening(flaws, notice, options, referToTable(summary, tables)),
    sections: present([writeCombinedCompleteness(flaws), ...written.map(({ section }) => section)]),
    tables,
  })
  return { ...report, verdict }
}

function tabulateFlaw(
  { triage, stopped, name }: Flaw,
  { language, letterhead }: ReportOptions,
): Record<'units' | 'hosts' | 'products', Table | null> {
  const named = (table: Table | null): Table | null =>
    table && { ...table, title: { en: `${table.title}: ${name.en}`, zh: name.zh + table.title }[language] }
  return {
    units: named(triage && unitTable(triage, language, letterhead.timeZone)),
    hosts: named(triage && hostTable(triage, language)),
    products: named(triage && !stopped ? productTable(triage, language) : null),
  }
}

function nameFlaws([first, ...rest]: Flaw[]): Phrase {
  if (!first || rest.length === 0) return citeName(first?.name ?? verbatim(''), null)
  const { zh, en } = first.triage ? vulnerabilityName(first.triage) : first.name
  return { en: `${en} and ${rest.length} more`, zh: `${zh}等${rest.length + 1}个漏洞` }
}

/** The document's number or recipient, if the triages that give one agree. */
function findAgreed<Key extends 'serial' | 'recipient'>(flaws: Flaw[], key: Key): ReportChoices[Key] | null {
  const given = new Set(present(flaws.map(({ triage }) => triage?.report?.[key])))
  return given.size === 1 ? ([...given][0] ?? null) : null
}
