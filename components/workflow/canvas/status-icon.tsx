import {
  Check,
  CircleDashed,
  CircleHelp,
  CircleX,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  SkipForward,
} from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { StepStatus } from '@/lib/platform/db/generated/client'

/** `unanswered` is a question's step that ended without an answer, which must not look like success. */
export type NodeStatus = StepStatus | 'pending' | 'unanswered'

const LOOKS: Record<NodeStatus, [LucideIcon, string]> = {
  pending: [CircleDashed, 'text-edge'],
  running: [LoaderCircle, 'animate-spin text-accent'],
  waiting: [Hourglass, 'text-accent'],
  succeeded: [Check, 'text-good'],
  unanswered: [CircleHelp, 'text-unknown'],
  failed: [CircleX, 'text-danger'],
  skipped: [SkipForward, 'text-muted'],
}

export function StatusIcon({ status }: { status: NodeStatus }): ReactNode {
  // A step may be waiting for a time, and not for an answer.
  const label = useTranslations('status')(status === 'waiting' ? 'stepWaiting' : status)
  const [Icon, look] = LOOKS[status]
  return (
    <span role="img" aria-label={label} title={label} className="shrink-0">
      <Icon className={`size-4 ${look}`} />
    </span>
  )
}
