import { CircleAlert, CircleCheck, CircleHelp, Info, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import { TONES, type Tone } from './badge'
import { cn } from './cn'
import type { Failure } from './outcome'

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
  unknown: CircleHelp,
}

export function Callout({
  tone = 'neutral',
  className,
  children,
}: {
  tone?: Tone
  className?: string
  children: ReactNode
}): ReactNode {
  const Icon = ICONS[tone]
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={cn('flex gap-2 rounded-md border px-3 py-2', TONES[tone], className)}
    >
      <Icon className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 flex-1 text-ink">{children}</div>
    </div>
  )
}

export function FailureNote({ failure, about }: { failure: Failure | null; about?: string }): ReactNode {
  const say = usePhrase()
  return (
    failure && (
      <Callout tone="danger">
        {about && `${about}: `}
        {say(failure.message)}
      </Callout>
    )
  )
}
