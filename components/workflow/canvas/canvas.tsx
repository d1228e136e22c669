import { Background, Controls, MiniMap, ReactFlow, type ReactFlowProps, useNodes } from '@xyflow/react'
import { useTranslations } from 'next-intl'
import { createContext, type ReactNode, type Ref, use, useMemo } from 'react'
import { NODE_SIZE } from '@/lib/workflow/placing'
import { type CardNode, type Elements, flowId, type LinkEdge, nodeIdOf } from './elements'
import { Link } from './link'
import { NodeCard, NoteCard } from './node-card'
import '@xyflow/react/style.css'

const NODE_TYPES = { card: NodeCard, note: NoteCard }
const EDGE_TYPES = { link: Link }
/** Past this many nodes, those out of view are left out of the page. */
const MOST_DRAWN_AT_ONCE = 100

/** React Flow as every graph here shows it. */
export function Canvas({
  children,
  minimap = true,
  ...props
}: ReactFlowProps<CardNode, LinkEdge> & { minimap?: boolean; ref?: Ref<HTMLDivElement> }): ReactNode {
  const t = useTranslations('canvas')
  const labels = useMemo(
    () => ({
      'node.a11yDescription.default': t('nodeKeys'),
      'node.a11yDescription.keyboardDisabled': t('nodeKeys'),
      'edge.a11yDescription.default': t('nodeKeys'),
      'controls.ariaLabel': t('controls'),
      'controls.zoomIn.ariaLabel': t('zoomIn'),
      'controls.zoomOut.ariaLabel': t('zoomOut'),
      'controls.fitView.ariaLabel': t('fit'),
      'minimap.ariaLabel': t('minimap'),
    }),
    [t],
  )
  return (
    <ReactFlow
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      deleteKeyCode={null}
      onlyRenderVisibleElements={(props.nodes?.length ?? 0) > MOST_DRAWN_AT_ONCE}
      minZoom={0.05}
      maxZoom={1.5}
      ariaLabelConfig={labels}
      panOnScroll
      {...props}
    >
      <Background gap={16} size={1.5} />
      <Controls showInteractive={false} />
      {minimap && <Overview />}
      {children}
    </ReactFlow>
  )
}

/** A workflow to look at, not to change. It opens on the nodes in `focus`, or on all of them. */
export function ViewCanvas({
  label,
  elements: { nodes, edges },
  focus,
  selected,
  onSelect,
}: {
  label: string
  elements: Elements
  focus: string[]
  selected: string | null
  onSelect: (nodeId: string | null) => void
}): ReactNode {
  return (
    <Canvas
      aria-label={label}
      nodes={nodes.map((node) => (node.data.nodeId === selected ? { ...node, selected: true } : node))}
      edges={edges}
      defaultEdgeOptions={UNSELECTABLE}
      nodesDraggable={false}
      nodesConnectable={false}
      edgesFocusable={false}
      onNodesChange={(changes) => {
        const choices = changes.getByType('select')
        const chosen = choices.find((choice) => choice.selected)
        if (choices.length > 0) onSelect(chosen ? nodeIdOf(chosen.id) : null)
      }}
      minimap={nodes.length > MOST_WITHOUT_MINIMAP}
      fitView
      fitViewOptions={{
        nodes: focus.length > 0 ? focus.map((id) => ({ id: flowId(id) })) : undefined,
        maxZoom: 0.85,
      }}
    />
  )
}

const MOST_WITHOUT_MINIMAP = 40
const UNSELECTABLE = { selectable: false }

const FirstNode = createContext<string | undefined>(undefined)

export function Overview(): ReactNode {
  return (
    <FirstNode value={useNodes()[0]?.id}>
      <MiniMap
        pannable
        zoomable
        width={120}
        height={140}
        nodeComponent={MapNode}
        className="overflow-hidden rounded-md border max-sm:hidden"
      />
    </FirstNode>
  )
}

/** The first node draws them all: painting a thousand elements on each frame of a drag costs frames. */
function MapNode({ id }: { id: string }): ReactNode {
  return use(FirstNode) === id && <AllNodes />
}

function AllNodes(): ReactNode {
  const boxes = useNodes().map(
    ({ position: { x, y }, width = NODE_SIZE.width, height = NODE_SIZE.height }) =>
      `M${x} ${y}h${width}v${height}h${-width}z`,
  )
  return <path d={boxes.join('')} className="fill-edge" />
}
