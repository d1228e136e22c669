import { setMaxListeners } from 'node:events'
import type { JsonObject } from '@/lib/base/json'
import type { Step } from '@/lib/db/generated/client'
import { askOutputs } from '@/lib/nodes/ask'
import { prepare } from '@/lib/nodes/prepare'
import type { EffectContext } from '@/lib/nodes/work'
import { Scheduler } from '@/lib/scheduler/scheduler'
import type { Decision, Ending, StepToRun } from '@/lib/scheduler/step'
import type { CallTool } from '@/lib/tools/registry'
import type { Graph, Vertex } from '@/lib/workflow/graph'
import { Journal, type StoredResult } from './journal'
import type { Lease } from './lease'
import { replay, type StepId } from './replay'
import { failed, resultWithin, succeeded, timeoutSecondsOf } from './results'

/** Pure steps run for this long between commits, which also lets the process serve other work. */
const BATCH_MS = 100
const LOOK_FOR_ANSWERS_MS = 200
const RENEW_LEASE_MS = 2_000

/** Takes one run as far as it can go, under a lease. */
export class Driver {
  private readonly lease: Lease
  private readonly graph: Graph
  private readonly callTool: CallTool
  private readonly scheduler: Scheduler
  private readonly journal: Journal
  private readonly stopped = new AbortController()
  private decisions: Decision[]
  private ending: Ending | null = null
  /** Effects that start once the journal says that they have. */
  private readonly toStart: (() => void)[] = []
  private readonly arrived: [StepId, StoredResult][] = []
  private inFlight = 0
  private wake = (): void => {}

  constructor(options: { lease: Lease; graph: Graph; input: JsonObject; steps: Step[]; callTool: CallTool }) {
    this.lease = options.lease
    this.graph = options.graph
    this.callTool = options.callTool
    this.scheduler = new Scheduler(options.graph)
    this.journal = new Journal(options.lease, options.steps)
    setMaxListeners(0, this.stopped.signal)
    // A step still marked `running` lost its driver, and is done again under the same idempotency key.
    this.decisions = [...replay(this.scheduler, options.input, options.steps)].filter(
      (decision) => decision.kind === 'end' || (this.journal.statusOf(decision) ?? 'running') === 'running',
    )
  }

  async drive(): Promise<void> {
    try {
      while (true) {
        for (const [step, result] of this.arrived.splice(0)) this.finish(step, result)
        this.followDecisions()
        const idle = this.decisions.length + this.toStart.length + this.inFlight === 0
        const settled = await this.journal.commit({ ending: this.ending, idle })
        if (!settled) return
        for (const start of this.toStart.splice(0)) start()
        for (const question of settled) this.finish(question, succeeded(askOutputs(question)))
        if (settled.length + this.decisions.length + this.arrived.length === 0) await this.pause()
      }
    } finally {
      this.stopped.abort()
    }
  }

  private followDecisions(): void {
    const until = performance.now() + BATCH_MS
    let followed = 0
    for (const decision of this.decisions) {
      if (this.ending || performance.now() > until) break
      followed++
      if (decision.kind === 'run') this.begin(decision)
      else if (decision.kind === 'skip') this.journal.begin(decision, 'skipped')
      else this.ending = decision
    }
    this.decisions = this.decisions.slice(followed)
  }

  private begin(step: StepToRun): void {
    const { node } = this.graph.vertices.get(step.nodeId) as Vertex
    let result: StoredResult | null = step.refusal && { error: step.refusal }
    try {
      const work = result ? null : prepare(node, step.inputs)
      if (work?.kind === 'pure') result = succeeded(work.outputs)
      if (work?.kind === 'question') this.journal.ask(step, work)
      if (work?.kind === 'effect') {
        this.journal.begin(step, 'running')
        this.toStart.push(() =>
          this.perform(step, timeoutSecondsOf(node, this.graph.definition), work.perform),
        )
      }
    } catch (error) {
      result = failed(error)
    }
    if (result) this.finish(step, result)
  }

  private perform(
    step: StepId,
    seconds: number,
    perform: (context: EffectContext) => Promise<JsonObject>,
  ): void {
    const { runId } = this.lease
    const context = { runId, idempotencyKey: `${runId}:${step.nodeId}:${step.pass}`, callTool: this.callTool }
    this.inFlight++
    void resultWithin(seconds, this.stopped.signal, (signal) => perform({ ...context, signal })).then(
      (result) => {
        this.inFlight--
        this.arrived.push([step, result])
        this.wake()
      },
    )
  }

  private finish(step: StepId, result: StoredResult): void {
    this.journal.finish(step, result)
    // Parsed back from the stored text, so that a replay sees exactly what this driver saw.
    const seen = 'error' in result ? result : { outputs: JSON.parse(result.outputJson) }
    for (const decision of this.scheduler.finish(step.nodeId, seen)) this.decisions.push(decision)
  }

  private pause(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.journal.hasOpenQuestions ? LOOK_FOR_ANSWERS_MS : RENEW_LEASE_MS)
      this.wake = () => {
        clearTimeout(timer)
        resolve()
      }
    })
  }
}
