import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import { Callout } from '@/components/ui/callout'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import { describeChance } from '@/lib/evidence/model/describe-sources'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type { Disagreement, EpssScore, Listing, SourceResult } from '@/lib/evidence/model/vulnerability'

const DISAGREEMENTS_SHOWN = 3
const SOURCE_TONES: Record<SourceResult['status'], Tone> = {
  found: 'accent',
  not_found: 'neutral',
  unavailable: 'unknown',
}

export function Sources({ sources }: { sources: SourceResult[] }): ReactNode {
  const t = useTranslations('intel')
  const say = usePhrase()
  const clock = useClock()
  return (
    <ul className="divide-y rounded-md border">
      {sources.map(({ source, status, origin, date, detail, ids }) => (
        <li key={source} className="px-3 py-2">
          <div className="flex items-center gap-2">
            <span className="font-medium">{say(SOURCE_WORDS[source].title)}</span>
            <span className="mr-auto text-muted text-xs">
              {[date && clock.day(date), origin && t(`origin.${origin}`)].filter(Boolean).join(' · ')}
            </span>
            <Badge tone={source === 'kev' && status === 'found' ? 'danger' : SOURCE_TONES[status]}>
              {t(status)}
            </Badge>
          </div>
          {ids && <p className="mt-1 text-muted text-xs">{ids.join(', ')}</p>}
          {detail && <p className="mt-1 text-muted text-xs">{say(detail)}</p>}
          {source === 'nvd' && status === 'found' && (
            <p className="mt-1 text-muted text-xs">{t('nistNotice')}</p>
          )}
        </li>
      ))}
    </ul>
  )
}

export function Epss({ score }: { score: EpssScore | null }): ReactNode {
  const t = useTranslations('intel')
  if (!score) return <Badge tone="unknown">{t('noEpss')}</Badge>
  const rank =
    score.percentile !== null && t('percentile', { percentile: Math.floor(1000 * score.percentile) / 10 })
  return (
    <>
      <b className="font-semibold">{describeChance(score.probability)}</b>{' '}
      <span className="text-muted">{[rank, score.date].filter(Boolean).join(' · ')}</span>
    </>
  )
}

export function Listings({ listings }: { listings: Listing[] }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  return listings.map(({ source, id, title, rating, fix }) => (
    <div key={`${source} ${id}`}>
      <p className="text-muted text-xs">
        {say(SOURCE_WORDS[source].title)} · {id}
      </p>
      <p>
        {title} {rating && <Badge>{t(`notice.ratings.${rating}`)}</Badge>}
      </p>
      {fix && (
        <Fold label={t('intel.advice')}>
          <p className="whitespace-pre-wrap">{fix}</p>
        </Fold>
      )}
    </div>
  ))
}

export function Disagreements({ disagreements }: { disagreements: Disagreement[] }): ReactNode {
  const t = useTranslations('intel')
  const say = usePhrase()
  if (disagreements.length === 0) return null
  const lines = disagreements.map(({ phrase }) => (
    <p key={phrase.en} className="mt-1 text-xs">
      {say(phrase)}
    </p>
  ))
  const rest = lines.slice(DISAGREEMENTS_SHOWN)
  return (
    <Callout tone="warning">
      <p className="font-medium">{t('disagree')}</p>
      {lines.slice(0, DISAGREEMENTS_SHOWN)}
      {rest.length > 0 && <Fold label={t('more', { count: rest.length })}>{rest}</Fold>}
    </Callout>
  )
}

export function Fold({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <details>
      <summary className="w-fit text-muted hover:text-ink">{label}</summary>
      <div className="space-y-1 pt-1.5">{children}</div>
    </details>
  )
}
