import { namespaceKeyOf } from '../analysis/node-values'
import { renameReferences } from '../analysis/rename'
import {
  checkCodeSize,
  type Definition,
  definitionSchema,
  edgeSchema,
  nodeSchema,
  type WorkflowEdge,
  type WorkflowNode,
} from '../definition'
import { changedFields, edgeKey, type FieldEdit, keysOf, ownValue, pairKey, withFields } from './fields'
import { KeyedList, Mentions, type Slot } from './keyed-list'
import type { Op, OpOf } from './ops'
import * as refuse from './refusals'

/** Files the joins that keep each source's values under its id. No id holds a tab. */
const NAMESPACED = '\tnamespaced'

type EdgeAddress = Pick<WorkflowEdge, 'from' | 'to' | 'label'>

/** What a rename changed besides the node's id and the ends of its edges. */
export interface Rewrites {
  nodes: { id: string; keys: string[] }[]
  edges: { edge: WorkflowEdge; keys: string[] }[]
  start: boolean
}

/**
 * A definition opened for a batch of operations, each of which costs what it touches. One that is
 * refused changes nothing.
 *
 * A file may repeat an id or an edge. A change then goes to the first, which is the one that runs;
 * removing or renaming takes the last, and leaves the edges with the first.
 */
export class Draft {
  private settings: Definition
  private readonly nodes: KeyedList<WorkflowNode>
  private readonly edges: KeyedList<WorkflowEdge>
  private mentions: { nodes: Mentions<WorkflowNode>; edges: Mentions<WorkflowEdge> } | null = null

  constructor(definition: Definition) {
    this.settings = definition
    this.nodes = new KeyedList(definition.nodes, (node) =>
      namespaceKeyOf(node) === null ? [node.id] : [node.id, NAMESPACED],
    )
    this.edges = new KeyedList(definition.edges, (edge) => [edge.from, edge.to, pairKey(edge), edgeKey(edge)])
  }

  definition(): Definition {
    return { ...this.settings, nodes: this.nodes.items(), edges: this.edges.items() }
  }

  apply(op: Op): void {
    if (op.op === 'add_node') this.addNode(op)
    else if (op.op === 'update_node') this.updateNode(op.id, op)
    else if (op.op === 'replace_text') this.replaceText(op)
    else if (op.op === 'rename_node') this.rename(op)
    else if (op.op === 'move_node') this.updateNode(op.id, { set: { position: op.position } })
    else if (op.op === 'remove_node') this.removeNode(op.id)
    else if (op.op === 'add_edge') this.addEdge(op)
    else if (op.op === 'update_edge') this.updateEdge(op)
    else if (op.op === 'remove_edge') this.edges.remove(this.edgesAt(op).last)
    else this.updateSettings(op)
  }

  has(id: string): boolean {
    return this.nodes.find(id).length > 0
  }

  edgeAt(address: EdgeAddress): WorkflowEdge {
    return this.edgesAt(address).first.item
  }

  rename({ id, to }: OpOf<'rename_node'>): Rewrites {
    const { first, last } = this.nodesAt(id)
    const rewrites: Rewrites = { nodes: [], edges: [], start: false }
    if (to === id) return rewrites
    if (this.has(to)) throw refuse.idTaken(to)
    refuse.storable(nodeSchema, { id: to })
    if (first === last) {
      this.rewriteReferences(last, to, rewrites)
      const end = (name: string): string => (name === id ? to : name)
      for (const slot of this.edges.find(id)) {
        this.edges.replace(slot, { ...slot.item, from: end(slot.item.from), to: end(slot.item.to) })
      }
      rewrites.start = this.settings.start === id
      if (rewrites.start) this.settings = { ...this.settings, start: to }
    }
    this.putNode(last, { ...last.item, id: to })
    return rewrites
  }

  /** Hands over only what may refer to the node, and the joins that give a path its meaning. */
  private rewriteReferences(renamed: Slot<WorkflowNode>, to: string, rewrites: Rewrites): void {
    const { id } = renamed.item
    this.mentions ??= { nodes: new Mentions(this.nodes.all()), edges: new Mentions(this.edges.all()) }
    const nodes = [
      ...new Set([renamed, ...this.nodes.find(NAMESPACED), ...this.mentions.nodes.candidatesFor(id)]),
    ]
    const edges = this.mentions.edges.candidatesFor(id)
    const part = {
      ...this.settings,
      nodes: nodes.map(({ item }) => item),
      edges: edges.map(({ item }) => item),
    }
    const rewritten = renameReferences(part, id, to)
    nodes.forEach((slot, index) => {
      const node = rewritten.nodes[index] as WorkflowNode
      const keys = changedFields(slot.item, node).map(({ key }) => key)
      if (keys.length === 0) return
      rewrites.nodes.push({ id: slot.item.id, keys })
      this.putNode(slot, node)
    })
    edges.forEach((slot, index) => {
      const edge = rewritten.edges[index] as WorkflowEdge
      const keys = changedFields(slot.item, edge).map(({ key }) => key)
      if (keys.length === 0) return
      rewrites.edges.push({ edge: slot.item, keys })
      this.putEdge(slot, edge)
    })
  }

  private addNode({ node, index, duplicate }: OpOf<'add_node'>): void {
    checkCodeSize(refuse.storable(nodeSchema, node))
    if (this.has(node.id) && !duplicate) throw refuse.idTaken(node.id)
    const slot = this.nodes.insert(node, index)
    this.mentions?.nodes.add(slot)
  }

  private updateNode(id: string, edit: FieldEdit): void {
    const slot = this.nodesAt(id).first
    const node = withFields(slot.item, edit)
    if (node.id !== id) throw refuse.idIsFixed()
    if (node.code !== slot.item.code) checkCodeSize(node)
    this.putNode(slot, refuse.storable(nodeSchema, node))
  }

  private replaceText({ id, field, old, new: replacement }: OpOf<'replace_text'>): void {
    const text = ownValue(this.nodesAt(id).first.item, field)
    if (typeof text !== 'string') throw refuse.notText(id, field)
    const at = text.indexOf(old)
    if (at < 0) throw refuse.textNotFound(id, field)
    if (at !== text.lastIndexOf(old)) throw refuse.textNotUnique(id, field)
    this.updateNode(id, { set: { [field]: text.slice(0, at) + replacement + text.slice(at + old.length) } })
  }

  private removeNode(id: string): void {
    const { first, last } = this.nodesAt(id)
    this.nodes.remove(last)
    if (first === last) for (const slot of this.edges.find(id)) this.edges.remove(slot)
  }

  private addEdge({ edge, index, duplicate }: OpOf<'add_edge'>): void {
    refuse.storable(edgeSchema, edge)
    if (!duplicate) this.requireFree(edge)
    const slot = this.edges.insert(edge, index)
    this.mentions?.edges.add(slot)
  }

  private updateEdge(op: OpOf<'update_edge'>): void {
    const slot = this.edgesAt(op).first
    const edge = refuse.storable(edgeSchema, withFields(slot.item, op))
    if (edgeKey(edge) !== edgeKey(slot.item)) this.requireFree(edge)
    this.putEdge(slot, edge)
  }

  private updateSettings(edit: FieldEdit): void {
    const fixed = keysOf(edit).find((key) => key === 'nodes' || key === 'edges')
    if (fixed) throw refuse.graphIsFixed(fixed)
    const settings = withFields(this.settings, edit)
    refuse.storable(definitionSchema, { ...settings, nodes: [], edges: [] })
    this.settings = settings
  }

  private putNode(slot: Slot<WorkflowNode>, node: WorkflowNode): void {
    this.nodes.replace(slot, node)
    this.mentions?.nodes.add(slot)
  }

  private putEdge(slot: Slot<WorkflowEdge>, edge: WorkflowEdge): void {
    this.edges.replace(slot, edge)
    this.mentions?.edges.add(slot)
  }

  private requireFree(edge: WorkflowEdge): void {
    if (this.edges.find(edgeKey(edge)).length > 0) throw refuse.edgeTaken(edge)
  }

  private nodesAt(id: string): Outermost<WorkflowNode> {
    const found = outermost(this.nodes.find(id, true))
    if (found) return found
    throw refuse.noSuchNode(id)
  }

  private edgesAt(address: EdgeAddress): Outermost<WorkflowEdge> {
    const exact = outermost(this.edges.find(edgeKey(address), true))
    if (exact) return exact
    const joining = address.label === undefined ? this.edges.find(pairKey(address), true) : []
    const edges = joining.map(({ item }) => item)
    if (new Set(edges.map(edgeKey)).size > 1) throw refuse.severalEdges(address, edges)
    const only = outermost(joining)
    if (only) return only
    throw refuse.noSuchEdge(address)
  }
}

interface Outermost<Item> {
  first: Slot<Item>
  last: Slot<Item>
}

function outermost<Item>(slots: Slot<Item>[]): Outermost<Item> | null {
  const [first, last] = [slots[0], slots.at(-1)]
  return first && last ? { first, last } : null
}
