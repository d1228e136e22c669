import { type RunState, readRun } from '@/lib/engine/runs/read/read-run'
import { describeGate, type RunGate } from '@/lib/report/files/outdated'
import { describeReport, type ReportRow, type RunReport } from '@/lib/report/files/reports'
import { findCase } from '@/lib/triage/cases/load-case'
import { assess, type Verdict } from '@/lib/triage/rules/verdict/assess'
import { type CurrentOutput, renewOutput } from '@/lib/triage/runs/current-output'
import { OUTPUT_OUTDATED, type RunWarning, runWarnings, warnOfFlag } from '@/lib/triage/runs/run-warnings'

/** A run as pages, the API and the command line show it: the engine's, with its triage and reports. */
export interface Run extends RunState {
  gates: RunGate[]
  reports: RunReport[]
  vulnerabilityId?: string
  verdict?: Verdict
  warnings?: RunWarning[]
}

interface Columns {
  reports: ReportRow[]
  /** What the watch has to say of it, as JSON. */
  news: string[]
  hasTriage: boolean
}

export async function getRun(id: string): Promise<Run> {
  const { run, row } = await readRun<Columns>(id, {
    reports: `(SELECT coalesce(json_agg(report ORDER BY id), '[]') FROM (
      SELECT id, "runId", "fileName", language, "findingsJson", "createdAt" FROM "Report" WHERE "runId" = run.id
    ) report)`,
    news: `ARRAY(SELECT "newsJson" FROM "WatchFlag" WHERE "settledAt" IS NULL AND "runId" = run.id)`,
    hasTriage: `EXISTS (SELECT FROM "Triage" WHERE "runId" = run.id)`,
  })
  const triage = row.hasTriage ? await findCase(id) : null
  const reports = await Promise.all(
    row.reports.map((report) =>
      describeReport({ ...report, createdAt: new Date(report.createdAt).toISOString() }, triage),
    ),
  )
  const ended = { ...run, hasChildren: row.hasChildren, triage, reports }
  const { output, isPartlyWithheld } = await renewOutput(ended, readChildOutput)
  const warnings = [
    ...runWarnings(run.workflowId, run.input, triage),
    ...row.news.map(warnOfFlag),
    ...(isPartlyWithheld ? [OUTPUT_OUTDATED] : []),
  ]
  return {
    ...run,
    output,
    gates: row.gates.map((resultJson) => describeGate(resultJson, triage, reports)),
    reports,
    ...((triage || warnings.length > 0) && { warnings }),
    ...(triage && { vulnerabilityId: triage.id, verdict: assess(triage).verdict }),
  }
}

async function readChildOutput(id: string): Promise<CurrentOutput> {
  const { output, warnings = [] } = await getRun(id)
  return { output, isPartlyWithheld: warnings.includes(OUTPUT_OUTDATED) }
}
