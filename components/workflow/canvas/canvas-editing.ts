import { createContext } from 'react'
import type { Position, WorkflowEdge } from '@/lib/workflow/definition'
import type { Size } from '@/lib/workflow/placing'

export interface Editing {
  insertOn(edge: WorkflowEdge): void
  resizeNote(nodeId: string, box: Position & Size): void
}

/** What nodes and edges may ask of an editor. `null` on a canvas that is only looked at. */
export const CanvasEditing = createContext<Editing | null>(null)
