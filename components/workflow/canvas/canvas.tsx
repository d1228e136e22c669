import '@xyflow/react/style.css'
import { Background, Controls, ReactFlow, type ReactFlowProps } from '@xyflow/react'
import { useTranslations } from 'next-intl'
import { type ReactNode, type Ref, useMemo } from 'react'
import type { CardNode, LinkEdge } from './elements'
import { Link } from './link'
import { NodeCard } from './node-card'
import { NoteCard } from './note-card'
import { Overview } from './overview'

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
