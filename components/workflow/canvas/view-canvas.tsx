import type { ReactNode } from 'react'
import { Canvas } from './canvas'
import { type Elements, flowId, nodeIdOf } from './elements'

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
