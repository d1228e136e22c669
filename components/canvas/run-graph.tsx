import type { Edge } from '@xyflow/react'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'
import { type Definition, isRouter, typeOf } from '@/lib/workflow/definition'
import { titleOf } from '@/lib/workflow/translations'
import { Canvas } from './canvas'
import { NODE_SIZE, positionsOf } from './layout'
import { type CardNode, NodeCard } from './node-card'
import { handleId, handlesOf, outletsOf } from './outlets'
import type { NodeStatus } from './status-icon'

const NODE_TYPES = { card: NodeCard }
const BUSY: NodeStatus[] = ['running', 'waiting', 'failed']

/** A workflow to look at, not to change. It opens on the nodes where the run stands. */
export function RunGraph({
  definition,
  statuses,
  selected,
  onSelect,
}: {
  definition: Definition
  statuses: Map<string, NodeStatus>
  selected: string | null
  onSelect: (nodeId: string | null) => void
}): ReactNode {
  const t = useTranslations('steps')
  const language = useLocale()
  const positions = useMemo(() => positionsOf(definition), [definition])
  const statusOf = (id: string): NodeStatus => statuses.get(id) ?? 'pending'
  const nodes = definition.nodes.map((node): CardNode => {
    const outgoing = definition.edges.filter(({ from }) => from === node.id)
    const outlets = outletsOf(outgoing, (id) => positions.get(id)?.x ?? 0)
    const title = titleOf(node, node.id)[language]
    return {
      id: node.id,
      type: 'card',
      position: positions.get(node.id) ?? { x: 0, y: 0 },
      ...NODE_SIZE,
      measured: NODE_SIZE,
      handles: handlesOf(outlets),
      selected: node.id === selected,
      ariaLabel: title,
      data: { title, type: typeOf(node), router: isRouter(node), outlets, status: statusOf(node.id) },
    }
  })
  const edges = definition.edges.map(({ from, to, label }, index): Edge => {
    const unused = [from, to].some((id) => ['pending', 'skipped'].includes(statusOf(id)))
    return {
      id: String(index),
      source: from,
      target: to,
      sourceHandle: handleId(label ?? null),
      selectable: false,
      style: unused ? { strokeDasharray: '4 4', opacity: 0.6 } : undefined,
    }
  })
  const busy = nodes.filter(({ id }) => BUSY.includes(statusOf(id)))
  const last = nodes.filter(({ id }) => id === [...statuses.keys()].at(-1))
  return (
    <Canvas
      aria-label={t('graph')}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      nodesDraggable={false}
      nodesConnectable={false}
      edgesFocusable={false}
      deleteKeyCode={null}
      onNodesChange={(changes) => {
        const choices = changes.getByType('select')
        if (choices.length > 0) onSelect(choices.find((choice) => choice.selected)?.id ?? null)
      }}
      fitView
      fitViewOptions={{ nodes: busy.length > 0 ? busy : last.length > 0 ? last : nodes, maxZoom: 0.85 }}
    />
  )
}
