import { setMaxListeners } from 'node:events'
import type { JsonObject } from '@/lib/base/json'
import { askOutputs } from '@/lib/engine/nodes/ask'
import { prepare } from '@/lib/engine/nodes/runners'
import type { CallTool } from '@/lib/engine/plugins/tool'
import type { ChildrenWork, EffectWork } from '@/lib/engine/plugins/work'
import { lostConnections } from '@/lib/platform/db/client'
import type { Question, Step } from '@/lib/platform/db/generated/client'
import type { Mask } from '@/lib/platform/secrets/mask'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { type GateResult, passes } from '@/lib/workflow/gate-result'
import type { Graph, Vertex } from '@/lib/workflow/graph'
import { retryDelaySeconds } from '@/lib/workflow/retry'
import { arcsOnFailure, gateError, gateRefusal, routingError } from '@/lib/workflow/scheduler/routing'
import { Scheduler } from '@/lib/workflow/scheduler/scheduler'
import type { Decision, Ending, StepToRun } from '@/lib/workflow/scheduler/step'
import { findNodeType } from '@/lib/workflow/vocabulary'
import { storedStep } from '../columns'
import { type ParentStep, runChildren, Suspension } from './children'
import { Journal, type Leaving, type StoredResult } from './journal'
import type { ClaimedRun } from './lease'
import { ParkedSteps, type ParkReason } from './parked'
import {
  failed,
  REPORTED_FAILURE,
  recordOf,
  resultWithin,
  succeeded,
  timedOutAfter,
  timeoutSecondsOf,
} from './results'
import { needsReview, reviewOutput } from './review'
import { replay, retriesUsed, retryPauseOf, triesOf, tryStartOf } from './stored-steps'

/** Pure steps run for this long between commits, which also lets the process serve other work. */
const BATCH_MS = 100
const LOOK_FOR_ANSWERS_MS = 200
const RENEW_LEASE_MS = 2_000
/** How long a stopping process waits for effects. Those still going are then done again elsewhere. */
const DRAIN_MS = 20_000

export interface DriverOptions {
  lease: ClaimedRun
  graph: Graph
  input: JsonObject
  steps: Step[]
  callTool: CallTool
  driveChild: ParentStep['drive']
  /** Aborts when the process is asked to stop. */
  drain: AbortSignal
  /** Whether the process is short of room for other runs. */
  crowded(): boolean
}

/** Takes one run as far as it can go, under a lease. */
export class Driver {
  private readonly options: DriverOptions
  private readonly scheduler: Scheduler
  private readonly journal: Journal
  private readonly parked = new ParkedSteps()
  private readonly stopped = new AbortController()
  private decisions: Decision[]
  private ending: Ending | null = null
  /** Effects that start once the journal says that they have. */
  private readonly toStart: (() => void)[] = []
  /** What to do about the effects that have come back. */
  private readonly arrived: (() => void)[] = []
  private inFlight = 0
  private lazyInFlight = 0
  /** How often a run below this one has been woken. */
  private nudges = 0
  private drainBy = Number.POSITIVE_INFINITY
  private mask?: Promise<Mask>
  private wake = (): void => {}

  constructor(options: DriverOptions) {
    this.options = options
    this.scheduler = new Scheduler(options.graph)
    this.journal = new Journal(
      options.lease,
      options.steps,
      ({ nodeId }) => this.nodeOf(nodeId).type === 'ask',
    )
    setMaxListeners(0, this.stopped.signal)
    // A step still marked `running` lost its driver, and is done again under the same idempotency key.
    this.decisions = [...replay(this.scheduler, options.input, options.steps)].filter(
      (decision) => decision.kind === 'end' || this.journal.needsWork(decision),
    )
  }

  async drive(): Promise<void> {
    const { drain } = this.options
    drain.addEventListener('abort', () => this.wake(), { signal: this.stopped.signal })
    try {
      // An answer is what usually wakes a run. Taking it first spares a commit that would write nothing.
      if (this.decisions.length === 0) this.takeAnswers(await this.journal.settledQuestions())
      let commitBy = performance.now() + BATCH_MS
      while (true) {
        for (const follow of this.arrived.splice(0)) follow()
        if (drain.aborted) this.drainBy = Math.min(this.drainBy, performance.now() + DRAIN_MS)
        else this.followDecisions()
        const mustCommit = this.ending || this.toStart.length > 0 || this.journal.hasNewQuestions
        if (this.lazyInFlight > 0 && !mustCommit && performance.now() < commitBy) {
          await this.pause(commitBy - performance.now())
          continue
        }
        const news = await this.journal.commit({ ending: this.ending, leaving: this.leaving() })
        if (!news) return
        commitBy = performance.now() + BATCH_MS
        for (const start of this.toStart.splice(0)) start()
        this.takeAnswers(news.questions)
        if (news.nudged) this.nudges++
        if (news.nudged) this.parked.nudge()
        const hasWork =
          news.questions.length > 0 || news.nudged || (this.decisions.length > 0 && !drain.aborted)
        const usual =
          this.journal.hasOpenQuestions || this.parked.hasSuspended ? LOOK_FOR_ANSWERS_MS : RENEW_LEASE_MS
        if (!hasWork)
          await this.pause(drain.aborted ? usual : Math.min(usual, this.parked.millisecondsLeft()))
      }
    } finally {
      this.stopped.abort()
    }
  }

  private takeAnswers(questions: Question[]): void {
    for (const question of questions) this.finish(question, succeeded(askOutputs(question)))
  }

  private leaving(): Leaving | null {
    const busy = this.toStart.length + this.inFlight > 0
    if (this.options.drain.aborted) return busy && performance.now() < this.drainBy ? null : 'hand-over'
    return busy || this.decisions.length > 0 ? null : this.parked.rest(this.options.crowded())
  }

  private followDecisions(): void {
    this.decisions.push(...this.parked.takeDue())
    const until = performance.now() + BATCH_MS
    let followed = 0
    for (const decision of this.decisions) {
      if (this.ending || performance.now() > until) break
      followed++
      if (decision.kind === 'run') this.begin(decision)
      else if (decision.kind === 'skip') this.journal.mark(decision, 'skipped')
      else this.beginEnding(decision)
    }
    this.decisions = this.decisions.slice(followed)
  }

  private begin(step: StepToRun): void {
    const stored = this.journal.stepOf(step)
    const retryAt = retryPauseOf(stored)
    // A step that an earlier release began goes on, though today's rules would refuse it.
    const wasAdmitted = stored && !triesOf(stored).some(({ error }) => error.code === step.refusal?.code)
    let result: StoredResult | null = step.refusal && !wasAdmitted ? { error: step.refusal } : null
    try {
      const work = result ? null : prepare(this.nodeOf(step.nodeId), step.inputs)
      if (retryAt) this.park(step, 'retry', retryAt)
      else if (work?.kind === 'pure') result = this.pureResult(step, work.outputs, work.gate)
      else if (work?.kind === 'question') this.journal.ask(step, work)
      else if (work?.kind === 'effect') this.beginEffect(step, work)
      else if (work?.kind === 'children') this.beginChildren(step, work)
      else if (work?.kind === 'timer') result = this.beginTimer(step, stored?.wakeAt ?? work.until)
    } catch (error) {
      result = failed(error)
    }
    if (result) this.finish(step, result)
  }

  private pureResult({ nodeId }: StepToRun, outputs: JsonObject, gate?: GateResult): StoredResult {
    if (gate) this.journal.noteGate({ result: gate, builtIn: false })
    const error = gate && gateRefusal(this.options.graph.vertices.get(nodeId) as Vertex, gate)
    return error ? { error } : succeeded(outputs)
  }

  /** A `content` run succeeds only once its output has been reviewed. */
  private beginEnding(ending: Ending): void {
    const { lease, graph, input } = this.options
    const { definition } = graph
    if (ending.status === 'succeeded' && ending.output.workflow_success === false) {
      this.ending = { status: 'failed', error: REPORTED_FAILURE }
      return
    }
    if (ending.status !== 'succeeded' || !needsReview(definition)) {
      this.ending = ending
      return
    }
    const run = { runId: lease.runId, definition, input, output: ending.output }
    this.toStart.push(() =>
      this.track(reviewOutput(run, this.stopped.signal), false, ({ result }) => {
        this.journal.noteGate({ result, builtIn: true })
        this.ending = passes([result]) ? ending : { status: 'failed', error: gateError(result) }
      }),
    )
  }

  private beginEffect(step: StepToRun, { lazy, perform }: EffectWork): void {
    const { lease, graph, callTool } = this.options
    const { runId, workflowId } = lease
    const seconds = timeoutSecondsOf(this.nodeOf(step.nodeId), graph.definition)
    let record: Promise<void> | undefined = lazy ? undefined : Promise.resolve()
    const recorded = (): Promise<void> => {
      record ??= new Promise((resolve) => {
        this.toStart.push(resolve)
        this.wake()
      })
      return record
    }
    const context = {
      runId,
      workflowId,
      idempotencyKey: `${runId}:${step.nodeId}:${step.pass}`,
      callTool,
      recorded,
    }
    const attempt = (): Promise<StoredResult> =>
      recordOf(this.loadMask(), (log) =>
        resultWithin(seconds, this.stopped.signal, (signal) =>
          perform({ ...context, log, signal }).then(succeeded),
        ),
      )
    this.journal.mark(step, 'running')
    const start = (): void =>
      this.track(attempt(), lazy, (result) => this.finishOrRetry(step, this.routed(step, result)))
    if (lazy) start()
    else this.toStart.push(start)
  }

  /** A `logic` node is a branch on its own outputs, so only now can it turn out to have nowhere to go. */
  private routed({ nodeId, inputs }: StepToRun, result: StoredResult): StoredResult {
    const { definition, vertices } = this.options.graph
    const vertex = vertices.get(nodeId) as Vertex
    if (findNodeType(vertex.node)?.routing !== 'output' || 'error' in result) return result
    if (vertex.outgoing.length === arcsOnFailure(vertex).length) return result
    const error = routingError(definition, vertex, {
      ...inputs,
      ...storedStep.output.read(result.outputJson),
    })
    return error ? { error, log: result.log } : result
  }

  /** Once for all steps. One that sends a secret reads them afresh. */
  private loadMask(): Promise<Mask> {
    this.mask ??= storedMask()
    return this.mask
  }

  /** For a step that is meant to wait, only the node's own time-out applies, and also while it waits. */
  private ownLimitOf(stored: Step): { seconds: number; deadline: number } {
    const limit = this.nodeOf(stored.nodeId).timeout_s
    const seconds = typeof limit === 'number' ? limit : Number.POSITIVE_INFINITY
    return { seconds, deadline: tryStartOf(stored) + seconds * 1000 }
  }

  private beginTimer(step: StepToRun, until: Date): StoredResult | null {
    const { seconds, deadline } = this.ownLimitOf(this.journal.mark(step, 'running'))
    const due = Math.min(until.getTime(), deadline)
    if (due <= Date.now()) return until.getTime() <= deadline ? succeeded({}) : timedOutAfter(seconds)
    this.journal.mark(step, this.parked.add(step, 'timer', new Date(due)) ? 'running' : 'waiting', until)
    return null
  }

  private beginChildren(step: StepToRun, work: ChildrenWork): void {
    const { lease, driveChild, drain, crowded } = this.options
    const stored = this.journal.mark(step, 'running')
    const { seconds, deadline } = this.ownLimitOf(stored)
    const place = {
      runId: lease.runId,
      nodeId: step.nodeId,
      pass: step.pass,
      try: triesOf(stored).length + 1,
      drive: driveChild,
      crowded,
    }
    this.toStart.push(() => {
      const nudges = this.nudges
      const attempt = resultWithin(
        seconds,
        this.stopped.signal,
        async (signal) => {
          const outcome = await runChildren(work, { ...place, signal: AbortSignal.any([signal, drain]) })
          return outcome instanceof Suspension ? outcome : succeeded(outcome)
        },
        deadline - Date.now(),
      )
      this.track(attempt, false, (outcome) => {
        if (!(outcome instanceof Suspension)) return this.finishOrRetry(step, outcome)
        const wakeAt = Math.min(outcome.wakeAt?.getTime() ?? deadline, deadline)
        this.park(
          step,
          outcome.brief ? 'pausing-children' : 'children',
          Number.isFinite(wakeAt) ? new Date(wakeAt) : null,
        )
        // A child was woken after it had been looked at.
        if (this.nudges !== nudges) this.parked.nudge()
      })
    })
  }

  private track<Outcome extends object>(
    attempt: Promise<Outcome>,
    lazy: boolean | undefined,
    follow: (outcome: Outcome) => void,
  ): void {
    const lost = lostConnections()
    this.inFlight++
    if (lazy) this.lazyInFlight++
    void attempt.then((outcome) => {
      this.arrived.push(() => {
        // Giving up the run makes another driver do the step again, as after a crash.
        if ('error' in outcome && lostConnections() > lost)
          throw new Error('A step failed while the database was away.')
        this.inFlight--
        if (lazy) this.lazyInFlight--
        follow(outcome)
      })
      this.wake()
    })
  }

  private finishOrRetry(step: StepToRun, result: StoredResult): void {
    const used = retriesUsed(triesOf(this.journal.stepOf(step)))
    const delay = 'error' in result ? retryDelaySeconds(this.nodeOf(step.nodeId).retry, used) : null
    if (delay === null || !('error' in result)) {
      this.finish(step, result)
      return
    }
    const retryAt = new Date(Date.now() + delay * 1000)
    this.journal.addTry(step, {
      error: result.error,
      log: result.log ?? null,
      retryAt: retryAt.toISOString(),
    })
    this.park(step, 'retry', retryAt)
  }

  private park(step: StepToRun, reason: ParkReason, wakeAt: Date | null): void {
    const brief = this.parked.add(step, reason, wakeAt)
    this.journal.mark(step, brief ? 'running' : 'waiting', wakeAt)
  }

  private finish(step: Pick<StepToRun, 'nodeId' | 'pass'>, result: StoredResult): void {
    this.journal.finish(step, result)
    // Parsed back from the stored text, so that a replay sees exactly what this driver saw.
    const seen = 'error' in result ? result : { outputs: storedStep.output.read(result.outputJson) }
    for (const decision of this.scheduler.finish(step.nodeId, seen)) this.decisions.push(decision)
  }

  private nodeOf(nodeId: string): WorkflowNode {
    return (this.options.graph.vertices.get(nodeId) as Vertex).node
  }

  private async pause(milliseconds: number): Promise<void> {
    if (this.arrived.length + this.toStart.length > 0) return
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, milliseconds)
      this.wake = () => {
        clearTimeout(timer)
        resolve()
      }
    })
  }
}
