import type { WorkflowEdge } from '../definition'
import { type Arc, type Graph, inFlowOrder, type Vertex } from '../graph'
import { pathParts } from '../path'
import { isErrorEdge } from '../vocabulary'
import { namespaceKeyOf, type Writes, writesOf } from './node-values'

/** Where the value under a key may come from. The search along each path stops at the nearest write. */
export interface Origins {
  /** Nodes that output it. */
  writers: Set<Vertex>
  /** A node whose edge, failure or join adds it to the payload. */
  addedAt: Vertex | null
  /** Some node on the way may write anything. */
  open: boolean
  /** The run's input gets here with no write in between. */
  fromInput: boolean
  /** An edge whose mapping leaves it out. */
  droppedBy: Arc | null
}

interface Stop {
  vertex: Vertex
  rank: number
  writes: Writes
  namespaceKey: string | null
  /** With back edges. */
  ways: Way[]
  /** One bit for each rank. */
  upstream: Uint32Array
  lastSearch: number
}

interface Way {
  arc: Arc
  from: Stop
  failure: boolean
  mapping: WorkflowEdge['mapping']
}

export function isSupplied({ writers, addedAt }: Origins): boolean {
  return writers.size > 0 || addedAt !== null
}

/** Follows values along the edges, as the scheduler would carry them. */
export class Flow {
  readonly order: Vertex[]
  /** For each key, the nodes that output it, in flow order. */
  readonly writers = new Map<string, Vertex[]>()
  /** Every key that a node, an edge, a failure or a join puts into a payload. */
  readonly keys = new Set<string>()
  private readonly stops = new Map<Vertex, Stop>()
  private readonly ways = new Map<Arc, Way>()
  /** For each key, the rank before which nothing can have written it. */
  private readonly firstRanks = new Map<string, number>()
  /** Before they are written, all keys have the same origins, and share the entry `null`. */
  private readonly known = new Map<string | null, Map<Stop, Origins>>()
  private readonly upstreamBits: Uint32Array
  private searches = 0

  constructor(graph: Graph) {
    this.order = inFlowOrder(graph)
    this.upstreamBits = new Uint32Array(this.order.length * ((this.order.length >> 5) + 1))
    for (const vertex of this.order) this.addStop(vertex)
    for (const { outgoing } of this.order) for (const arc of outgoing) this.addWay(arc)
  }

  /** Whether a path leads from `earlier` to `later`, back edges aside. */
  leadsTo(earlier: Vertex, later: Vertex): boolean {
    const { rank } = this.stop(earlier)
    return ((this.stop(later).upstream[rank >> 5] as number) & (1 << rank)) !== 0
  }

  areParallel(one: Vertex, other: Vertex): boolean {
    return one !== other && !this.leadsTo(one, other) && !this.leadsTo(other, one)
  }

  rankOf(vertex: Vertex): number {
    return this.stop(vertex).rank
  }

  /** In the node's input. */
  originsAt(vertex: Vertex, key: string): Origins {
    const end = this.stop(vertex)
    const shared = end.rank < this.firstRank(key) ? null : key
    const known = this.known.get(shared) ?? new Map<Stop, Origins>()
    this.known.set(shared, known)
    const found = known.get(end) ?? this.search(end, key, known)
    known.set(end, found)
    return found
  }

  /** In what the edge delivers or, with `unmapped`, in what its mapping reads from. */
  originsAlong(arc: Arc, key: string, unmapped = false): Origins {
    const origins = noOrigins()
    const way = this.ways.get(arc) as Way
    const passes = (unmapped || passesEdge(way, key, origins)) && passesNode(way, key, origins)
    if (passes) merge(origins, this.originsAt(arc.from, key))
    return origins
  }

  private search(end: Stop, key: string, known: Map<Stop, Origins>): Origins {
    const origins = noOrigins()
    const firstRank = this.firstRank(key)
    const [pending, unwritten]: [Stop[], Stop[]] = [[end], []]
    end.lastSearch = ++this.searches
    for (let stop = pending.pop(); stop; stop = pending.pop()) {
      const earlier = known.size > 0 && known.get(stop)
      if (earlier) {
        merge(origins, earlier)
        continue
      }
      if (stop.rank < firstRank && end.rank >= firstRank) {
        unwritten.push(stop)
        continue
      }
      if (stop.namespaceKey === key) origins.addedAt ??= stop.vertex
      if (stop.rank === 0) origins.fromInput = true
      for (const way of stop.ways) {
        if (!passesEdge(way, key, origins) || !passesNode(way, key, origins)) continue
        if (way.from.lastSearch !== this.searches) pending.push(way.from)
        way.from.lastSearch = this.searches
      }
    }
    for (const { vertex } of unwritten) merge(origins, this.originsAt(vertex, key))
    return origins
  }

  private firstRank(key: string): number {
    return this.firstRanks.get(key) ?? Number.POSITIVE_INFINITY
  }

  /** A back edge can carry a value as far up as the entry of the outermost loop. */
  private addKey(key: string, vertex: Vertex): void {
    let earliest = vertex
    for (let { loop } = vertex; loop; loop = loop.parent) earliest = loop.entry
    this.keys.add(key)
    this.firstRanks.set(key, Math.min(this.firstRank(key), this.stops.get(earliest)?.rank ?? 0))
  }

  private addStop(vertex: Vertex): void {
    const words = (this.order.length >> 5) + 1
    const upstream = this.upstreamBits.subarray(this.stops.size * words, (this.stops.size + 1) * words)
    for (const { from } of vertex.incoming) {
      const { rank, upstream: further } = this.stop(from)
      for (let word = 0; word <= rank >> 5; word++) {
        const itself = word === rank >> 5 ? 1 << rank : 0
        upstream[word] = (upstream[word] as number) | (further[word] as number) | itself
      }
    }
    const [writes, namespaceKey] = [writesOf(vertex.node), namespaceKeyOf(vertex.node)]
    const rank = this.stops.size
    this.stops.set(vertex, { vertex, rank, writes, namespaceKey, ways: [], upstream, lastSearch: 0 })
    if (namespaceKey !== null) this.addKey(namespaceKey, vertex)
    for (const key of writes.keys) {
      this.addKey(key, vertex)
      if (!this.writers.get(key)?.push(vertex)) this.writers.set(key, [vertex])
    }
  }

  private addWay(arc: Arc): void {
    const { edge, from, to } = arc
    const mapped = Object.keys(edge.mapping ?? {})
    const failure = isErrorEdge(edge, from.node)
    const way = { arc, from: this.stop(from), failure, mapping: mapped.length > 0 ? edge.mapping : null }
    this.ways.set(arc, way)
    this.stop(to).ways.push(way)
    for (const key of [...mapped, ...Object.keys(edge.const ?? {})]) this.addKey(key, from)
    if (failure) this.addKey('error', from)
  }

  private stop(vertex: Vertex): Stop {
    return this.stops.get(vertex) as Stop
  }
}

/** Whether the search goes on past the edge's own settings. If not, notes why. */
function passesEdge({ arc, mapping }: Way, key: string, origins: Origins): boolean {
  const fixed = arc.edge.const && Object.hasOwn(arc.edge.const, key)
  if (!fixed && !mapping) return true
  const path = mapping && Object.hasOwn(mapping, key) ? pathParts(mapping[key] as string) : null
  if (!fixed && path?.length === 1 && path[0] === key) return true
  if (fixed || path) origins.addedAt ??= arc.from
  else origins.droppedBy ??= arc
  return false
}

function passesNode({ from, failure }: Way, key: string, origins: Origins): boolean {
  if (failure) {
    if (key === 'error') origins.addedAt ??= from.vertex
    return key !== 'error'
  }
  origins.open ||= from.writes.open
  if (!from.writes.keys.has(key)) return true
  origins.writers.add(from.vertex)
  return false
}

function noOrigins(): Origins {
  return { writers: new Set(), addedAt: null, open: false, fromInput: false, droppedBy: null }
}

function merge(into: Origins, other: Origins): void {
  for (const writer of other.writers) into.writers.add(writer)
  into.addedAt ??= other.addedAt
  into.open ||= other.open
  into.fromInput ||= other.fromInput
  into.droppedBy ??= other.droppedBy
}
