import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import type { Level, Verdict } from '@/lib/triage/rules/verdict/assess'

const LEVEL_TONES: Record<Level, Tone> = { none: 'good', low: 'neutral', medium: 'warning', high: 'danger' }
const TRIAGE_TONES: Record<Verdict['status'], Tone> = {
  under_investigation: 'unknown',
  affected: 'danger',
  fixed: 'good',
  not_affected: 'good',
}

export function VerdictBadges({
  verdict,
  className,
}: {
  verdict: Pick<Verdict, 'status' | 'level' | 'bestCase'>
  className?: string
}): ReactNode {
  const t = useTranslations()
  return (
    <>
      <LevelBadge level={verdict.level} bestCase={verdict.bestCase} className={className} />
      <Badge tone={TRIAGE_TONES[verdict.status]} className={className}>
        {t(`triageStatus.${verdict.status}`)}
      </Badge>
    </>
  )
}

export function LevelBadge({
  level,
  bestCase,
  className,
}: Pick<Verdict, 'level' | 'bestCase'> & { className?: string }): ReactNode {
  const t = useTranslations('level')
  return (
    <Badge tone={LEVEL_TONES[level]} className={className}>
      {level === bestCase ? t(level) : t('provisional', { level: t(level) })}
    </Badge>
  )
}
