import { joinModeOf } from '../definition'
import { GATE_LABELS, gateArcs } from '../gates'
import type { Arc, Loop, Vertex } from '../graph'
import { isOverflow } from '../template/source-text'
import { findNodeType, isErrorEdge, isGate, isRouter } from '../vocabulary'
import { ALWAYS, type Condition, Conditions, NEVER } from './conditions'

/** One way for an `all` join to be left half filled. */
export interface Stall {
  arrives: Arc
  skipped: Arc
  cause: { vertex: Vertex; outcome: Outcome } | null
}

/** A node's step; in a loop, that of the last pass. */
interface Run {
  when: Condition
  /** The choices under which the loops before it have ended. */
  possible: Condition
  outcomes: Map<Outcome, Condition>
}

export function needsAllEdges({ node, incoming }: Vertex): boolean {
  return incoming.length > 1 && joinModeOf(node) === 'all'
}

/**
 * Under which choices each node runs, taking every branch and every handled failure as independent.
 * A join that stalls counts as running, so that those after it are judged too.
 */
export class Choices {
  /** Holds no entry for a join that the work budget did not reach. */
  readonly stalls = new Map<Vertex, Stall | null>()
  private readonly conditions = new Conditions()
  private readonly runs = new Map<Vertex, Run>()
  private readonly taken = new Map<Arc, Condition>()
  /** The nodes directly in each loop, and the entries of the loops directly in it. */
  private readonly regions = new Map<Loop | null, Vertex[]>()
  private possible = ALWAYS

  constructor(order: Vertex[]) {
    for (const vertex of order) {
      const region = vertex.loop?.entry === vertex ? vertex.loop.parent : vertex.loop
      if (!this.regions.get(region)?.push(vertex)) this.regions.set(region, [vertex])
    }
    withinBudget(() => this.walk(null))
  }

  /** In the same pass, for nodes in a loop. `null` when the budget is spent. */
  canRunTogether(one: Vertex, other: Vertex): boolean | null {
    const [a, b] = [this.runs.get(one), this.runs.get(other)]
    return a && b ? withinBudget(() => this.conditions.and(a.when, b.when) !== NEVER) : null
  }

  /** Whether `vertex` can run while none of `others` does. `null` when the budget is spent. */
  canRunWithout(vertex: Vertex, others: Vertex[]): boolean | null {
    const own = this.runs.get(vertex)
    const theirs = others.map((other) => this.runs.get(other)?.when)
    if (!own || theirs.includes(undefined)) return null
    const { conditions } = this
    return withinBudget(() => {
      const alone = conditions.without(own.when, conditions.any(theirs as Condition[]))
      return conditions.and(alone, own.possible) !== NEVER
    })
  }

  private walk(region: Loop | null): void {
    for (const vertex of this.regions.get(region) ?? []) {
      // Only in a cycle with several entries is an edge still unknown here.
      const edges = vertex.incoming.map((arc) => this.taken.get(arc) ?? NEVER)
      const when = edges.length === 0 ? ALWAYS : this.conditions.any(edges)
      if (needsAllEdges(vertex) && !this.stalls.has(vertex))
        this.stalls.set(vertex, this.findStall(vertex, edges, when))
      if (vertex.loop?.entry === vertex) this.walkLoop(vertex.loop, when)
      else this.decide(vertex, when)
    }
  }

  /** An edge out of a loop is taken if the last pass takes it, or any pass that goes round again. */
  private walkLoop(loop: Loop, when: Condition): void {
    const { conditions } = this
    const arcs = [...loop.members].flatMap(({ outgoing }) => outgoing)
    const backEdges = arcs.filter(({ repeats }) => repeats === loop)
    const exits = arcs.filter(({ to }) => !loop.members.has(to))
    const pass = (): { again: Condition; left: Condition[] } => {
      this.decide(loop.entry, when)
      this.walk(loop)
      const taken = (arc: Arc): Condition => this.taken.get(arc) ?? NEVER
      return { again: conditions.any(backEdges.map(taken)), left: exits.map(taken) }
    }
    const last = pass()
    let { left } = last
    const early = left.filter((exit) => conditions.and(exit, last.again) !== NEVER).length
    // A stall needs one edge to arrive, and each loop around this one at most one back edge.
    let needed = 0
    for (let around: Loop | null = loop; around && needed < early; around = around.parent) needed++
    for (; needed > 0; needed--) {
      const earlier = pass()
      left = left.map((exit, index) =>
        conditions.any([exit, conditions.and(earlier.left[index] as Condition, earlier.again)]),
      )
    }
    for (const [index, arc] of exits.entries()) this.taken.set(arc, left[index] as Condition)
    // An endless loop is a problem of its own, and must not hide those after it.
    if (last.again !== when) this.possible = conditions.without(this.possible, last.again)
  }

  private decide(vertex: Vertex, when: Condition): void {
    this.conditions.spend()
    const run: Run = { when, possible: this.possible, outcomes: new Map() }
    if (!this.runs.has(vertex)) this.runs.set(vertex, run)
    for (const arc of vertex.outgoing) this.taken.set(arc, NEVER)
    this.share(run, outcomesOf(vertex), when)
  }

  /** Splits a condition among outcomes that exclude one another, by halves. */
  private share(run: Run, outcomes: Outcome[], condition: Condition): void {
    const [first] = outcomes as [Outcome]
    if (outcomes.length === 1) {
      run.outcomes.set(first, condition)
      for (const arc of first.arcs) this.taken.set(arc, condition)
      return
    }
    const [variable, half] = [this.conditions.fresh(), outcomes.length >> 1]
    this.share(run, outcomes.slice(0, half), this.conditions.without(condition, variable))
    this.share(run, outcomes.slice(half), this.conditions.and(condition, variable))
  }

  private findStall({ incoming }: Vertex, edges: Condition[], some: Condition): Stall | null {
    const { conditions } = this
    const all = edges.reduce((a, b) => conditions.and(a, b))
    const stalled = conditions.and(conditions.without(some, all), this.possible)
    if (stalled === NEVER) return null
    const values = conditions.example(stalled)
    const isTaken = (arc: Arc): boolean => conditions.holds(this.taken.get(arc) ?? NEVER, values)
    const skipped = incoming.find((arc) => !isTaken(arc)) as Arc
    return { arrives: incoming.find(isTaken) as Arc, skipped, cause: this.findCause(skipped, values) }
  }

  /** Goes up the skipped arm to the node that ran and chose another way. */
  private findCause(skipped: Arc, values: Map<Condition, boolean>): Stall['cause'] {
    for (let vertex: Vertex | undefined = skipped.from; vertex; vertex = vertex.incoming[0]?.from) {
      for (const [outcome, condition] of this.runs.get(vertex)?.outcomes ?? []) {
        if (this.conditions.holds(condition, values)) return { vertex, outcome }
      }
    }
    return null
  }
}

function withinBudget<Result>(work: () => Result): Result | null {
  try {
    return work()
  } catch (error) {
    if (isOverflow(error)) return null
    throw error
  }
}

/** One way for a step to end without failing the run. */
export interface Outcome {
  kind: 'finishes' | 'fails' | 'label' | 'otherwise'
  arcs: Arc[]
}

/** Mirrors the scheduler's routing. A type that this release does not know is taken to route by its labels. */
export function outcomesOf({ node, outgoing }: Vertex): Outcome[] {
  const failing = outgoing.filter(({ edge }) => isErrorEdge(edge, node))
  const others = failing.length > 0 ? outgoing.filter(({ edge }) => !isErrorEdge(edge, node)) : outgoing
  const outcomes: Outcome[] = []
  if (isGate(node)) {
    for (const verdict of GATE_LABELS) {
      const arcs = gateArcs(others, verdict)
      if (arcs.length > 0 || verdict === 'green')
        outcomes.push({ kind: arcs[0]?.edge.label ? 'label' : 'finishes', arcs })
    }
  } else if (others.length > 0 && (isRouter(node) || !findNodeType(node))) {
    const byLabel = new Map<string | null, Arc[]>()
    for (const arc of others) {
      const label = arc.edge.label ?? null
      if (!byLabel.get(label)?.push(arc)) byLabel.set(label, [arc])
    }
    for (const [label, arcs] of byLabel) {
      if (label !== null) outcomes.push({ kind: 'label', arcs })
      else outcomes.push({ kind: 'otherwise', arcs: isRouter(node) ? arcs.slice(0, 1) : arcs })
    }
  } else outcomes.push({ kind: 'finishes', arcs: others })
  if (failing.length > 0) outcomes.push({ kind: 'fails', arcs: failing })
  return outcomes
}
