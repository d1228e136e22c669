import { type NodeHandle, Position as Side } from '@xyflow/react'
import type { WorkflowEdge } from '@/lib/workflow/definition'
import { NODE_SIZE } from './layout'

/** A way out of a node: an edge label, or `null` for edges without one. */
export type Outlet = string | null

const HANDLE = 10

export function handleId(outlet: Outlet): string {
  // Encoded because React Flow puts the id into a CSS selector.
  return outlet === null ? 'out' : `out-${encodeURIComponent(outlet.toWellFormed())}`
}

export function outletOfHandle(id: string | null | undefined): Outlet {
  return id?.startsWith('out-') ? decodeURIComponent(id.slice('out-'.length)) : null
}

/** The labels in use, from left to right as their targets stand, so that edges do not cross. */
export function outletsOf(outgoing: WorkflowEdge[], xOf: (id: string) => number): Outlet[] {
  return [...new Set(outgoing.toSorted((a, b) => xOf(a.to) - xOf(b.to)).map(({ label }) => label ?? null))]
}

/** How far along the card's lower side an outlet sits, from 0 to 1. */
export function shareOf(index: number, count: number): number {
  return (index + 0.5) / count
}

/** Given up front, so that edges can be drawn without first measuring every node on the page. */
export function handlesOf(outlets: Outlet[]): NodeHandle[] {
  const at = (share: number, y: number) => ({
    x: NODE_SIZE.width * share - HANDLE / 2,
    y: y - HANDLE / 2,
    width: HANDLE,
    height: HANDLE,
  })
  return [
    { type: 'target', position: Side.Top, ...at(0.5, 0) },
    ...outlets.map((outlet, index) => ({
      id: handleId(outlet),
      type: 'source' as const,
      position: Side.Bottom,
      ...at(shareOf(index, outlets.length), NODE_SIZE.height),
    })),
  ]
}
