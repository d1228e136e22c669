import { audit, ENGINE } from '@/lib/db/audit'
import { db, type Transaction } from '@/lib/db/client'
import type { Question, Step, StepStatus } from '@/lib/db/generated/client'
import { enqueue } from '@/lib/db/queue'
import type { QuestionWork } from '@/lib/nodes/work'
import type { Ending, StepError } from '@/lib/scheduler/step'
import { endRun } from '../end-run'
import { type Lease, releaseLease, renewLease } from './lease'
import { type StepId, stepKey } from './replay'

export type StoredResult = { outputJson: string } | { error: StepError }

/** A driver's record of its steps: kept in memory, and written in one transaction by `commit`. */
export class Journal {
  private readonly lease: Lease
  private readonly steps: Map<string, Step>
  private readonly added = new Set<Step>()
  private readonly changed = new Set<Step>()
  private readonly waiting = new Map<string, StepId>()
  private questions: [StepId, QuestionWork][] = []
  private results: number

  constructor(lease: Lease, steps: Step[]) {
    this.lease = lease
    this.steps = new Map(steps.map((step) => [stepKey(step), step]))
    this.results = steps.filter(({ resultOrder }) => resultOrder !== null).length
    for (const step of steps) if (step.status === 'waiting') this.waiting.set(stepKey(step), step)
  }

  get hasOpenQuestions(): boolean {
    return this.waiting.size > 0
  }

  statusOf(id: StepId): StepStatus | undefined {
    return this.steps.get(stepKey(id))?.status
  }

  begin(id: StepId, status: 'running' | 'skipped' | 'waiting'): void {
    if (this.steps.has(stepKey(id))) return
    const now = new Date()
    const step: Step = {
      runId: this.lease.runId,
      nodeId: id.nodeId,
      pass: id.pass,
      position: this.steps.size,
      resultOrder: null,
      status,
      outputJson: null,
      errorJson: null,
      startedAt: now,
      finishedAt: status === 'skipped' ? now : null,
    }
    this.steps.set(stepKey(id), step)
    this.added.add(step)
  }

  ask(id: StepId, question: QuestionWork): void {
    this.begin(id, 'waiting')
    this.waiting.set(stepKey(id), id)
    this.questions.push([id, question])
  }

  finish(id: StepId, result: StoredResult): void {
    this.begin(id, 'running')
    const step = this.steps.get(stepKey(id)) as Step
    step.status = 'error' in result ? 'failed' : 'succeeded'
    if ('error' in result) step.errorJson = JSON.stringify(result.error)
    else step.outputJson = result.outputJson
    step.resultOrder = this.results++
    step.finishedAt = new Date()
    this.waiting.delete(stepKey(id))
    if (!this.added.has(step)) this.changed.add(step)
  }

  /**
   * Writes what has happened, and returns the questions that have been settled meanwhile, or `null`
   * once the run is no longer this driver's. An `idle` driver lets go unless there are any; looking
   * under the run's lock is what keeps an answer from falling between two drivers.
   */
  async commit({ ending, idle }: { ending: Ending | null; idle: boolean }): Promise<Question[] | null> {
    return db().$transaction(async (tx) => {
      const run = await renewLease(tx, this.lease, this.added.size + this.changed.size > 0 || ending !== null)
      if (!run) return null
      await this.writeSteps(tx)
      await this.writeQuestions(tx, run.questionsClosed)
      if (ending) {
        await endRun(tx, ENGINE, this.lease.runId, ending)
        return null
      }
      const settled = await this.settledQuestions(tx)
      if (settled.length > 0 || !idle) return settled
      await releaseLease(tx, this.lease)
      return null
    })
  }

  private async writeSteps(tx: Transaction): Promise<void> {
    if (this.added.size > 0) await tx.step.createMany({ data: [...this.added] })
    for (const { runId, nodeId, pass, ...data } of this.changed) {
      await tx.step.updateMany({ where: { runId, nodeId, pass }, data })
    }
    this.added.clear()
    this.changed.clear()
  }

  private async writeQuestions(tx: Transaction, closed: boolean): Promise<void> {
    for (const [{ nodeId, pass }, { form, assignee, timeoutSeconds }] of this.questions) {
      const expiresAt =
        timeoutSeconds === null || closed ? null : new Date(Date.now() + timeoutSeconds * 1000)
      const { id } = await tx.question.create({
        data: {
          runId: this.lease.runId,
          nodeId,
          pass,
          assignee,
          expiresAt,
          formJson: JSON.stringify(form),
          ...(closed && { state: 'closed', settledAt: new Date() }),
        },
        select: { id: true },
      })
      if (expiresAt) await enqueue(tx, 'expire-question', { questionId: id }, expiresAt)
      await audit(tx, ENGINE, 'question.asked', this.lease.runId, { questionId: id, nodeId })
    }
    this.questions = []
  }

  private async settledQuestions(tx: Transaction): Promise<Question[]> {
    if (this.waiting.size === 0) return []
    const OR = [...this.waiting.values()].map(({ nodeId, pass }) => ({ nodeId, pass }))
    return tx.question.findMany({
      where: { runId: this.lease.runId, state: { not: 'open' }, OR },
      orderBy: [{ settledAt: 'asc' }, { id: 'asc' }],
    })
  }
}
