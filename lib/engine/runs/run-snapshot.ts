import { lookupKey } from '@/lib/base/fields'
import { db } from '@/lib/platform/db/client'
import type { Question, Run, StepStatus } from '@/lib/platform/db/generated/client'
import { runNotFound } from '@/lib/platform/db/lock-run'
import type { ReportRow } from '@/lib/report/files/reports'

/** A row that came through JSON, where a time is text. */
type AsJson<Row> = { [Key in keyof Row]: Exclude<Row[Key], Date> | (Date extends Row[Key] ? string : never) }

export type QuestionRow = AsJson<Question>

export interface RunSnapshot
  extends Pick<Run, 'workflowId' | 'revision' | 'purpose' | 'parentId' | 'version' | 'status'>,
    Pick<Run, 'startedByName' | 'createdAt' | 'finishedAt' | 'wakeAt'>,
    Pick<Run, 'inputJson' | 'outputJson' | 'errorJson'> {
  steps: [nodeId: string, pass: number, status: StepStatus][]
  questions: QuestionRow[]
  gates: string[]
  reports: ReportRow[]
  /** What the watch has to say of it, as JSON. */
  news: string[]
  hasChildren: boolean
  hasTriage: boolean
}

/** One statement, so that the parts agree with each other without a transaction. */
export async function snapshotOf(id: string): Promise<RunSnapshot> {
  const [run] = await db().$queryRaw<RunSnapshot[]>`
    SELECT "workflowId", revision, purpose::text, "parentId", version, status::text, "startedByName",
      "createdAt", "finishedAt", "wakeAt", "inputJson", "outputJson", "errorJson",
      (SELECT coalesce(json_agg(json_build_array("nodeId", pass, status) ORDER BY position), '[]')
        FROM "Step" WHERE "runId" = run.id) AS steps,
      (SELECT coalesce(json_agg(question ORDER BY id), '[]') FROM "Question" question WHERE "runId" = run.id) AS questions,
      ARRAY(SELECT "resultJson" FROM "RunGate" WHERE "runId" = run.id ORDER BY position) AS gates,
      (SELECT coalesce(json_agg(report ORDER BY id), '[]') FROM (
        SELECT id, "runId", "fileName", language, "findingsJson", "createdAt" FROM "Report" WHERE "runId" = run.id
      ) report) AS reports,
      ARRAY(SELECT "newsJson" FROM "WatchFlag" WHERE "settledAt" IS NULL AND "runId" = run.id) AS news,
      EXISTS (SELECT FROM "Run" WHERE "parentId" = run.id) AS "hasChildren",
      EXISTS (SELECT FROM "Triage" WHERE "runId" = run.id) AS "hasTriage"
    FROM "Run" run WHERE id = ${lookupKey(id)}`
  if (!run) throw runNotFound(id)
  const reports = run.reports.map((row) => ({ ...row, createdAt: new Date(row.createdAt).toISOString() }))
  return { ...run, reports }
}

export async function questionsBelow(runId: string): Promise<QuestionRow[]> {
  const rows = await db().$queryRaw<{ question: QuestionRow }[]>`
    WITH RECURSIVE below AS (
      SELECT id FROM "Run" WHERE "parentId" = ${runId}
      UNION ALL SELECT child.id FROM "Run" child JOIN below ON child."parentId" = below.id
    ) SELECT to_json(question) AS question FROM "Question" question JOIN below ON question."runId" = below.id
    ORDER BY question.id`
  return rows.map(({ question }) => question)
}
