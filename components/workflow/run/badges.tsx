import { Clock } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import { useClock } from '@/components/ui/use-clock'
import type { RunStatus, StepStatus } from '@/lib/platform/db/generated/client'

export type ShownStatus = RunStatus | StepStatus | 'pending'

// A finished run is not green: finishing says nothing about whether anyone is affected.
const STATUS_TONES: Record<ShownStatus, Tone> = {
  queued: 'accent',
  running: 'accent',
  waiting: 'accent',
  succeeded: 'neutral',
  failed: 'danger',
  cancelled: 'neutral',
  skipped: 'neutral',
  pending: 'neutral',
}

/** A run may also wait for a timer, so the badge speaks of answers only when told that it is `asking`. */
export function StatusBadge({ status, asking }: { status: ShownStatus; asking?: boolean }): ReactNode {
  const t = useTranslations()
  const label = t(status === 'waiting' && !asking ? 'runs.waiting' : `status.${status}`)
  return <Badge tone={STATUS_TONES[status]}>{label}</Badge>
}

/** For server components: it reads the clock. */
export function Deadline({ deadline, open }: { deadline: Date; open: boolean }): ReactNode {
  const t = useTranslations('runs')
  const when = useClock().moment(deadline)
  const late = open && deadline.getTime() < Date.now()
  return (
    <span className={`inline-flex items-center gap-1 ${late ? 'font-medium text-danger' : ''}`}>
      <Clock className="size-3" />
      {t(late ? 'overdue' : 'due', { when })}
    </span>
  )
}
