import { lookupKey } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import { readGate } from '@/lib/engine/gates/run-gates'
import { storedQuestion } from '@/lib/engine/questions/store'
import { withGroupNames } from '@/lib/platform/accounts/assignees'
import { db } from '@/lib/platform/db/client'
import type { Question, QuestionState, Run, RunStatus, StepStatus } from '@/lib/platform/db/generated/client'
import { runNotFound } from '@/lib/platform/db/lock-run'
import type { Form } from '@/lib/workflow/form'
import type { GateResult } from '@/lib/workflow/gate-result'
import type { StepError } from '@/lib/workflow/scheduler/step'
import { storedRun } from '../columns'
import type { StepId } from '../drive/stored-steps'

export interface RunQuestion {
  id: string
  /** The run that asks it: this one, or one below it. */
  runId: string
  nodeId: string
  state: QuestionState
  form: Form
  assignee: string | null
  groupName?: string
  values: JsonObject | null
  by: string | null
  at: string | null
  /** The subordinate unit that it was put to. `null` for the organisation's own. */
  unitId?: string | null
  askedAt?: string
  dueAt?: string | null
  /** A later answer has replaced it, or it no longer applies. */
  superseded?: boolean
}

export interface RunStep extends StepId {
  status: StepStatus
}

/** A run as the engine knows it. The parts above add what they keep of it. */
export interface RunState {
  id: string
  workflowId: string
  revision: number
  /** Started from the editor to try a draft. */
  test: boolean
  /** For a run that a `subworkflow` or `foreach` step started. */
  parentId: string | null
  version: number
  status: RunStatus
  startedBy: string
  createdAt: string
  finishedAt: string | null
  /** When a run that waits goes on by itself. */
  wakeAt: string | null
  input: JsonObject
  output: JsonObject | null
  error: StepError | null
  steps: RunStep[]
  questions: RunQuestion[]
  gates: GateResult[]
}

/** A row that came through JSON, where a time is text. */
type AsJson<Row> = { [Key in keyof Row]: Exclude<Row[Key], Date> | (Date extends Row[Key] ? string : never) }
type QuestionRow = AsJson<Question>

interface RunRow
  extends Pick<Run, 'workflowId' | 'revision' | 'purpose' | 'parentId' | 'version' | 'status'>,
    Pick<Run, 'startedByName' | 'createdAt' | 'finishedAt' | 'wakeAt'>,
    Pick<Run, 'inputJson' | 'outputJson' | 'errorJson'> {
  steps: [nodeId: string, pass: number, status: StepStatus][]
  questions: QuestionRow[]
  gates: string[]
  hasChildren: boolean
}

/**
 * One statement, so that the parts agree with each other without a transaction. A caller's own `columns`, each
 * an SQL expression over `run`, are read in it too, and come back in `row`.
 */
export async function readRun<Extra = unknown>(
  id: string,
  columns: Record<keyof Extra, string> | Record<string, never> = {},
): Promise<{ run: RunState; row: RunRow & Extra }> {
  const extra = Object.entries(columns).map(([name, sql]) => `, ${sql} AS "${name}"`)
  const [row] = await db().$queryRawUnsafe<(RunRow & Extra)[]>(
    `SELECT "workflowId", revision, purpose::text, "parentId", version, status::text, "startedByName",
      "createdAt", "finishedAt", "wakeAt", "inputJson", "outputJson", "errorJson",
      (SELECT coalesce(json_agg(json_build_array("nodeId", pass, status) ORDER BY position), '[]')
        FROM "Step" WHERE "runId" = run.id) AS steps,
      (SELECT coalesce(json_agg(question ORDER BY id), '[]') FROM "Question" question WHERE "runId" = run.id) AS questions,
      ARRAY(SELECT "resultJson" FROM "RunGate" WHERE "runId" = run.id ORDER BY position) AS gates,
      EXISTS (SELECT FROM "Run" WHERE "parentId" = run.id) AS "hasChildren" ${extra.join('')}
    FROM "Run" run WHERE id = $1`,
    lookupKey(id),
  )
  if (!row) throw runNotFound(id)
  return { run: await describeRun(id, row), row }
}

async function describeRun(id: string, run: RunRow): Promise<RunState> {
  const below = run.hasChildren ? await questionsBelow(id) : []
  return {
    id,
    workflowId: run.workflowId,
    revision: run.revision,
    test: run.purpose !== 'real',
    parentId: run.parentId,
    version: run.version + (run.parentId ? 0 : below.length),
    status: run.status,
    startedBy: run.startedByName,
    createdAt: run.createdAt.toISOString(),
    finishedAt: run.finishedAt?.toISOString() ?? null,
    wakeAt: (run.status === 'waiting' && run.wakeAt?.toISOString()) || null,
    input: storedRun.input.read(run.inputJson),
    output: storedRun.output.read(run.outputJson),
    error: storedRun.error.read(run.errorJson),
    steps: run.steps.map(([nodeId, pass, status]) => ({ nodeId, pass, status })),
    questions: await withGroupNames([...run.questions, ...below].map(toRunQuestion)),
    gates: run.gates.map((resultJson) => readGate(resultJson).result),
  }
}

async function questionsBelow(runId: string): Promise<QuestionRow[]> {
  const rows = await db().$queryRaw<{ question: QuestionRow }[]>`
    WITH RECURSIVE below AS (
      SELECT id FROM "Run" WHERE "parentId" = ${runId}
      UNION ALL SELECT child.id FROM "Run" child JOIN below ON child."parentId" = below.id
    ) SELECT to_json(question) AS question FROM "Question" question JOIN below ON question."runId" = below.id
    ORDER BY question.id`
  return rows.map(({ question }) => question)
}

function toRunQuestion({ id, runId, nodeId, state, assignee, ...question }: QuestionRow): RunQuestion {
  const inUtc = (time: string): string => new Date(time).toISOString()
  return {
    id,
    runId,
    nodeId,
    state,
    assignee,
    form: storedQuestion.form.read(question.formJson),
    values: storedQuestion.values.read(question.valuesJson),
    by: question.answeredByName,
    at: question.settledAt && inUtc(question.settledAt),
    unitId: question.unitId,
    askedAt: inUtc(question.createdAt),
    dueAt: question.dueAt && inUtc(question.dueAt),
    superseded: question.supersededAt !== null,
  }
}
