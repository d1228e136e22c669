import { Handle, type NodeProps, NodeResizer, Position as Side } from '@xyflow/react'
import { CircleAlert, Plus, TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { memo, type ReactNode, use } from 'react'
import { cn } from '@/components/ui/cn'
import { usePhrase } from '@/i18n/use-phrase'
import { NODE_SIZE } from '@/lib/workflow/placing'
import { vocabulary } from '@/lib/workflow/vocabulary'
import { CanvasEditing } from './canvas-editing'
import type { CardData, CardNode, Difference } from './elements'
import { NodeIcon } from './node-icon'
import { handleId, NEW_OUTLET, type Outlet, shareOf } from './outlets'
import { type NodeStatus, StatusIcon } from './status-icon'

const STATUS_LOOKS: Partial<Record<NodeStatus, string>> = {
  running: 'border-accent',
  waiting: 'border-accent',
  failed: 'border-danger',
  skipped: 'border-dashed bg-page text-muted',
  pending: 'text-muted',
}

const DIFFERENCE_LOOKS: Record<Difference, string> = {
  added: 'border-2 border-good',
  removed: 'border-2 border-danger border-dashed line-through',
  changed: 'border-2 border-warning',
  moved: 'border-dashed',
}

const TAG =
  'absolute -top-2.5 flex items-center gap-0.5 rounded-full border bg-surface px-1.5 font-medium text-[10px] leading-4 [&_svg]:size-3'

export const NodeCard = memo(function NodeCard({
  data,
  selected,
  isConnectable,
}: NodeProps<CardNode>): ReactNode {
  const t = useTranslations('canvas')
  const { nodeId, title, type, start, router, outlets, status, difference, errors } = data
  const say = usePhrase()
  const known = vocabulary.nodeTypes[type]
  const typeName = known ? say(known.title) : type
  const captionOf = (outlet: Outlet): string | null => {
    if (outlet === null && known?.routing === 'verdict') return 'green'
    if (outlet === null) return router ? t('otherwise') : null
    return outlet === 'error' && known?.routing !== 'input' ? t('onError') : outlet
  }
  // The ring makes a handle easier to hit than it looks.
  const handle = isConnectable
    ? 'size-3 border-2 before:absolute before:-inset-2 hover:bg-accent'
    : 'size-3 border-transparent bg-transparent'
  return (
    <div
      className={cn(
        'flex size-full items-center gap-2 rounded-lg border border-edge/50 bg-surface px-2.5',
        status && STATUS_LOOKS[status],
        errors ? 'border-danger' : null,
        difference && DIFFERENCE_LOOKS[difference],
        selected && 'outline-2 outline-accent',
      )}
    >
      <Handle
        type="target"
        position={Side.Top}
        isConnectable={isConnectable}
        isConnectableStart={false}
        className={cn(handle, 'opacity-0')}
      />
      <NodeIcon type={type} />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium text-[13px]">{title}</span>
        <span className={cn('block truncate text-[10px] text-muted', title !== nodeId && 'font-mono')}>
          {title === nodeId ? typeName : nodeId}
        </span>
      </span>
      {status && <StatusIcon status={status} />}
      {start && <span className={cn(TAG, 'left-2 text-accent')}>{t('start')}</span>}
      <Marks {...data} />
      {outlets.map((outlet, index) => (
        <Handle
          key={handleId(outlet)}
          id={handleId(outlet)}
          type="source"
          position={Side.Bottom}
          isConnectable={isConnectable}
          style={{ left: `${100 * shareOf(index, outlets.length)}%` }}
          className={handle}
        >
          {captionOf(outlet) !== null && (
            <span
              style={{ maxWidth: NODE_SIZE.width / outlets.length }}
              title={captionOf(outlet) ?? undefined}
              className="absolute top-2 left-1/2 -translate-x-1/2 truncate rounded-full border bg-surface px-1.5 text-[10px] text-muted leading-4"
            >
              {captionOf(outlet)}
            </span>
          )}
        </Handle>
      ))}
      {router && isConnectable && (
        <Handle
          id={NEW_OUTLET}
          type="source"
          position={Side.Right}
          title={t('newOutlet')}
          className={cn(handle, 'grid size-4 place-items-center border-0')}
        >
          <Plus className="pointer-events-none size-3 text-surface" strokeWidth={3} />
        </Handle>
      )}
    </div>
  )
})

function Marks({ errors, warnings, difference }: CardData): ReactNode {
  const t = useTranslations('canvas')
  if (difference) return <span className={cn(TAG, 'right-2')}>{t(difference)}</span>
  const count = errors || warnings
  if (!count) return null
  return (
    <span
      role="img"
      aria-label={t(errors ? 'errors' : 'warnings', { count })}
      className={cn(TAG, 'right-2', errors ? 'border-danger text-danger' : 'text-warning')}
    >
      {errors ? <CircleAlert /> : <TriangleAlert />}
      {count}
    </span>
  )
}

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
