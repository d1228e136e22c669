import { Handle, type Node, type NodeProps, Position as Side } from '@xyflow/react'
import { useTranslations } from 'next-intl'
import { memo, type ReactNode } from 'react'
import { cn } from '../ui/cn'
import { NODE_SIZE } from './layout'
import { NodeIcon } from './node-icon'
import { handleId, type Outlet, shareOf } from './outlets'
import { type NodeStatus, StatusIcon } from './status-icon'

export type CardData = {
  title: string
  type: string
  router: boolean
  outlets: Outlet[]
  status?: NodeStatus
}
export type CardNode = Node<CardData, 'card'>

const STATUS_LOOKS: Partial<Record<NodeStatus, string>> = {
  running: 'border-accent',
  waiting: 'border-accent',
  failed: 'border-danger',
  skipped: 'border-dashed bg-page text-muted',
  pending: 'text-muted',
}

export const NodeCard = memo(function NodeCard({
  id,
  data,
  selected,
  isConnectable,
}: NodeProps<CardNode>): ReactNode {
  const t = useTranslations('canvas')
  const { title, type, router, outlets, status } = data
  const captionOf = (outlet: Outlet): string | null => {
    if (outlet === null) return router ? t('otherwise') : null
    return outlet === 'error' && type !== 'branch' && type !== 'loop' ? t('onError') : outlet
  }
  const handleLook = cn('size-2.5', !isConnectable && 'opacity-0')
  return (
    <div
      className={cn(
        'flex size-full items-center gap-2 rounded-lg border border-edge/50 bg-surface px-2.5',
        status && STATUS_LOOKS[status],
        selected && 'outline-2 outline-accent',
      )}
    >
      <Handle type="target" position={Side.Top} isConnectable={isConnectable} className={handleLook} />
      <NodeIcon type={type} />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium text-[13px]">{title}</span>
        <span className="block truncate font-mono text-[10px] text-muted">{title === id ? type : id}</span>
      </span>
      {status && <StatusIcon status={status} />}
      {outlets.map((outlet, index) => (
        <Handle
          key={handleId(outlet)}
          id={handleId(outlet)}
          type="source"
          position={Side.Bottom}
          isConnectable={isConnectable}
          style={{ left: `${100 * shareOf(index, outlets.length)}%` }}
          className={cn('size-2.5', !isConnectable && 'border-transparent bg-transparent')}
        >
          {captionOf(outlet) !== null && (
            <span
              style={{ maxWidth: NODE_SIZE.width / outlets.length }}
              className="absolute top-2 left-1/2 -translate-x-1/2 truncate rounded-full border bg-surface px-1.5 text-[10px] text-muted leading-4"
            >
              {captionOf(outlet)}
            </span>
          )}
        </Handle>
      ))}
    </div>
  )
})
