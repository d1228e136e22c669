import type { JsonObject } from '@/lib/base/json'
import { LIMITS } from '@/lib/base/limits'
import { joinModeOf, runtimeOption } from '../definition'
import type { Arc, Graph, Loop, Vertex } from '../graph'
import { isBranch } from '../vocabulary'
import { type Delivery, joinDeliveries, joinOutputs, stallError } from './join'
import {
  copyPayload,
  emptyPayload,
  hasMapping,
  mapPayload,
  type Payload,
  type Write,
  writeInto,
} from './payload'
import { arcsOnFailure, arcsOnSuccess, pathError, routingError } from './routing'
import { type Decision, type Ending, type StepError, type StepResult, stepError } from './step'

interface NodeState {
  pass: number
  /** Has run or been skipped in this pass of its loop. */
  decided: boolean
  unsettledEdges: number
  deliveries: Delivery[]
  /** The input of the step in progress. */
  payload: Payload | null
}

interface LoopState {
  /** Nodes that have not finished in this pass, and inner loops that have not ended. */
  unfinished: number
  backEdges: Map<Arc, Payload>
  /** Held until the loop ends, so that what follows runs once, with the last pass's values. */
  exits: Map<Arc, Payload>
}

/**
 * Decides what runs next. It does no work and reads no clock, so giving a new scheduler the same
 * results in the same order rebuilds the same state: that is how a run survives a restart.
 */
export class Scheduler {
  private readonly graph: Graph
  private readonly nodes = new Map<Vertex, NodeState>()
  private readonly loops = new Map<Loop, LoopState>()
  /** Consequences still to follow, in order: a queue, since a skip may run down 2,000 nodes. */
  private readonly agenda: (() => void)[] = []
  private readonly finalOutputs = new Map<Vertex, JsonObject>()
  /** Of the payloads that an edge mapped with a wrong path. Their receivers fail. */
  private readonly slips = new WeakMap<Payload, StepError>()
  private readonly readsReplacedInputs: boolean
  private decisions: Decision[] = []
  private writes = 0
  private started = 0
  private inProgress = 0
  private ended = false

  constructor(graph: Graph) {
    this.graph = graph
    const mode = String(runtimeOption(graph.definition, 'dataflow_mode', 'dataflowMode'))
    this.readsReplacedInputs = /^(vertex[-_]cache|vertex|cache)$/i.test(mode)
    this.reset(graph.vertices.values(), graph.loops)
  }

  start(input: JsonObject): Decision[] {
    if (!this.graph.start) throw new Error('The workflow has no start node.')
    const payload = emptyPayload(this.write([]))
    writeInto(payload, input, payload.latest)
    this.run(this.graph.start, [{ source: '', payload }], false)
    return this.advance()
  }

  finish(nodeId: string, result: StepResult): Decision[] {
    const vertex = this.graph.vertices.get(nodeId)
    const payload = vertex && this.stateOf(vertex).payload
    if (!vertex || !payload) throw new Error(`“${nodeId}” has no step in progress.`)
    if (this.ended) return []
    this.stateOf(vertex).payload = null
    this.inProgress--
    const failed = 'error' in result
    const outputs = failed
      ? { error: { code: result.error.code, message: result.error.message } }
      : result.outputs
    const replaced = this.readsReplacedInputs ? { ...payload.values } : {}
    writeInto(payload, outputs, this.write([payload.latest], vertex))
    const taken = failed ? arcsOnFailure(vertex) : arcsOnSuccess(vertex, payload.values)
    if (taken.length > 0) this.leave(vertex, this.deliver(payload, taken, replaced))
    else if (failed) this.end({ status: 'failed', error: { ...result.error, nodeId } })
    else {
      this.finalOutputs.set(vertex, outputs)
      this.leave(vertex, new Map())
    }
    return this.advance()
  }

  private advance(): Decision[] {
    for (const follow of this.agenda) if (!this.ended) follow()
    this.agenda.length = 0
    if (this.inProgress === 0 && !this.ended) this.end(joinOutputs(this.finalOutputs))
    const decisions = this.decisions
    this.decisions = []
    return decisions
  }

  private deliver(payload: Payload, taken: Arc[], replaced: JsonObject): Map<Arc, Payload> {
    const source = payload.latest
    return new Map(
      taken.map((arc, index) => {
        const write = this.write([source], arc.from)
        // The last edge takes the payload itself; nothing reads it afterwards.
        const own = (): Payload => (index === taken.length - 1 ? payload : copyPayload(payload))
        const carried = hasMapping(arc.edge) ? mapPayload(payload, arc.edge, write, replaced) : own()
        writeInto(carried, arc.edge.const ?? {}, write)
        for (const [key, path] of Object.entries(arc.edge.mapping ?? {})) {
          const slip = !(key in carried.values) && pathError(this.graph.definition, payload.values, path)
          if (slip) this.slips.set(carried, slip)
        }
        return [arc, carried]
      }),
    )
  }

  private arrive({ from, to }: Arc, payload: Payload | null): void {
    const state = this.stateOf(to)
    state.unsettledEdges--
    if (state.decided) return
    if (payload) state.deliveries.push({ source: from.id, payload })
    const mode = joinModeOf(to.node)
    if (state.unsettledEdges > 0 && !(mode === 'any' && payload)) return
    if (state.deliveries.length === 0) this.skip(to)
    else this.run(to, state.deliveries, mode === 'all' && state.deliveries.length < to.incoming.length)
  }

  private run(vertex: Vertex, deliveries: Delivery[], stalled: boolean): void {
    if (++this.started > LIMITS.stepsPerRun) {
      const error = stepError('too-many-steps', {
        en: `The run reached the limit of ${LIMITS.stepsPerRun} steps.`,
        zh: `本次运行已达到 ${LIMITS.stepsPerRun} 步的上限。`,
      })
      this.end({ status: 'failed', error: { ...error, nodeId: vertex.id } })
      return
    }
    const joined = joinDeliveries(
      vertex,
      deliveries,
      this.write(deliveries.map(({ payload }) => payload.latest)),
    )
    const inputs = joined.payload.values
    const slip = deliveries.map(({ payload }) => this.slips.get(payload)).find(Boolean)
    // The payload goes on along an `error` edge.
    this.slips.delete(joined.payload)
    const refusal = stalled
      ? stallError(vertex, deliveries)
      : (slip ??
        joined.refusal ??
        (isBranch(vertex.node) ? routingError(this.graph.definition, vertex, inputs) : null))
    this.decisions.push({ kind: 'run', nodeId: vertex.id, pass: this.decide(vertex), inputs, refusal })
    this.stateOf(vertex).payload = joined.payload
    this.inProgress++
  }

  private skip(vertex: Vertex): void {
    this.decisions.push({ kind: 'skip', nodeId: vertex.id, pass: this.decide(vertex) })
    this.leave(vertex, new Map())
  }

  private decide(vertex: Vertex): number {
    const state = this.stateOf(vertex)
    state.decided = true
    state.deliveries = []
    return ++state.pass
  }

  /** Settles every edge of a node that has finished or been skipped. */
  private leave(vertex: Vertex, taken: Map<Arc, Payload>): void {
    for (const arc of vertex.outgoing) {
      const payload = taken.get(arc) ?? null
      if (payload && arc.repeats) this.loopState(arc.repeats).backEdges.set(arc, payload)
      if (payload && arc.leaves) this.loopState(arc.leaves).exits.set(arc, payload)
      if (!arc.repeats && !arc.leaves) this.agenda.push(() => this.arrive(arc, payload))
    }
    this.countFinished(vertex.loop)
  }

  /** Queued behind the edges, so that a late edge into an `any` join lands in its own pass. */
  private countFinished(loop: Loop | null): void {
    if (loop && --this.loopState(loop).unfinished === 0) this.agenda.push(() => this.settle(loop))
  }

  private settle(loop: Loop): void {
    const state = this.loopState(loop)
    if (state.backEdges.size > 0) {
      this.repeat(loop, state)
      return
    }
    for (const arc of loop.exits) this.agenda.push(() => this.arrive(arc, state.exits.get(arc) ?? null))
    this.countFinished(loop.parent)
  }

  private repeat(loop: Loop, { backEdges, exits }: LoopState): void {
    this.reset(
      loop.members,
      this.graph.loops.filter(({ entry }) => loop.members.has(entry)),
    )
    this.loopState(loop).exits = exits
    this.run(
      loop.entry,
      [...backEdges].map(([arc, payload]) => ({ source: arc.from.id, payload })),
      false,
    )
  }

  private reset(vertices: Iterable<Vertex>, loops: Loop[]): void {
    for (const loop of loops) this.loops.set(loop, { unfinished: 0, backEdges: new Map(), exits: new Map() })
    for (const { parent } of loops) if (parent && loops.includes(parent)) this.loopState(parent).unfinished++
    for (const vertex of vertices) {
      const pass = this.nodes.get(vertex)?.pass ?? 0
      const unsettledEdges = vertex.incoming.length
      this.nodes.set(vertex, { pass, decided: false, unsettledEdges, deliveries: [], payload: null })
      if (vertex.loop) this.loopState(vertex.loop).unfinished++
    }
  }

  private end(ending: Ending): void {
    if (!this.ended) this.decisions.push({ kind: 'end', ...ending })
    this.ended = true
  }

  private write(after: Write[], by?: Vertex): Write {
    return { serial: this.writes++, after, by }
  }

  private stateOf(vertex: Vertex): NodeState {
    return this.nodes.get(vertex) as NodeState
  }

  private loopState(loop: Loop): LoopState {
    return this.loops.get(loop) as LoopState
  }
}
