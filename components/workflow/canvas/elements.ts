import { type Edge, MarkerType, type Node } from '@xyflow/react'
import { jsonEqual } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import {
  type Definition,
  type Position,
  typeOf,
  type WorkflowEdge,
  type WorkflowNode,
} from '@/lib/workflow/definition'
import { sizeOf } from '@/lib/workflow/placing'
import { isRouter } from '@/lib/workflow/vocabulary'
import { captionOf } from './caption'
import { laneOf } from './lanes'
import { handleId, handlesOf, type Outlet, outletOf, spareOutlets } from './outlets'
import type { NodeStatus } from './status-icon'

export type Difference = 'added' | 'removed' | 'changed' | 'moved'

/** What a particular view shows on a node, beyond the node itself. */
export type NodeMarks = {
  status?: NodeStatus
  errors?: number
  warnings?: number
  difference?: Difference
}

export type CardData = NodeMarks & {
  nodeId: string
  /** For a note, its text. */
  title: string
  type: string
  start: boolean
  router: boolean
  outlets: Outlet[]
}
export type CardNode = Node<CardData, 'card' | 'note'>

export type LinkLook = 'faint' | Difference
export type LinkEdge = Edge<
  { edge: WorkflowEdge; lane: number | null; look?: LinkLook; failure: boolean },
  'link'
>

export interface Elements {
  nodes: CardNode[]
  edges: LinkEdge[]
}

/** React Flow puts ids into CSS selectors, where a quote would break them. */
export const flowId = (nodeId: string): string => encodeURIComponent(nodeId)
export const nodeIdOf = (id: string): string => decodeURIComponent(id)

export function edgeId({ from, to, label }: WorkflowEdge): string {
  return [flowId(from), flowId(to), handleId(label ?? null)].join('>')
}

interface Options {
  positions: ReadonlyMap<string, Position>
  language: Language
  /** Adds the handles from which new edges are drawn. */
  editable?: boolean
  marksOf?(nodeId: string): NodeMarks
  lookOf?(edge: WorkflowEdge): LinkLook | undefined
}

const ARROW = { type: MarkerType.ArrowClosed, width: 14, height: 14, color: 'var(--color-edge)' }

/** A definition as React Flow draws it. Repeated ids and dangling edges are left to the validator. */
export function elementsOf(definition: Definition, options: Options): Elements {
  const { positions, language, editable = false } = options
  const at = (id: string): Position => positions.get(id) ?? { x: 0, y: 0 }
  const nodes = new Map<string, { node: WorkflowNode; outgoing: WorkflowEdge[] }>()
  for (const node of definition.nodes) if (!nodes.has(node.id)) nodes.set(node.id, { node, outgoing: [] })
  const isCard = (id: string): boolean => nodes.has(id) && nodes.get(id)?.node.type !== 'note'
  const cards = [...nodes.keys()]
    .filter(isCard)
    .map(at)
    .sort((a, b) => a.y - b.y)

  const edges = new Map<string, LinkEdge>()
  for (const edge of definition.edges) {
    const source = nodes.get(edge.from)
    if (!source || !isCard(edge.from) || !isCard(edge.to)) continue
    source.outgoing.push(edge)
    const outlet = outletOf(edge, source.node)
    edges.set(edgeId(edge), {
      id: edgeId(edge),
      type: 'link',
      source: flowId(edge.from),
      target: flowId(edge.to),
      sourceHandle: handleId(outlet),
      markerEnd: ARROW,
      ariaLabel: `${edge.from} → ${edge.to}`,
      data: {
        edge,
        lane: laneOf(at(edge.from), at(edge.to), cards),
        look: options.lookOf?.(edge),
        failure: outlet === 'error' && !isRouter(source.node),
      },
    })
  }

  function cardOf({ node, outgoing }: { node: WorkflowNode; outgoing: WorkflowEdge[] }): CardNode {
    const [note, router, size] = [node.type === 'note', isRouter(node), sizeOf(node)]
    // From left to right as their targets stand, so that edges do not cross.
    const used = outgoing.sort((a, b) => at(a.to).x - at(b.to).x).map((edge) => outletOf(edge, node))
    const outlets = [...new Set(editable ? [...used, ...spareOutlets(node, used)] : used)]
    const title = captionOf(node)[language]
    return {
      id: flowId(node.id),
      type: note ? 'note' : 'card',
      position: at(node.id),
      ...size,
      measured: size,
      zIndex: note ? -1 : undefined,
      handles: note ? [] : handlesOf(outlets, editable && router),
      ariaLabel: title || node.id,
      data: {
        nodeId: node.id,
        title,
        type: typeOf(node),
        start: node.id === definition.start,
        router,
        outlets,
        ...options.marksOf?.(node.id),
      },
    }
  }
  return { nodes: [...nodes.values()].map(cardOf), edges: [...edges.values()] }
}

/** Hands back the earlier object for each element that is unchanged, which React Flow then does not redraw. */
export function reusing<Element extends { id: string }>(earlier: Element[], elements: Element[]): Element[] {
  const byId = new Map(earlier.map((element) => [element.id, element]))
  return elements.map((element) => {
    const before = byId.get(element.id)
    return before && jsonEqual(before, element) ? before : element
  })
}
