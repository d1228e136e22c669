import type { Definition, WorkflowEdge, WorkflowNode } from './definition'

export interface Vertex {
  id: string
  node: WorkflowNode
  /** In firing order: by `order`, then by target id. */
  outgoing: Arc[]
  /** Without back edges, which joins ignore. */
  incoming: Arc[]
  /** The innermost loop that holds the node. */
  loop: Loop | null
}

export interface Arc {
  edge: WorkflowEdge
  from: Vertex
  to: Vertex
  /** For a back edge, the loop whose next pass it starts. */
  repeats: Loop | null
  /** The outermost loop that the edge leaves. */
  leaves: Loop | null
}

export interface Loop {
  entry: Vertex
  /** Further ways in, which make the definition invalid. */
  otherEntries: Vertex[]
  /** Also those of inner loops. */
  members: Set<Vertex>
  exits: Arc[]
  parent: Loop | null
}

/** The part of a workflow that its start node reaches, with its loops found. */
export interface Graph {
  definition: Definition
  start: Vertex | null
  vertices: Map<string, Vertex>
  /** Outer loops come before the loops inside them. */
  loops: Loop[]
}

export function compareIds(a: string, b: string): number {
  return a < b ? -1 : Number(a > b)
}

/** Takes any definition: edges that name no node and repeated ids are left to the validator. */
export function buildGraph(definition: Definition): Graph {
  const all = new Map<string, Vertex>()
  for (const node of definition.nodes) {
    if (!all.has(node.id)) all.set(node.id, { id: node.id, node, outgoing: [], incoming: [], loop: null })
  }
  const edges = definition.edges.toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0) || compareIds(a.to, b.to))
  for (const edge of edges) {
    const [from, to] = [all.get(edge.from), all.get(edge.to)]
    if (from && to) from.outgoing.push({ edge, from, to, repeats: null, leaves: null })
  }
  const start = all.get(definition.start) ?? null
  const reached = new Set(start ? [start] : [])
  for (const vertex of reached) {
    for (const arc of vertex.outgoing) {
      arc.to.incoming.push(arc)
      reached.add(arc.to)
    }
  }
  const loops = findLoops(reached, start)
  for (const vertex of reached) vertex.incoming = vertex.incoming.filter((arc) => !arc.repeats)
  return { definition, start, vertices: new Map([...reached].map((vertex) => [vertex.id, vertex])), loops }
}

function findLoops(reached: Set<Vertex>, start: Vertex | null): Loop[] {
  const loops: Loop[] = []
  const search = (within: Set<Vertex>, parent: Loop | null): void => {
    for (const members of cyclesAmong(within, (arc) => !arc.repeats)) {
      const [entry, ...otherEntries] = [...members]
        .filter((vertex) => vertex === start || vertex.incoming.some((arc) => !members.has(arc.from)))
        .sort((a, b) => compareIds(a.id, b.id))
      if (entry) loops.push({ entry, otherEntries, members, exits: [], parent })
    }
  }
  search(reached, null)
  // The list grows as it is walked: without its back edges, a loop shows the loops inside it.
  for (const loop of loops) {
    for (const vertex of loop.members) {
      vertex.loop = loop
      for (const arc of vertex.outgoing) {
        if (arc.to === loop.entry) arc.repeats = loop
        if (loop.members.has(arc.to) || arc.leaves || arc.repeats) continue
        arc.leaves = loop
        loop.exits.push(arc)
      }
    }
    search(loop.members, loop)
  }
  return loops
}

/** The strongly connected groups that hold a cycle, by Tarjan's method with an explicit stack. */
function cyclesAmong(within: Set<Vertex>, follows: (arc: Arc) => boolean): Set<Vertex>[] {
  const marks = new Map<Vertex, { index: number; low: number; open: boolean }>()
  const unplaced: Vertex[] = []
  const groups: Set<Vertex>[] = []
  const enter = (vertex: Vertex) => {
    const mark = { index: marks.size, low: marks.size, open: true }
    marks.set(vertex, mark)
    const arcs = vertex.outgoing.filter((arc) => within.has(arc.to) && follows(arc))
    return { vertex, mark, arcs, next: 0, depth: unplaced.push(vertex) - 1 }
  }
  for (const root of within) {
    const path = marks.has(root) ? [] : [enter(root)]
    for (let frame = path.at(-1); frame; frame = path.at(-1)) {
      const target = frame.arcs[frame.next++]?.to
      if (target) {
        const seen = marks.get(target)
        if (!seen) path.push(enter(target))
        else if (seen.open) frame.mark.low = Math.min(frame.mark.low, seen.index)
        continue
      }
      path.pop()
      const caller = path.at(-1)
      if (caller) caller.mark.low = Math.min(caller.mark.low, frame.mark.low)
      if (frame.mark.low < frame.mark.index) continue
      const group = unplaced.splice(frame.depth)
      for (const member of group) marks.set(member, { ...frame.mark, open: false })
      if (group.length > 1 || frame.arcs.some((arc) => arc.to === arc.from)) groups.push(new Set(group))
    }
  }
  return groups
}

/** Each node comes after all that lead to it, back edges aside. */
export function inFlowOrder({ start }: Graph): Vertex[] {
  const order = start ? [start] : []
  const arrived = new Map<Vertex, number>()
  for (const vertex of order) {
    for (const { to, repeats } of vertex.outgoing) {
      if (repeats) continue
      const count = (arrived.get(to) ?? 0) + 1
      arrived.set(to, count)
      if (count === to.incoming.length) order.push(to)
    }
  }
  return order
}
