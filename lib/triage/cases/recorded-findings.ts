import { z } from 'zod'
import { isObject } from '@/lib/base/json'
import { runnableAt } from '@/lib/engine/library/runnable'
import { storedStep } from '@/lib/engine/runs/columns'
import { db } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import type { TriageCase } from '@/lib/triage/rules/case'
import { allHosts, listParts } from '@/lib/triage/rules/units'
import { assess, LEVELS, VERDICT_STATUSES, type Verdict } from '@/lib/triage/rules/verdict/assess'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'

// A verdict is worked out on every read, so a new release's rules can change it with nobody watching.
// What it was is known only from what was written down at the time.

const findingsSchema = z.object({
  status: z.enum(VERDICT_STATUSES),
  level: z.enum(LEVELS),
  bestCase: z.enum(LEVELS),
  incident: z.boolean(),
  provisional: z.boolean(),
  conflicts: z.int(),
  /** Rows that count as affected, against the status that was entered for them. */
  reweighed: z.int(),
  /** Each part's status and level, and how many hosts have each status. */
  detail: z.string(),
})
export type Findings = z.infer<typeof findingsSchema>

/** As much as was written down. Of a report from release 0.1.0, that is the level alone. */
export const recordedFindingsSchema = findingsSchema.partial()
export const storedReportFindings = jsonColumn('Report.findingsJson', recordedFindingsSchema)

const findingsRecordSchema = z.object({ at: z.string(), findings: recordedFindingsSchema })
export type FindingsRecord = z.infer<typeof findingsRecordSchema>
export const storedRecord = jsonColumn('Triage.recordJson', findingsRecordSchema)

export function summarizeFindings(triage: TriageCase & { reweighed?: number }): Findings {
  const { verdict, conflicts } = assess(triage)
  const { status, level, bestCase, incident } = verdict
  const parts = (triage.units?.length ? listParts(triage) : []).map((part) => assess(part.triage).verdict)
  const { affected, mitigated, fixed, not_affected: cleared, unknown } = countHosts(allHosts(triage))
  const detail = [
    ...parts.map((part) => `${part.status}:${part.level}`),
    ...[affected, mitigated, fixed, cleared, unknown],
  ]
  const provisional = level !== bestCase
  return {
    status,
    level,
    bestCase,
    incident,
    provisional,
    conflicts: conflicts.length,
    reweighed: triage.reweighed ?? 0,
    detail: detail.join(' '),
  }
}

/** A record that does not count conflicts and such rows is from a release that saw none. */
export function findingsDiffer(recorded: Partial<Findings>, today: Findings): boolean {
  return Object.entries({ conflicts: 0, reweighed: 0, ...recorded }).some(
    ([key, value]) => key in today && today[key as keyof Findings] !== value,
  )
}

/** What the run's last verdict step gave. */
export async function findStepRecord(runId: string): Promise<FindingsRecord | null> {
  const run = await db().run.findUnique({
    where: { id: runId },
    select: { workflowId: true, revision: true },
  })
  if (!run) return null
  const { definition } = await runnableAt(run.workflowId, run.revision)
  const nodeIds = definition.nodes.filter((node) => node.tool_name === 'triage.verdict').map(({ id }) => id)
  const step = await db().step.findFirst({
    where: { runId, nodeId: { in: nodeIds }, status: 'succeeded' },
    orderBy: { resultOrder: 'desc' },
    select: { outputJson: true, startedAt: true },
  })
  const [verdict] = Object.values(storedStep.output.read(step?.outputJson) ?? {})
  if (!step || !isObject(verdict)) return null
  const { status, level, bestCase, incident } = verdict as unknown as Verdict
  const findings = { status, level, bestCase, incident, provisional: level !== bestCase }
  return { at: step.startedAt.toISOString(), findings }
}

/**
 * What was last written down about a triage: by its verdict step, a report or its digest. Those that came
 * after its last change all describe it as it is, and are read together.
 */
export async function findLastRecord(
  runId: string,
  changedAt: string | null,
): Promise<FindingsRecord | null> {
  const [step, report, triage] = await Promise.all([
    findStepRecord(runId),
    db().report.findFirst({
      where: { runId },
      orderBy: { id: 'desc' },
      select: { findingsJson: true, createdAt: true },
    }),
    db().triage.findUnique({ where: { runId }, select: { recordJson: true } }),
  ])
  const written = report && {
    at: report.createdAt.toISOString(),
    findings: storedReportFindings.read(report.findingsJson) ?? {},
  }
  const records = [step, written, storedRecord.read(triage?.recordJson)]
    .filter((record) => record !== null)
    .sort((a, b) => a.at.localeCompare(b.at))
  const last = records.at(-1)
  if (!last) return null
  const alike = records.filter((record) => record === last || record.at >= (changedAt ?? ''))
  return { at: last.at, findings: Object.assign({}, ...alike.map(({ findings }) => findings)) }
}

/** Whether a triage that nobody has changed under today's rules was last found to be something else. */
export async function isOverturned(
  runId: string,
  triage: TriageCase & { changedAt?: string | null },
): Promise<boolean> {
  const record = await findLastRecord(runId, triage.changedAt ?? null)
  return findingsDiffer(record?.findings ?? {}, summarizeFindings(triage))
}
