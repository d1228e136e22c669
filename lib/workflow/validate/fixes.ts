import type { Phrase } from '@/lib/base/language'
import type { Definition, Position, WorkflowEdge, WorkflowNode } from '../definition'
import { addressOf, type Op } from '../edits/ops'
import { placer } from '../placing'
import { type Fix, fixWith, type Problem } from './problem'

const ROW_HEIGHT = 120

export function removeEdge(edge: WorkflowEdge): Op {
  return { op: 'remove_edge', ...addressOf(edge) }
}

export function removeTheEdge(edge: WorkflowEdge): Fix {
  return fixWith({ en: 'Remove the edge', zh: '删除这条连线' }, [removeEdge(edge)])
}

export function changeTo(name: string): Phrase {
  return { en: `Change it to “${name}”`, zh: `改为“${name}”` }
}

export function changeSetting({ id }: WorkflowNode, setting: string, value: string | null): Fix | undefined {
  return value === null
    ? undefined
    : fixWith(changeTo(value), [{ op: 'update_node', id, set: { [setting]: value } }])
}

/** Where a node that a fix adds should go, if the workflow has been laid out. */
export function below({ position }: WorkflowNode, rows = 1): { position?: Position } {
  return position ? { position: { x: position.x + 40 * rows, y: position.y + ROW_HEIGHT * rows } } : {}
}

/** Moves the nodes that fixes add clear of the workflow's and of each other's. */
export function withFixesPlaced(problems: Problem[], { nodes }: Definition): Problem[] {
  const place = placer(nodes)
  return problems.map((problem) => {
    const { fix } = problem
    if (!fix?.ops.some(({ op }) => op === 'add_node')) return problem
    const ops = fix.ops.map((op) => (op.op === 'add_node' ? { ...op, node: place(op.node) } : op))
    return { ...problem, fix: { ...fix, ops } }
  })
}
