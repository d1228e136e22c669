import { setTimeout as sleep } from 'node:timers/promises'
import { lookupKey } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import { withGroupNames } from '@/lib/platform/accounts/assignees'
import { db } from '@/lib/platform/db/client'
import type { QuestionState, RunStatus, StepStatus } from '@/lib/platform/db/generated/client'
import { fromJson } from '@/lib/platform/db/json'
import { runNotFound } from '@/lib/platform/db/lock-run'
import { describeGate, type RunGate } from '@/lib/report/files/outdated'
import { describeReport, type RunReport } from '@/lib/report/files/reports'
import { findCase } from '@/lib/triage/cases/load-case'
import { assess, type Verdict } from '@/lib/triage/rules/verdict'
import type { Form } from '@/lib/workflow/form'
import type { StepError } from '@/lib/workflow/scheduler/step'
import { type CurrentOutput, renewOutput } from './current-output'
import type { StepId } from './drive/replay'
import { localWorker } from './hand-off'
import { type QuestionRow, questionsBelow, snapshotOf } from './run-snapshot'
import { OUTPUT_OUTDATED, type RunWarning, runWarnings, warnOfFlag } from './run-warnings'

const LONGEST_PAUSE_MS = 250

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
  /** `null` for the organisation's own. */
  unitId?: string | null
  askedAt?: string
  dueAt?: string | null
  /** A later answer has replaced it, or it no longer applies. */
  superseded?: boolean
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
  gates: RunGate[]
  reports: RunReport[]
  vulnerabilityId?: string
  verdict?: Verdict
  warnings?: RunWarning[]
}

export async function getRun(id: string): Promise<Run> {
  const run = await snapshotOf(id)
  const below = run.hasChildren ? await questionsBelow(id) : []
  const triage = run.hasTriage ? await findCase(id) : null
  const input = fromJson<JsonObject>(run.inputJson)
  const reports = await Promise.all(run.reports.map((report) => describeReport(report, triage)))
  const ended = { ...run, id, output: fromJson<JsonObject>(run.outputJson), triage, reports }
  const { output, isPartlyWithheld } = await renewOutput(ended, readChildOutput)
  const warnings = [
    ...runWarnings(run.workflowId, input, triage),
    ...run.news.map(warnOfFlag),
    ...(isPartlyWithheld ? [OUTPUT_OUTDATED] : []),
  ]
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
    input,
    output,
    error: fromJson(run.errorJson),
    steps: run.steps.map(([nodeId, pass, status]) => ({ nodeId, pass, status })),
    questions: await withGroupNames([...run.questions, ...below].map(toRunQuestion)),
    gates: run.gates.map((resultJson) => describeGate(resultJson, triage, reports)),
    reports,
    ...((triage || warnings.length > 0) && { warnings }),
    ...(triage && { vulnerabilityId: triage.id, verdict: assess(triage).verdict }),
  }
}

async function readChildOutput(id: string): Promise<CurrentOutput> {
  const { output, warnings = [] } = await getRun(id)
  return { output, isPartlyWithheld: warnings.includes(OUTPUT_OUTDATED) }
}

function toRunQuestion({ id, runId, nodeId, state, assignee, ...question }: QuestionRow): RunQuestion {
  const inUtc = (time: string): string => new Date(time).toISOString()
  return {
    id,
    runId,
    nodeId,
    state,
    assignee,
    form: fromJson(question.formJson),
    values: fromJson(question.valuesJson),
    by: question.answeredByName,
    at: question.settledAt && inUtc(question.settledAt),
    unitId: question.unitId,
    askedAt: inUtc(question.createdAt),
    dueAt: question.dueAt && inUtc(question.dueAt),
    superseded: question.supersededAt !== null,
  }
}

/** A child cannot raise the version of the runs above it, since locks are taken from the top down. */
function countAskedBelow(id: string): Promise<number> {
  return db().question.count({ where: { run: { rootId: lookupKey(id) } } })
}

interface Progress {
  status: RunStatus
  version: number
}

export async function getProgress(id: string): Promise<Progress> {
  const { status, version } = await ownProgress(id)
  return { status, version: version + (await countAskedBelow(id)) }
}

async function ownProgress(id: string): Promise<Progress> {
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
  for (
    let pause = 5;
    Date.now() < until && !signal?.aborted;
    pause = Math.min(pause * 1.3, LONGEST_PAUSE_MS)
  ) {
    await localDriverLetsGo(id, Math.min(until - Date.now(), LONGEST_PAUSE_MS))
    if (isAtRest(await ownProgress(id))) return true
    if (!localWorker()?.driving(id)) await sleep(pause)
  }
  return false
}

/** The run once it is neither queued nor running, or as it is when the time is up. */
export async function getRunAtRest(id: string, seconds: number, signal?: AbortSignal): Promise<Run> {
  const until = Date.now() + seconds * 1000
  if (seconds > 0 && localWorker()?.driving(id)) {
    // Most runs are quick, and then one read is enough.
    await localDriverLetsGo(id, Math.min(until - Date.now(), LONGEST_PAUSE_MS))
    const run = await getRun(id)
    if (isAtRest(run)) return run
  }
  await waitForRun(id, (until - Date.now()) / 1000, signal)
  return getRun(id)
}

function isAtRest({ status }: Progress): boolean {
  return status !== 'queued' && status !== 'running'
}

/** Where the run is driven by this process, there is no need to keep asking the database. */
async function localDriverLetsGo(id: string, milliseconds: number): Promise<void> {
  const driving = localWorker()?.driving(id)
  if (!driving) return
  let timer: NodeJS.Timeout | undefined
  await Promise.race([driving, new Promise((resolve) => (timer = setTimeout(resolve, milliseconds)))])
  clearTimeout(timer)
}
