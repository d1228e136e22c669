import type { Definition, WorkflowEdge, WorkflowNode } from '@/lib/workflow/definition'
import type { Op } from '@/lib/workflow/edits/ops'
import { edgeId } from '../canvas/elements'

/** Node ids, and edges by `edgeId`. */
export interface Selection {
  nodes: string[]
  edges: string[]
}

export const NOTHING: Selection = { nodes: [], edges: [] }

export const ofNodes = (...nodes: string[]): Selection => ({ nodes, edges: [] })
export const ofEdge = (edge: WorkflowEdge): Selection => ({ nodes: [], edges: [edgeId(edge)] })

/** What is selected and still exists. */
export function selectedIn(
  definition: Definition,
  selection: Selection,
): { nodes: WorkflowNode[]; edges: WorkflowEdge[] } {
  const [nodes, edges] = [new Set(selection.nodes), new Set(selection.edges)]
  return {
    // `delete`, so that a repeated id counts once.
    nodes: definition.nodes.filter(({ id }) => nodes.delete(id)),
    edges: edges.size > 0 ? definition.edges.filter((edge) => edges.delete(edgeId(edge))) : [],
  }
}

/** Keeps a node selected through a change of its id. */
export function following(selection: Selection, ops: Op[]): Selection {
  const renames = ops.filter((op) => op.op === 'rename_node')
  if (renames.length === 0) return selection
  const renamed = (start: string): string => renames.reduce((id, op) => (id === op.id ? op.to : id), start)
  return { ...selection, nodes: selection.nodes.map(renamed) }
}
