import { Choices } from '../analysis/choices'
import { Flow } from '../analysis/flow'
import { membersOf } from '../analysis/members'
import { type Read, readsOf } from '../analysis/node-values'
import type { DeclaredInput, Definition } from '../definition'
import { buildGraph, type Graph, type Vertex } from '../graph'
import type { Member } from '../nodes/node-type'
import { meantName } from '../slips'
import type { Setup } from './setup'

/** Edit distances worked out for one workflow. Past this, fixes stop guessing at typing slips. */
const COMPARISON_BUDGET = 20_000
/** Nodes analysed a second time, for fixes that look at what they would make. */
const LOOK_AHEAD_BUDGET = 4000

/** What the checks share about one workflow. */
export class Context {
  readonly definition: Definition
  readonly setup: Setup | undefined
  readonly graph: Graph
  readonly flow: Flow
  readonly choices: Choices
  readonly ids: Set<string>
  readonly inputs: Map<string, DeclaredInput>
  readonly reads: Map<Vertex, Read[]>
  private readonly givenIds = new Set<string>()
  private readonly members = new Map<Vertex, Map<string, Map<string, Member>>>()
  private comparisons = 0
  private lookedAhead = 0

  constructor(definition: Definition, setup: Setup | undefined) {
    this.definition = definition
    this.setup = setup
    this.graph = buildGraph(definition)
    this.flow = new Flow(this.graph)
    this.choices = new Choices(this.flow.order)
    this.ids = new Set(definition.nodes.map(({ id }) => id))
    this.inputs = new Map(definition.inputs?.map((input) => [input.key, input]))
    this.reads = new Map(this.flow.order.map((vertex) => [vertex, readsOf(vertex.node)]))
  }

  /** The known parts of what `writer` puts under `key`, by path. */
  membersOf(writer: Vertex, key: string): Map<string, Member> {
    const byKey = this.members.get(writer) ?? new Map<string, Map<string, Member>>()
    const found =
      byKey.get(key) ?? new Map(membersOf(writer.node, key, this.setup).map((each) => [each.path, each]))
    this.members.set(writer, byKey.set(key, found))
    return found
  }

  /** An id that neither a node nor another fix uses, so that several fixes can be applied together. */
  freeId(wanted: string): string {
    const stem = [...wanted].slice(0, 190).join('')
    let id = stem
    for (let count = 2; this.ids.has(id) || this.givenIds.has(id); count++) id = `${stem}_${count}`
    this.givenIds.add(id)
    return id
  }

  mayLookAhead(): boolean {
    this.lookedAhead += this.ids.size
    return this.lookedAhead <= LOOK_AHEAD_BUDGET
  }

  meant(typed: string, candidates: Iterable<string>): string | null {
    return meantName(typed, candidates, () => ++this.comparisons <= COMPARISON_BUDGET)
  }
}
