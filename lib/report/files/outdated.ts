import { readGate } from '@/lib/engine/gates/run-gates'
import { REPORT_GATES } from '@/lib/report/gates/registry'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import {
  findingsDiffer,
  findStepRecord,
  storedReportFindings,
  summarizeFindings,
} from '@/lib/triage/cases/recorded-findings'
import type { GateResult } from '@/lib/workflow/gate-result'

export interface WrittenFile {
  id: string
  runId: string
  createdAt: string
  findingsJson: string | null
}

/** Whether the findings have changed since the file was written: by a person, by the run's end, or by new rules. */
export async function isOutdated(report: WrittenFile, triage: StoredCase): Promise<boolean> {
  const changedAt = triage.changedAt ?? ''
  if (changedAt > report.createdAt) return true
  const written = storedReportFindings.read(report.findingsJson)
  // Of a file from release 0.1.0 only the level is known. Its verdict step may know the rest.
  const step = written?.status ? null : await findStepRecord(report.runId)
  const recorded = { ...(step && step.at >= changedAt && step.findings), ...written }
  return findingsDiffer(recorded, summarizeFindings(triage))
}

export interface RunGate extends GateResult {
  /** It checked a report of findings that have changed since. */
  outdated?: true
}

export function describeGate(
  resultJson: string,
  triage: StoredCase | null,
  reports: { outdated: boolean }[],
): RunGate {
  const { result, at } = readGate(resultJson)
  if (!triage || !REPORT_GATES.some(({ id }) => id === result.id)) return result
  const changes = [triage.changedAt, triage.abandoned && triage.closedAt]
  const isOld = at ? changes.some((time) => time && time > at) : reports.at(-1)?.outdated
  return isOld ? { ...result, outdated: true } : result
}
