import { edgeId } from '@/components/workflow/canvas/elements'
import type { Definition, WorkflowEdge, WorkflowNode } from '@/lib/workflow/definition'
import { type Renames, traced } from '@/lib/workflow/edits/renames'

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

/** Keeps a node selected through changes of its id. */
export function following(selection: Selection, steps: Renames[]): Selection {
  return { ...selection, nodes: selection.nodes.flatMap((id) => traced(id, steps) ?? []) }
}

/** The same through changes of a node's id, so that its form keeps the focus. */
export function identityOf(id: string, steps: Renames[]): string {
  let earlier = id
  for (const [index, step] of [...steps.entries()].reverse()) {
    const from = [...step].find(([, to]) => to === earlier)?.[0]
    if (from === undefined && step.has(earlier)) return `${index}\t${earlier}`
    earlier = from ?? earlier
  }
  return earlier
}
