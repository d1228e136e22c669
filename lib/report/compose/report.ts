import { composeCombined } from '@/lib/report/compose/combined'
import { assess } from '@/lib/triage/rules/verdict/assess'
import type { ComposedReport, ReportOptions } from './assemble'
import { composeSingle } from './single'
import type { WordedSnapshot } from './snapshot'

/** Writes the report on a notice's flaws as they stand, however little has been answered. */
export function composeReport({
  notice,
  items,
  wording,
  serial,
  ...options
}: ReportOptions & WordedSnapshot): ComposedReport {
  const steps = wording?.steps.map(({ action, owner, due }) => `${owner ?? '×××'} ${due ?? '××××'} ${action}`)
  const report = wording && { ...wording, nextSteps: steps?.join('；') || wording.nextSteps, serial }
  const worded = items.map((item) => ({ ...item, triage: item.triage && { ...item.triage, report } }))
  const triage = worded.length === 1 && worded[0]?.triage
  return triage
    ? { ...composeSingle({ triage: { ...triage, notice }, ...options }), verdict: assess(triage).verdict }
    : composeCombined({ notice, items: worded, ...options })
}
