import { type OnConnectEnd, type OnNodesChange, SelectionMode, useReactFlow } from '@xyflow/react'
import { useTranslations } from 'next-intl'
import { type DragEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { Canvas } from '@/components/workflow/canvas/canvas'
import { CanvasEditing, type Editing } from '@/components/workflow/canvas/canvas-editing'
import { type CardNode, flowId, nodeIdOf } from '@/components/workflow/canvas/elements'
import { NEW_OUTLET, outletOfHandle } from '@/components/workflow/canvas/outlets'
import { frontOf } from '@/components/workflow/canvas/run-graph'
import type { NodeStatus } from '@/components/workflow/canvas/status-icon'
import type { Position } from '@/lib/workflow/definition'
import type { Op } from '@/lib/workflow/edits/ops'
import { NODE_SIZE } from '@/lib/workflow/placing'
import { useEditor } from '../editor-context'
import { isBlank } from './gestures'
import { BLOCK_MEDIA_TYPE } from './palette'
import { useBlocks } from './use-blocks'
import { type Source, useCommands } from './use-commands'
import { useElements } from './use-elements'
import { useOpeningView } from './use-opening-view'

/** How the view keeps up with a test run. */
const FOLLOWING = { minZoom: 0.45, maxZoom: 0.85, duration: 250 }
const MORE_KEYS = ['Shift', 'Control', 'Meta']

export function EditorCanvas({
  statuses,
  onOpenNode,
}: {
  statuses: ReadonlyMap<string, NodeStatus> | null
  onOpenNode: () => void
}): ReactNode {
  const t = useTranslations('editor')
  const { definition, editable, edit, select } = useEditor()
  const commands = useCommands()
  const flow = useReactFlow()
  const blocks = useBlocks()
  const view = useOpeningView(commands.frame)
  const elements = useElements(statuses)
  // A gesture under way is kept here, so that each of its frames redraws the canvas alone.
  const [moving, setMoving] = useState<ReadonlyMap<string, Partial<CardNode>> | null>(null)
  const nodes = useMemo(
    () =>
      moving
        ? elements.nodes.map((node) => (moving.has(node.id) ? { ...node, ...moving.get(node.id) } : node))
        : elements.nodes,
    [elements.nodes, moving],
  )

  const front = JSON.stringify(statuses ? frontOf(statuses) : [])
  useEffect(() => {
    const ids: string[] = JSON.parse(front)
    if (ids.length > 0) void flow.fitView({ nodes: ids.map((id) => ({ id: flowId(id) })), ...FOLLOWING })
  }, [front, flow])

  const latest = useRef({ edit, commands })
  latest.current = { edit, commands }
  const [editing] = useState<Editing>(() => ({
    insertOn: (edge) => latest.current.commands.askForNode({ on: edge }),
    resizeNote(id, { x, y, width, height }) {
      latest.current.edit([{ op: 'update_node', id, set: { width, height } }, moveOf(id, { x, y })])
      setMoving(null)
    },
  }))

  const onNodesChange: OnNodesChange<CardNode> = (changes) => {
    const choices = changes.getByType('select').map(({ id, selected }) => ({ id: nodeIdOf(id), selected }))
    if (choices.length > 0) select((now) => ({ ...now, nodes: chosen(now.nodes, choices) }))
    const moves = changes.getByType('position')
    const ended = moves.flatMap(({ id, position, dragging }) =>
      position && dragging === false ? [moveOf(nodeIdOf(id), position)] : [],
    )
    if (ended.length > 0) {
      edit(ended, moving ? undefined : `nudge ${moves.map(({ id }) => id)}`)
      return setMoving(null)
    }
    const sizes = changes.getByType('dimensions').filter(({ resizing }) => resizing)
    if (moves.length + sizes.length === 0) return
    setMoving((before) => {
      const now = new Map(before)
      for (const { id, position } of moves) if (position) now.set(id, { ...now.get(id), position })
      for (const { id, dimensions } of sizes)
        now.set(id, { ...now.get(id), ...dimensions, measured: dimensions })
      return now
    })
  }

  /** An edge may be dropped anywhere on a node, or on the empty canvas to add one there. */
  const onConnectEnd: OnConnectEnd = (event, { fromNode, fromHandle, toNode }) => {
    const { clientX: x, clientY: y } = 'changedTouches' in event ? (event.changedTouches[0] as Touch) : event
    if (!fromNode || !commands.frame.current?.contains(document.elementFromPoint(x, y))) return
    const from: Source = {
      nodeId: nodeIdOf(fromNode.id),
      ...(fromHandle?.id !== NEW_OUTLET && { outlet: outletOfHandle(fromHandle?.id) }),
    }
    const target = idAt({ x, y }, '.react-flow__node-card') ?? toNode?.id
    if (target === fromNode.id) return
    if (target) return commands.connect(from, nodeIdOf(target))
    const at = flow.screenToFlowPosition({ x, y })
    commands.askForNode({ from, at: { x: at.x - NODE_SIZE.width / 2, y: at.y } })
  }

  function onDrop(event: DragEvent): void {
    const block = blocks.find(({ key }) => key === event.dataTransfer.getData(BLOCK_MEDIA_TYPE))
    if (!block) return
    event.preventDefault()
    const point = { x: event.clientX, y: event.clientY }
    const [{ x, y }, edgeId] = [flow.screenToFlowPosition(point), idAt(point, '.react-flow__edge')]
    const on = elements.edges.find(({ id }) => id === edgeId)?.data?.edge
    commands.add(block, { on, at: { x: x - NODE_SIZE.width / 2, y: y - NODE_SIZE.height / 2 } })
  }

  return (
    <CanvasEditing value={editable ? editing : null}>
      <Canvas
        ref={commands.frame}
        aria-label={t('canvas')}
        nodes={nodes}
        edges={elements.edges}
        nodesDraggable={editable}
        nodesConnectable={editable}
        connectOnClick={false}
        zoomOnDoubleClick={false}
        elevateNodesOnSelect={false}
        multiSelectionKeyCode={MORE_KEYS}
        selectionMode={SelectionMode.Partial}
        onInit={view.open}
        onMoveEnd={(_, viewport) => view.remember(viewport)}
        onNodesChange={onNodesChange}
        onEdgesChange={(changes) =>
          select((now) => ({ ...now, edges: chosen(now.edges, changes.getByType('select')) }))
        }
        onConnectEnd={onConnectEnd}
        onNodeDoubleClick={onOpenNode}
        onDragOver={(event) => event.dataTransfer.types.includes(BLOCK_MEDIA_TYPE) && event.preventDefault()}
        onDrop={onDrop}
        onPointerDownCapture={() => {
          // The canvas takes no focus itself, and its shortcuts must not go to the field last typed in.
          if (document.activeElement instanceof HTMLElement) document.activeElement.blur()
          getSelection()?.removeAllRanges()
        }}
        onPointerMove={({ clientX, clientY }) => {
          commands.pointer.current = { x: clientX, y: clientY }
        }}
        onPointerLeave={() => {
          commands.pointer.current = null
        }}
      >
        {editable && isBlank(definition) && (
          <p className="pointer-events-none absolute inset-x-8 top-1/2 text-center text-muted">
            {t('firstStep')}
          </p>
        )}
      </Canvas>
    </CanvasEditing>
  )
}

function moveOf(id: string, { x, y }: Position): Op {
  return { op: 'move_node', id, position: { x: Math.round(x), y: Math.round(y) } }
}

function chosen(before: string[], choices: { id: string; selected: boolean }[]): string[] {
  const ids = new Set(before)
  for (const { id, selected } of choices) ids[selected ? 'add' : 'delete'](id)
  return [...ids]
}

function idAt({ x, y }: Position, selector: string): string | undefined {
  const elements = document
    .elementsFromPoint(x, y)
    .flatMap((element) => element.closest<HTMLElement>(selector) ?? [])
  return elements[0]?.dataset.id
}
