import { useReactFlow } from '@xyflow/react'
import { createContext, type RefObject, use, useRef } from 'react'
import { edgeId } from '@/components/workflow/canvas/elements'
import type { Outlet } from '@/components/workflow/canvas/outlets'
import { valuesAt } from '@/lib/workflow/analysis/values-at'
import type { Position, WorkflowEdge } from '@/lib/workflow/definition'
import type { Op } from '@/lib/workflow/edits/ops'
import { freeName } from '@/lib/workflow/free-name'
import { freeSpot, NODE_SIZE } from '@/lib/workflow/placing'
import { isGate, isRouter } from '@/lib/workflow/vocabulary'
import { useEditor } from '../editor-context'
import { NOTHING, ofEdge, ofNodes, selectedIn } from '../selection'
import {
  adding,
  below,
  copying,
  edgeOf,
  type Fragment,
  inserting,
  isBlank,
  pasting,
  removing,
  tidying,
} from './gestures'
import type { Block } from './use-blocks'

/** Where an edge starts. Without an `outlet`, a branch gets a label that it does not have yet. */
export interface Source {
  nodeId: string
  outlet?: Outlet
}

/** Where a new node goes. With nothing given: after what is selected or a lone start, or else in the middle of the view. */
export interface Place {
  at?: Position
  from?: Source
  on?: WorkflowEdge
}

export interface Commands {
  /** The canvas's element, and where on screen the pointer is while it is over it. */
  frame: RefObject<HTMLDivElement | null>
  pointer: RefObject<Position | null>
  add(block: Block, place?: Place): void
  /** Opens the list of nodes, to add one there. */
  askForNode(place: Place): void
  connect(from: Source, to: string): void
  remove(): void
  copy(): Fragment
  paste(fragment: Fragment): void
  duplicate(): void
  tidy(): void
}

const MARGIN = 24

export const CommandsContext = createContext<Commands | null>(null)

export function useCommands(): Commands {
  const commands = use(CommandsContext)
  if (!commands) throw new Error('This component needs an Editor above it.')
  return commands
}

export function useNewCommands(askForNode: Commands['askForNode'], onAdded: () => void): Commands {
  const editor = useEditor()
  const { definition, positions, selection, setup, edit, select } = editor
  const flow = useReactFlow()
  const frame = useRef<HTMLDivElement>(null)
  const pointer = useRef<Position>(null)

  function middle(): Position {
    const { x = 0, y = 0, width = 0, height = 0 } = frame.current?.getBoundingClientRect() ?? {}
    const centre = flow.screenToFlowPosition({ x: x + width / 2, y: y + height / 2 })
    return { x: centre.x - NODE_SIZE.width / 2, y: centre.y - NODE_SIZE.height / 2 }
  }

  function keepInView({ x, y }: Position): void {
    const box = frame.current?.getBoundingClientRect()
    const [start, end] = [
      flow.flowToScreenPosition({ x, y }),
      flow.flowToScreenPosition({ x: x + NODE_SIZE.width, y: y + NODE_SIZE.height }),
    ]
    if (!box) return
    const shift = (low: number, high: number): number =>
      low > 0 ? low + MARGIN : high < 0 ? high - MARGIN : 0
    const map = frame.current?.querySelector('.react-flow__minimap')?.getBoundingClientRect()
    const bottom = map?.width && end.x > map.left ? map.top : box.bottom
    const view = flow.getViewport()
    void flow.setViewport({
      ...view,
      x: view.x + shift(box.left - start.x, box.right - end.x),
      y: view.y + shift(box.top - start.y, bottom - end.y),
    })
  }

  function labelFor({ nodeId, outlet }: Source): Outlet {
    const node = definition.nodes.find(({ id }) => id === nodeId)
    if (outlet === undefined && node && isGate(node))
      return definition.edges.some(({ from, label }) => from === nodeId && !label) ? null : 'green'
    if (outlet !== undefined || !node || !isRouter(node)) return outlet ?? null
    const used = new Set(
      definition.edges.flatMap(({ from, label }) => (from === nodeId ? (label ?? []) : [])),
    )
    const options = valuesAt(definition, nodeId, setup).find(({ path }) => path === node.select_key)?.options
    return options?.find((option) => !used.has(option)) ?? freeName('value', used)
  }

  function usualPlace(): Place {
    const {
      nodes: [node, ...more],
      edges: [edge],
    } = selectedIn(definition, selection)
    if (node && more.length === 0 && node.type !== 'note') return { from: { nodeId: node.id } }
    if (edge && !node) return { on: edge }
    return isBlank(definition) ? { from: { nodeId: definition.start } } : {}
  }

  function paste(fragment: Fragment, corner: Position): void {
    const { ops, ids } = pasting(editor, fragment, corner)
    if (ids.length > 0 && edit(ops)) select(ofNodes(...ids))
  }

  return {
    frame,
    pointer,
    askForNode,
    add({ stem, type, settings }, given = {}) {
      const wanted = given.at || given.from || given.on ? given : usualPlace()
      const { at, from, on }: Place = type === 'note' ? { at: wanted.at } : wanted
      const node = { id: freeName(stem, editor.store.takenIds()), type, ...structuredClone(settings) }
      const position = at ?? (from ? below(editor, from.nodeId) : freeSpot(middle(), positions.values()))
      const link: Op[] = from ? [{ op: 'add_edge', edge: edgeOf(from.nodeId, node.id, labelFor(from)) }] : []
      if (!edit(on ? inserting(editor, node, on) : [...adding(editor, node, position), ...link])) return
      if (!on && !at) keepInView(position)
      select(ofNodes(node.id))
      onAdded()
    },
    connect(from, to) {
      const edge = edgeOf(from.nodeId, to, labelFor(from))
      const exists = definition.edges.some((each) => edgeId(each) === edgeId(edge))
      // A label that was made up is shown at once, to be corrected.
      if (exists || (edit([{ op: 'add_edge', edge }]) && from.outlet === undefined && edge.label))
        select(ofEdge(edge))
    },
    remove() {
      const ops = removing(editor, selection)
      if (ops.length > 0 && edit(ops)) select(NOTHING)
    },
    copy: () => copying(editor, selection),
    paste: (fragment) =>
      paste(fragment, pointer.current ? flow.screenToFlowPosition(pointer.current) : middle()),
    duplicate() {
      const fragment = copying(editor, selection)
      const places = fragment.nodes.flatMap(({ position }) => position ?? [])
      paste(fragment, { x: Math.max(...places.map(({ x }) => x)), y: Math.min(...places.map(({ y }) => y)) })
    },
    tidy() {
      const ops = tidying(editor)
      if (ops.length > 0) edit(ops)
    },
  }
}
