import { Graph, layout } from '@dagrejs/dagre'
import type { Definition, Position } from '@/lib/workflow/definition'
import type { Op } from '@/lib/workflow/edits/ops'
import { COLUMN, freeSpot, GAP, NODE_SIZE, ROW, sizeOf } from '@/lib/workflow/placing'

type Parts = Pick<Definition, 'nodes' | 'edges'>

/** dagre takes about a millisecond a node, during which the page is frozen. */
const MOST_FOR_DAGRE = 250

/** Top-left corners for every node, flowing downwards. */
export function layOut(parts: Parts): Map<string, Position> {
  return parts.nodes.length + parts.edges.length / 2 > 1.5 * MOST_FOR_DAGRE ? inRows(parts) : withDagre(parts)
}

function withDagre({ nodes, edges }: Parts): Map<string, Position> {
  const graph = new Graph()
  graph.setGraph({ nodesep: GAP.across, ranksep: GAP.down, edgesep: GAP.across })
  // By index: dagre keeps ids as keys of plain objects, where "constructor" would not be safe.
  const keys = new Map(nodes.map(({ id }, index) => [id, `n${index}`]))
  for (const node of nodes) graph.setNode(keys.get(node.id) as string, { ...sizeOf(node) })
  for (const { from, to } of edges) {
    const [source, target] = [keys.get(from), keys.get(to)]
    if (source && target && source !== target) graph.setEdge(source, target, {})
  }
  layout(graph)
  return new Map(
    [...keys].map(([id, key]) => {
      const { x, y, width, height } = graph.node(key)
      // Mirrored, because dagre puts a node's first edge on the right.
      return [id, { x: 0 - Math.round(x + width / 2), y: Math.round(y - height / 2) }]
    }),
  )
}

/** A plainer layout in linear time: each node a row below its lowest source, and each row centred. */
function inRows({ nodes, edges }: Parts): Map<string, Position> {
  const marks = new Map(nodes.map(({ id }) => [id, { id, targets: [] as string[], waiting: 0, row: 0 }]))
  for (const { from, to } of edges) {
    const [source, target] = [marks.get(from), marks.get(to)]
    if (!source || !target) continue
    source.targets.push(to)
    target.waiting++
  }
  const ready = [...marks.values()].filter(({ waiting }) => waiting === 0)
  const reached = new Set<string>()
  const rows: string[][] = []
  while (marks.size > 0) {
    // With nothing ready, what is left waits on a cycle: go on at the node where it was entered.
    const mark = ready.pop() ?? marks.get(reached.values().next().value ?? '') ?? marks.values().next().value
    if (!mark || !marks.delete(mark.id)) continue
    reached.delete(mark.id)
    rows[mark.row] ??= []
    rows[mark.row]?.push(mark.id)
    for (const target of mark.targets.toReversed().flatMap((id) => marks.get(id) ?? [])) {
      target.row = Math.max(target.row, mark.row + 1)
      reached.add(target.id)
      if (--target.waiting === 0) ready.push(target)
    }
  }
  return new Map(
    rows.flatMap((ids, row) =>
      ids.map((id, column) => [id, { x: (column - ids.length / 2) * COLUMN, y: row * ROW }] as const),
    ),
  )
}

/**
 * Where each node stands: at its own position, else where it was `shown` before, else laid out. A few
 * newcomers, as a program adds them, go below their sources; a whole file is laid out at once.
 */
export function positionsOf(
  { nodes, edges }: Parts,
  shown?: ReadonlyMap<string, Position>,
): Map<string, Position> {
  const positions = new Map<string, Position>()
  for (const { id, position } of nodes) {
    const known = position ?? shown?.get(id)
    if (known) positions.set(id, known)
  }
  const unplaced = nodes.filter(({ id }) => !positions.has(id))
  if (unplaced.length > positions.size) {
    const laidOut = layOut({ nodes: unplaced, edges })
    const xs = (places: Map<string, Position>): number[] => [...places.values()].map(({ x }) => x)
    const shift =
      positions.size > 0 ? Math.max(...xs(positions)) + 2 * NODE_SIZE.width - Math.min(...xs(laidOut)) : 0
    for (const [id, { x, y }] of laidOut) positions.set(id, { x: x + shift, y })
    return positions
  }
  for (const { id } of unplaced) {
    const source = positions.get(edges.find(({ from, to }) => to === id && positions.has(from))?.from ?? '')
    const wanted = source
      ? { x: source.x, y: source.y + ROW }
      : (positions.values().next().value ?? { x: 0, y: 0 })
    positions.set(id, freeSpot(wanted, positions.values()))
  }
  return positions
}

/** Stores where the nodes without a position are shown. */
export function pinningOps(
  parts: Parts,
  positions: ReadonlyMap<string, Position> = positionsOf(parts),
): Op[] {
  const unplaced = new Set(parts.nodes.flatMap(({ id, position }) => (position ? [] : id)))
  return [...positions].flatMap(([id, position]): Op[] =>
    unplaced.has(id) ? [{ op: 'move_node', id, position }] : [],
  )
}
