import { hasCode } from '@/lib/base/errors'
import { type RecordedGate, recordGates } from '@/lib/engine/gates/run-gates'
import { plugins } from '@/lib/engine/plugins/plugin'
import type { QuestionWork } from '@/lib/engine/plugins/work'
import { askQuestion, storedQuestion } from '@/lib/engine/questions/store'
import { withGroupId } from '@/lib/platform/accounts/assignees'
import { ENGINE } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Question, Step, StepStatus } from '@/lib/platform/db/generated/client'
import type { Ending, StepError } from '@/lib/workflow/scheduler/step'
import { type FailedTry, storedStep } from '../columns'
import { cancelChildren, endRun, logEnding } from '../end-run'
import { handOver, type Lease, type Rest, releaseLease, renewLease } from './lease'
import { type StepId, stepKey, triesOf } from './stored-steps'

export type StoredResult = ({ outputJson: string } | { error: StepError }) & { log?: string }

/** Why a driver lets go: the run can only wait, or the process is stopping. */
export type Leaving = Rest | 'hand-over'

/** What has happened to a run outside its driver. */
export interface News {
  questions: Question[]
  nudged: boolean
}

/** A driver's record of its steps: kept in memory, and written in one transaction by `commit`. */
export class Journal {
  private readonly lease: Lease
  private readonly steps: Map<string, Step>
  private readonly added = new Set<Step>()
  private readonly changed = new Set<Step>()
  private readonly waiting = new Map<string, StepId>()
  private questions: [StepId, QuestionWork][] = []
  /** Steps whose child runs must not go on. */
  private readonly givenUp: StepId[] = []
  private readonly gates = new Map<string, RecordedGate>()
  private results: number
  private progressed = false

  constructor(lease: Lease, steps: Step[], isQuestion: (step: StepId) => boolean = () => true) {
    this.lease = lease
    this.steps = new Map(steps.map((step) => [stepKey(step), step]))
    // Not their count: a retry takes results back.
    this.results = steps.reduce((next, { resultOrder }) => Math.max(next, (resultOrder ?? -1) + 1), 0)
    for (const step of steps)
      if (step.status === 'waiting' && isQuestion(step)) this.waiting.set(stepKey(step), step)
  }

  get hasOpenQuestions(): boolean {
    return this.waiting.size > 0
  }

  get hasNewQuestions(): boolean {
    return this.questions.length > 0
  }

  stepOf(id: StepId): Step | undefined {
    return this.steps.get(stepKey(id))
  }

  /** Neither finished, nor put to a person. */
  needsWork(id: StepId): boolean {
    return !this.stepOf(id)?.finishedAt && !this.waiting.has(stepKey(id))
  }

  mark(id: StepId, status: StepStatus, wakeAt: Date | null = null): Step {
    const step = this.stepOf(id) ?? this.add(id)
    if (!this.added.has(step)) this.changed.add(step)
    const ended = status !== 'running' && status !== 'waiting'
    return Object.assign(step, { status, wakeAt, finishedAt: ended ? new Date() : null })
  }

  ask(id: StepId, question: QuestionWork): void {
    this.mark(id, 'waiting')
    this.waiting.set(stepKey(id), id)
    this.questions.push([id, question])
  }

  /** Of a gate in a loop, only the latest pass is written. */
  noteGate(gate: RecordedGate): void {
    this.gates.set(`${gate.builtIn}:${gate.result.id}`, gate)
  }

  addTry(id: StepId, failed: FailedTry): void {
    const step = this.mark(id, 'running')
    step.triesJson = storedStep.tries.write([...triesOf(step), failed])
    // Otherwise the next try would only wait longer for a child that hangs.
    if (hasCode(failed.error, 'timeout')) this.givenUp.push(id)
  }

  finish(id: StepId, result: StoredResult): void {
    const step = this.mark(id, 'error' in result ? 'failed' : 'succeeded')
    if ('error' in result) step.errorJson = storedStep.error.write(result.error)
    else step.outputJson = result.outputJson
    step.logJson = result.log ? storedStep.log.write(result.log) : null
    step.resultOrder = this.results++
    this.waiting.delete(stepKey(id))
    this.progressed = true
  }

  /**
   * Writes what has happened, and returns the news, or `null` once the run is no longer this driver's.
   * A driver that could only wait stays if there is news; looking under the run's lock is what keeps
   * an answer from falling between two drivers.
   */
  async commit({
    ending,
    leaving,
  }: {
    ending: Ending | null
    leaving: Leaving | null
  }): Promise<News | null> {
    const { runId } = this.lease
    const changed = this.added.size + this.changed.size > 0 || ending !== null
    const givenUp = [
      ...this.givenUp.splice(0),
      ...[...this.changed].filter(({ status }) => status === 'failed'),
    ]
    const skips = [...this.added, ...this.changed].some(({ status }) => status === 'skipped')
    let ended: Ending | undefined
    const news = await db().$transaction(async (tx) => {
      const run = await renewLease(tx, this.lease, { changed, progressed: this.progressed })
      if (!run) return null
      await writeSteps(tx, runId, [...this.added, ...this.changed])
      this.added.clear()
      this.changed.clear()
      await recordGates(tx, ENGINE, runId, [...this.gates.values()])
      this.gates.clear()
      await this.writeQuestions(tx, run.questionsClosed)
      if (skips) for (const plugin of plugins()) await plugin.onSkipped?.(tx, runId)
      for (const { nodeId, pass } of givenUp)
        await cancelChildren(tx, ENGINE, { parentId: runId, parentNodeId: nodeId, parentPass: pass })
      if (ending) {
        await endRun(tx, ENGINE, runId, ending)
        ended = ending
        return null
      }
      const questions = await this.settledQuestions(tx)
      if (leaving === 'hand-over') await handOver(tx, this.lease)
      else if (leaving && questions.length === 0 && !run.nudged) await releaseLease(tx, this.lease, leaving)
      else return { questions, nudged: run.nudged }
      return null
    })
    if (ended) logEnding(runId, ended)
    return news
  }

  async settledQuestions(tx: Transaction = db()): Promise<Question[]> {
    if (this.waiting.size === 0) return []
    const OR = [...this.waiting.values()].map(({ nodeId, pass }) => ({ nodeId, pass }))
    return tx.question.findMany({
      where: { runId: this.lease.runId, sequence: 0, state: { not: 'open' }, OR },
      orderBy: [{ settledAt: 'asc' }, { id: 'asc' }],
    })
  }

  private add({ nodeId, pass }: StepId): Step {
    const step: Step = {
      runId: this.lease.runId,
      nodeId,
      pass,
      position: this.steps.size,
      status: 'running',
      startedAt: new Date(),
      resultOrder: null,
      outputJson: null,
      errorJson: null,
      logJson: null,
      triesJson: null,
      wakeAt: null,
      finishedAt: null,
    }
    this.steps.set(stepKey(step), step)
    this.added.add(step)
    return step
  }

  private async writeQuestions(tx: Transaction, closed: boolean): Promise<void> {
    for (const [{ nodeId, pass }, { form, assignee, timeoutSeconds }] of this.questions) {
      const expiresAt =
        timeoutSeconds === null || closed ? null : new Date(Date.now() + timeoutSeconds * 1000)
      await askQuestion(tx, {
        runId: this.lease.runId,
        nodeId,
        pass,
        assignee: await withGroupId(tx, assignee),
        expiresAt,
        formJson: storedQuestion.form.write(form),
        ...(closed && { state: 'closed', settledAt: new Date() }),
      })
    }
    if (this.hasNewQuestions) for (const plugin of plugins()) await plugin.onAsked?.(tx, this.lease.runId)
    this.questions = []
  }
}

/** Adds or replaces any number of a run's steps in one statement, whose text is always the same. */
async function writeSteps(tx: Transaction, runId: string, steps: Step[]): Promise<void> {
  if (steps.length === 0) return
  const all = <Key extends keyof Step>(key: Key): Step[Key][] => steps.map((step) => step[key])
  const times = (key: 'wakeAt' | 'startedAt' | 'finishedAt'): (string | null)[] =>
    all(key).map((time) => time?.toISOString() ?? null)
  await tx.$executeRaw`
    INSERT INTO "Step" ("runId", "nodeId", pass, position, "resultOrder", status,
      "outputJson", "errorJson", "logJson", "triesJson", "wakeAt", "startedAt", "finishedAt")
    SELECT ${runId}, * FROM unnest(
      ${all('nodeId')}::text[], ${all('pass')}::int[], ${all('position')}::int[], ${all('resultOrder')}::int[],
      ${all('status')}::"StepStatus"[], ${all('outputJson')}::text[], ${all('errorJson')}::text[],
      ${all('logJson')}::text[], ${all('triesJson')}::text[], ${times('wakeAt')}::timestamptz[],
      ${times('startedAt')}::timestamptz[], ${times('finishedAt')}::timestamptz[])
    ON CONFLICT ("runId", "nodeId", pass) DO UPDATE SET
      "resultOrder" = excluded."resultOrder", status = excluded.status, "outputJson" = excluded."outputJson",
      "errorJson" = excluded."errorJson", "logJson" = excluded."logJson", "triesJson" = excluded."triesJson",
      "wakeAt" = excluded."wakeAt", "startedAt" = excluded."startedAt", "finishedAt" = excluded."finishedAt"`
}
