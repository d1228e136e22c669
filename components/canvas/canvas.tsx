import '@xyflow/react/style.css'
import {
  Background,
  Controls,
  type Edge,
  MiniMap,
  type Node,
  ReactFlow,
  type ReactFlowProps,
} from '@xyflow/react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'

/** React Flow as every graph here shows it. */
export function Canvas<NodeType extends Node, EdgeType extends Edge>({
  children,
  ...props
}: ReactFlowProps<NodeType, EdgeType>): ReactNode {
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
    <ReactFlow minZoom={0.05} maxZoom={1.5} ariaLabelConfig={labels} panOnScroll {...props}>
      <Background gap={16} size={1.5} />
      <Controls showInteractive={false} />
      <MiniMap
        pannable
        zoomable
        width={120}
        height={140}
        className="overflow-hidden rounded-md border max-sm:hidden"
      />
      {children}
    </ReactFlow>
  )
}
