import { setTimeout as sleep } from 'node:timers/promises'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import { findCase } from '@/lib/cases/load-case'
import { db } from '@/lib/db/client'
import type { Question, QuestionState, RunStatus, StepStatus } from '@/lib/db/generated/client'
import { fromJson } from '@/lib/db/json'
import { runNotFound } from '@/lib/db/lock-run'
import { definitionAt } from '@/lib/library/workflows'
import { type ReportLink, reportLink } from '@/lib/reports/reports'
import { Scheduler } from '@/lib/scheduler/scheduler'
import type { StepError } from '@/lib/scheduler/step'
import { assess, type Verdict } from '@/lib/triage/verdict'
import type { Form } from '@/lib/workflow/form'
import { buildGraph } from '@/lib/workflow/graph'
import { replay, type StepId, stepKey } from './drive/replay'
import { type RunWarning, runWarnings } from './run-warnings'

export interface RunQuestion {
  id: string
  nodeId: string
  state: QuestionState
  form: Form
  assignee: string | null
  values: JsonObject | null
  by: string | null
  at: string | null
}

export interface RunStep extends StepId {
  status: StepStatus
}

/** A run as the API and the command line show it. */
export interface Run {
  id: string
  workflowId: string
  revision: number
  /** Started from the editor to try a draft. */
  test: boolean
  version: number
  status: RunStatus
  startedBy: string
  createdAt: string
  finishedAt: string | null
  input: JsonObject
  output: JsonObject | null
  error: StepError | null
  steps: RunStep[]
  questions: RunQuestion[]
  gates: never[]
  reports: ReportLink[]
  vulnerabilityId?: string
  verdict?: Verdict
  warnings?: RunWarning[]
}

export async function getRun(id: string): Promise<Run> {
  const run = await db().$transaction(
    (tx) =>
      tx.run.findUnique({
        where: { id: lookupKey(id) },
        include: {
          steps: { select: { nodeId: true, pass: true, status: true }, orderBy: { position: 'asc' } },
          questions: { orderBy: { id: 'asc' } },
          reports: { select: { id: true, fileName: true }, orderBy: { id: 'asc' } },
        },
      }),
    { isolationLevel: 'RepeatableRead' },
  )
  if (!run) throw runNotFound(id)
  const triage = await findCase(id)
  const input = fromJson<JsonObject>(run.inputJson)
  const warnings = runWarnings(run.workflowId, input, triage)
  return {
    id,
    workflowId: run.workflowId,
    revision: run.revision,
    test: run.purpose !== 'real',
    version: run.version,
    status: run.status,
    startedBy: run.startedByName,
    createdAt: run.createdAt.toISOString(),
    finishedAt: run.finishedAt?.toISOString() ?? null,
    input,
    output: fromJson(run.outputJson),
    error: fromJson(run.errorJson),
    steps: run.steps,
    questions: run.questions.map(toRunQuestion),
    gates: [],
    reports: run.reports.map(reportLink),
    ...((triage || warnings.length > 0) && { warnings }),
    ...(triage && { vulnerabilityId: triage.id, verdict: assess(triage).verdict }),
  }
}

function toRunQuestion({ id, nodeId, state, assignee, ...question }: Question): RunQuestion {
  return {
    id,
    nodeId,
    state,
    assignee,
    form: fromJson(question.formJson),
    values: fromJson(question.valuesJson),
    by: question.answeredByName,
    at: question.settledAt?.toISOString() ?? null,
  }
}

export async function getProgress(id: string): Promise<{ status: RunStatus; version: number }> {
  const run = await db().run.findUnique({
    where: { id: lookupKey(id) },
    select: { status: true, version: true },
  })
  if (!run) throw runNotFound(id)
  return run
}

/** Returns true once the run is neither queued nor running, or false when the time is up. */
export async function waitForRun(id: string, seconds: number, signal?: AbortSignal): Promise<boolean> {
  const until = Date.now() + seconds * 1000
  for (let pause = 5; Date.now() < until && !signal?.aborted; pause = Math.min(pause * 1.3, 250)) {
    const { status } = await getProgress(id)
    if (status !== 'queued' && status !== 'running') return true
    await sleep(pause)
  }
  return false
}

export interface StepDetail extends RunStep {
  input: JsonObject | null
  output: JsonObject | null
  error: StepError | null
  milliseconds: number | null
}

/** A step stores only its outputs, so its input is found by replaying the run up to it. */
export async function getStep(runId: string, id: StepId): Promise<StepDetail> {
  const run = await db().run.findUnique({ where: { id: lookupKey(runId) }, include: { steps: true } })
  if (!run) throw runNotFound(runId)
  const step = run.steps.find((each) => stepKey(each) === stepKey(id))
  if (!step)
    throw new AppError('not-found', 'step-not-found', {
      en: 'The run has no such step.',
      zh: '本次运行没有此步骤。',
    })
  const scheduler = new Scheduler(buildGraph(await definitionAt(run.workflowId, run.revision)))
  let input: JsonObject | null = null
  for (const decision of replay(scheduler, fromJson(run.inputJson), run.steps)) {
    if (decision.kind !== 'run' || stepKey(decision) !== stepKey(id)) continue
    input = { ...decision.inputs }
    break
  }
  return {
    nodeId: step.nodeId,
    pass: step.pass,
    status: step.status,
    input,
    output: fromJson(step.outputJson),
    error: fromJson(step.errorJson),
    milliseconds: step.finishedAt && step.finishedAt.getTime() - step.startedAt.getTime(),
  }
}
