import type { Transaction } from '@/lib/platform/db/client'
import type { Run, Triage, TriageUnit } from '@/lib/platform/db/generated/client'
import type { QuestionRow } from './questions'

export interface CaseQuestion extends QuestionRow {
  unitId: string | null
}

export interface CaseUnit extends Pick<TriageUnit, 'hostsJson' | 'hostsVersion' | 'removalJson' | 'dueAt'> {
  id: string
  name: string
}

export interface CaseRow
  extends Triage,
    Pick<Run, 'status' | 'createdAt' | 'finishedAt' | 'workflowId' | 'revision'> {
  test: boolean
  questions: CaseQuestion[]
  units: CaseUnit[]
  steps: { nodeId: string; status: string }[]
}

type AsJson<Row> = { [Key in keyof Row]: Date extends Row[Key] ? string | null : Row[Key] }

interface RawRow extends Omit<CaseRow, 'questions' | 'units'> {
  questions: AsJson<CaseQuestion>[]
  units: AsJson<CaseUnit>[]
}

/** One statement, and so one snapshot: an answer is never seen without the rows that it changed. */
export async function readCaseRows(tx: Transaction, runIds: string[]): Promise<CaseRow[]> {
  const rows = await tx.$queryRaw<RawRow[]>`
    SELECT t.*, r.status::text, r."createdAt", r."finishedAt", r."workflowId", r.revision, r.purpose <> 'real' AS test,
      (SELECT coalesce(json_agg(q), '[]') FROM (
        SELECT "nodeId", "unitId", sequence, "formJson", "valuesJson", "answeredByName", "settledAt", "supersededAt"
        FROM "Question" WHERE "runId" = r.id ORDER BY id) q) AS questions,
      (SELECT coalesce(json_agg(u), '[]') FROM (
        SELECT id, name, "dueAt", "hostsJson", "hostsVersion", "removalJson"
        FROM "TriageUnit" JOIN "Unit" ON id = "unitId" WHERE "runId" = r.id ORDER BY "sentAt", id) u) AS units,
      (SELECT coalesce(json_agg(s), '[]') FROM (
        SELECT "nodeId", status FROM "Step" WHERE "runId" = r.id ORDER BY position) s) AS steps
    FROM "Triage" t JOIN "Run" r ON r.id = t."runId" WHERE t."runId" = ANY(${runIds}::text[])`
  return rows.map((row) => ({
    ...row,
    questions: row.questions.map((question) => ({
      ...question,
      settledAt: dateOf(question.settledAt),
      supersededAt: dateOf(question.supersededAt),
    })),
    units: row.units.map((unit) => ({ ...unit, dueAt: dateOf(unit.dueAt) })),
  }))
}

function dateOf(time: string | null | undefined): Date | null {
  return time ? new Date(time) : null
}
