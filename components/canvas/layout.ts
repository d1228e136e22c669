import { Graph, layout } from '@dagrejs/dagre'
import type { Definition, Position } from '@/lib/workflow/definition'

export const NODE_SIZE = { width: 216, height: 52 }
const GAP = { across: 28, down: 48 }

/** Top-left corners for every node, flowing downwards. */
export function layOut({ nodes, edges }: Pick<Definition, 'nodes' | 'edges'>): Map<string, Position> {
  const graph = new Graph()
  graph.setGraph({ nodesep: GAP.across, ranksep: GAP.down, edgesep: GAP.across })
  // By index: dagre keeps ids as keys of plain objects, where "constructor" would not be safe.
  const indexes = new Map(nodes.map(({ id }, index) => [id, `n${index}`]))
  for (const index of indexes.values()) graph.setNode(index, { ...NODE_SIZE })
  for (const { from, to } of edges) {
    const [source, target] = [indexes.get(from), indexes.get(to)]
    if (source && target && source !== target) graph.setEdge(source, target, {})
  }
  layout(graph)
  return new Map(
    [...indexes].map(([id, index]) => {
      const { x, y } = graph.node(index)
      return [id, { x: Math.round(x - NODE_SIZE.width / 2), y: Math.round(y - NODE_SIZE.height / 2) }]
    }),
  )
}

/** Where each node stands: its own position, or a laid-out one clear of those that have theirs. */
export function positionsOf(definition: Pick<Definition, 'nodes' | 'edges'>): Map<string, Position> {
  const placed = definition.nodes.flatMap(({ id, position }) => (position ? [[id, position] as const] : []))
  const unplaced = definition.nodes.filter(({ position }) => !position)
  if (unplaced.length === 0) return new Map(placed)
  const left =
    placed.length > 0 ? Math.max(...placed.map(([, { x }]) => x)) + NODE_SIZE.width + 2 * GAP.across : 0
  const laidOut = [...layOut({ nodes: unplaced, edges: definition.edges })]
  return new Map([...placed, ...laidOut.map(([id, { x, y }]) => [id, { x: x + left, y }] as const)])
}
