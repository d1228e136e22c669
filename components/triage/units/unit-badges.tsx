import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { useClock } from '@/components/ui/use-clock'
import type { BoardRow } from '@/lib/triage/units/board'

const TONES = { silent: 'unknown', partial: 'accent', answered: 'neutral' } as const

export function ReplyBadge({ row: { state, answered, asked } }: { row: BoardRow }): ReactNode {
  const t = useTranslations('units')
  return <Badge tone={TONES[state]}>{t(`states.${state}`, { answered, asked })}</Badge>
}

export function UnitDue({ row: { dueAt, lateMinutes } }: { row: BoardRow }): ReactNode {
  const t = useTranslations('units')
  const clock = useClock()
  const late = (minutes: number): string => {
    if (minutes < 60) return t('late.minutes', { count: minutes })
    const hours = Math.floor(minutes / 60)
    return hours < 48 ? t('late.hours', { count: hours }) : t('late.days', { count: Math.floor(hours / 24) })
  }
  return (
    <span className="inline-flex items-center gap-2 whitespace-nowrap text-muted">
      {dueAt ? clock.moment(dueAt) : '—'}
      {lateMinutes !== null && <Badge tone="danger">{late(lateMinutes)}</Badge>}
    </span>
  )
}
