import { type NodeProps, NodeResizer } from '@xyflow/react'
import { memo, type ReactNode, use } from 'react'
import { cn } from '@/components/ui/cn'
import { CanvasEditing } from './canvas-editing'
import type { CardNode } from './elements'
import { DIFFERENCE_LOOKS } from './node-card'

export const NoteCard = memo(function NoteCard({ data, selected }: NodeProps<CardNode>): ReactNode {
  const editing = use(CanvasEditing)
  return (
    <>
      {editing && selected && (
        <NodeResizer
          minWidth={120}
          minHeight={48}
          onResizeEnd={(_, box) => editing.resizeNote(data.nodeId, box)}
        />
      )}
      <div
        className={cn(
          'size-full overflow-hidden whitespace-pre-wrap rounded-md border border-warning/30 bg-note p-2.5 text-[13px]',
          data.difference && DIFFERENCE_LOOKS[data.difference],
          selected && 'outline-2 outline-accent',
        )}
      >
        {data.title}
      </div>
    </>
  )
})
