import { type NodeHandle, Position as Side } from '@xyflow/react'
import type { WorkflowEdge, WorkflowNode } from '@/lib/workflow/definition'
import { GATE_LABELS } from '@/lib/workflow/gates'
import { NODE_SIZE } from '@/lib/workflow/placing'
import { isErrorEdge, isGate, isRouter } from '@/lib/workflow/vocabulary'

/** A way out of a node: an edge label, or `null` for edges without one. */
export type Outlet = string | null

/** The handle of a branch from which a new label is drawn. */
export const NEW_OUTLET = 'new'
export const HANDLE_SIZE = 12

/** Only a router or a gate reads labels; on any other node, only `error` means something. */
export function outletOf(edge: WorkflowEdge, source: WorkflowNode): Outlet {
  return isRouter(source) || isGate(source) || isErrorEdge(edge, source) ? (edge.label ?? null) : null
}

/** Those that the editor offers before an edge uses them. A gate's unlabelled edges are its green ones. */
export function spareOutlets(node: WorkflowNode, used: Outlet[]): Outlet[] {
  if (!isGate(node)) return [null]
  return GATE_LABELS.filter((label) => label !== 'green' || !used.includes(null))
}

export function handleId(outlet: Outlet): string {
  // Encoded because React Flow puts the id into a CSS selector.
  return outlet === null ? 'out' : `out-${encodeURIComponent(outlet.toWellFormed())}`
}

export function outletOfHandle(id: string | null | undefined): Outlet {
  return id?.startsWith('out-') ? decodeURIComponent(id.slice('out-'.length)) : null
}

/** How far along the card's lower side an outlet sits, from 0 to 1. */
export function shareOf(index: number, count: number): number {
  return (index + 0.5) / count
}

/** Given up front, so that edges can be drawn without first measuring every node on the page. */
export function handlesOf(outlets: Outlet[], takesNew: boolean): NodeHandle[] {
  const { width, height } = NODE_SIZE
  const at = (x: number, y: number) => ({
    x: x - HANDLE_SIZE / 2,
    y: y - HANDLE_SIZE / 2,
    width: HANDLE_SIZE,
    height: HANDLE_SIZE,
  })
  const type = 'source' as const
  return [
    { type: 'target', position: Side.Top, ...at(width / 2, 0) },
    ...outlets.map((outlet, index) => ({
      id: handleId(outlet),
      type,
      position: Side.Bottom,
      ...at(width * shareOf(index, outlets.length), height),
    })),
    ...(takesNew ? [{ id: NEW_OUTLET, type, position: Side.Right, ...at(width, height / 2) }] : []),
  ]
}
