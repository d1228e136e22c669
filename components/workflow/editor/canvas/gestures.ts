import { layOut } from '@/components/workflow/canvas/layout'
import { isAppError } from '@/lib/base/errors'
import { isObject, parseJson } from '@/lib/base/json'
import {
  type Definition,
  type Position,
  readDefinition,
  type WorkflowEdge,
  type WorkflowNode,
} from '@/lib/workflow/definition'
import { applyOps } from '@/lib/workflow/edits/apply'
import { addressOf, type Op } from '@/lib/workflow/edits/ops'
import { freeName } from '@/lib/workflow/free-name'
import { freeSpot, ROW } from '@/lib/workflow/placing'
import { type Selection, selectedIn } from '../selection'

// What each gesture on the canvas amounts to, as edit operations.

export interface Board {
  definition: Definition
  positions: ReadonlyMap<string, Position>
}

export type Fragment = Pick<Definition, 'nodes' | 'edges'>

/** Past this many nodes below it, a new node stands aside, so that the edit stays small. */
const MOST_PUSHED_DOWN = 50
const ORIGIN = { x: 0, y: 0 }

export const edgeOf = (from: string, to: string, label: string | null): WorkflowEdge => ({
  from,
  to,
  ...(label !== null && { label }),
})

/** A start and nothing else, as a new workflow has. */
export function isBlank({ nodes, start }: Definition): boolean {
  return nodes.length === 1 && nodes[0]?.id === start
}

export function below({ positions }: Board, nodeId: string): Position {
  const { x, y } = positions.get(nodeId) ?? ORIGIN
  return freeSpot({ x, y: y + ROW }, positions.values())
}

export function adding({ definition }: Board, node: WorkflowNode, position: Position): Op[] {
  const hasStart = definition.nodes.some(({ id }) => id === definition.start)
  return [
    { op: 'add_node', node: { ...node, position: { x: Math.round(position.x), y: Math.round(position.y) } } },
    ...(hasStart || node.type === 'note'
      ? []
      : [{ op: 'update_workflow' as const, set: { start: node.id } }]),
  ]
}

/** The label stays on the first half, where it is chosen; what the edge delivers stays on the second. */
export function inserting(board: Board, node: WorkflowNode, edge: WorkflowEdge): Op[] {
  const { label, order, ...delivery } = edge
  const [from, to] = [board.positions.get(edge.from) ?? ORIGIN, board.positions.get(edge.to) ?? ORIGIN]
  const lower = [...board.positions].filter(([, { y }]) => y > from.y + ROW / 2)
  const push = to.y > from.y && to.y - from.y < 2 * ROW && lower.length <= MOST_PUSHED_DOWN
  const fansOut = board.definition.edges.filter((each) => each.from === edge.from).length > 1
  const wanted = { x: fansOut ? to.x : from.x, y: from.y + ROW }
  return [
    ...(push ? lower : []).map(
      ([id, { x, y }]): Op => ({ op: 'move_node', id, position: { x, y: y + ROW } }),
    ),
    ...adding(board, node, push ? wanted : freeSpot(wanted, board.positions.values())),
    { op: 'remove_edge', ...addressOf(edge) },
    {
      op: 'add_edge',
      edge: { ...edgeOf(edge.from, node.id, label ?? null), ...(order != null && { order }) },
    },
    { op: 'add_edge', edge: { ...delivery, from: node.id } },
  ]
}

export function removing({ definition }: Board, selection: Selection): Op[] {
  const { nodes, edges } = selectedIn(definition, selection)
  return [
    ...edges.map((edge): Op => ({ op: 'remove_edge', ...addressOf(edge) })),
    ...nodes.map(({ id }): Op => ({ op: 'remove_node', id })),
  ]
}

/** Notes are left where their writers put them. */
export function tidying({ definition, positions }: Board): Op[] {
  const laidOut = layOut({
    nodes: definition.nodes.filter(({ type }) => type !== 'note'),
    edges: definition.edges,
  })
  const [was, is] = [positions.get(definition.start) ?? ORIGIN, laidOut.get(definition.start) ?? ORIGIN]
  return [...laidOut].flatMap(([id, { x, y }]): Op[] => {
    const [position, before] = [{ x: x + was.x - is.x, y: y + was.y - is.y }, positions.get(id)]
    return position.x === before?.x && position.y === before.y ? [] : [{ op: 'move_node', id, position }]
  })
}

/** The selected nodes and the edges between them. */
export function copying({ definition, positions }: Board, selection: Selection): Fragment {
  const ids = new Set(selection.nodes)
  return {
    nodes: selectedIn(definition, selection).nodes.map((node) => ({
      ...node,
      position: positions.get(node.id),
    })),
    edges: definition.edges.filter(({ from, to }) => ids.has(from) && ids.has(to)),
  }
}

/** Copied nodes or a whole workflow file; `null` for any other text. */
export function readFragment(text: string): Fragment | null {
  try {
    const value = parseJson(text, 'The clipboard')
    const fragment = isObject(value)
      ? readDefinition({ start: '', nodes: value.nodes, edges: value.edges })
      : null
    return fragment?.nodes.length ? fragment : null
  } catch (error) {
    if (isAppError(error)) return null
    throw error
  }
}

/** A copy is made to be reworded, and its "yes" must not then mean what the original's does. */
function withoutTakenTopic(node: WorkflowNode, { nodes }: Definition): WorkflowNode {
  if (node.topic == null || !nodes.some(({ topic }) => topic === node.topic)) return node
  const { topic: _, sharesTopic: __, ...rest } = node
  return rest
}

/** Ids that are taken change, and so does what refers to them among the pasted nodes. */
export function pasting(board: Board, fragment: Fragment, corner: Position): { ops: Op[]; ids: string[] } {
  const here = new Set(board.definition.nodes.map(({ id }) => id))
  const unique = new Map(fragment.nodes.map((node) => [node.id, withoutTakenTopic(node, board.definition)]))
  const taken = new Set([...here, ...unique.keys()])
  const renames = [...unique.keys()]
    .filter((id) => here.has(id))
    .map((id): Op => {
      const to = freeName(id, taken)
      taken.add(to)
      return { op: 'rename_node', id, to }
    })
  const inner = fragment.edges.filter(({ from, to }) => unique.has(from) && unique.has(to))
  const whole = { start: '', nodes: [...unique.values()], edges: inner }
  const { nodes, edges } = renames.length > 0 ? applyOps(whole, renames) : whole
  const places = nodes.every(({ position }) => position)
    ? new Map(nodes.map(({ id, position }) => [id, position ?? ORIGIN]))
    : layOut({ nodes, edges })
  const [left, top] = (['x', 'y'] as const).map((axis) =>
    Math.min(...[...places.values()].map((place) => place[axis])),
  )
  const at = freeSpot(corner, board.positions.values())
  return {
    ids: nodes.map(({ id }) => id),
    ops: [
      ...nodes.map((node): Op => {
        const { x, y } = places.get(node.id) ?? ORIGIN
        return {
          op: 'add_node',
          node: { ...node, position: { x: at.x + x - (left ?? 0), y: at.y + y - (top ?? 0) } },
        }
      }),
      ...edges.map((edge): Op => ({ op: 'add_edge', edge })),
    ],
  }
}
