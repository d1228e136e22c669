import { Flag } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { MaybeLink } from '@/components/ui/link'
import { usePhrase } from '@/i18n/use-phrase'
import type { TriageCase } from '@/lib/triage/rules/case'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { FACT_OF_TOPIC, type Facts } from '@/lib/triage/rules/verdict/facts'
import { explainConflict } from '@/lib/triage/rules/wording/conflicts'
import { currentModelSummary } from '@/lib/triage/rules/wording/model-summary'
import { VerdictBadges } from './level-badge'

const FLAG = <Flag className="size-3.5 text-warning" />

export function VerdictCard({
  triage,
  final,
  title,
}: {
  triage: TriageCase
  final: boolean
  title?: string
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { verdict, facts, decisiveFacts } = assess(triage)
  const added = triage.questions.filter(({ topic, nodeId }) => !topic && verdict.unconfirmed.includes(nodeId))

  function shown(name: keyof Facts): ReactNode {
    const value = facts[name]
    if (value !== 'unknown') return <span className="font-medium">{t(`verdict.values.${value}`)}</span>
    return <Badge tone="unknown">{t('verdict.unknown')}</Badge>
  }
  // After a confirmed "no" these were never asked, and a "No" here would claim that someone had checked.
  const unasked = (name: keyof Facts): boolean =>
    facts[name] !== 'yes' &&
    triage.questions.some(
      ({ topic, skipped }) => skipped && facts.affected === 'no' && topic && FACT_OF_TOPIC[topic] === name,
    )

  return (
    <Card title={title ?? t(final ? 'verdict.final' : 'verdict.soFar')}>
      <div className="flex flex-wrap gap-2">
        <VerdictBadges verdict={verdict} className="px-2.5 py-1 text-[13px]" />
      </div>
      {Boolean(triage.units?.length) && (
        <p className="text-muted">{t('units.overAll', { count: triage.units?.length ?? 0 })}</p>
      )}
      {verdict.incident && <Callout tone="danger">{t('verdict.incident')}</Callout>}
      {verdict.level !== verdict.bestCase && (
        <p className="text-muted">{t('verdict.bestCase', { level: t(`level.${verdict.bestCase}`) })}</p>
      )}
      <ul className="divide-y border-t">
        {(Object.keys(facts) as (keyof Facts)[]).map((name) => (
          <li key={name} className="flex items-center justify-between gap-2 py-1.5 last:pb-0">
            <span className="flex items-center gap-1.5">
              {t(`verdict.facts.${name}`)}
              {decisiveFacts.includes(name) && (
                <span role="img" aria-label={t('verdict.decisive')}>
                  {FLAG}
                </span>
              )}
            </span>
            {unasked(name) ? <span className="text-muted">{t('verdict.notApplicable')}</span> : shown(name)}
          </li>
        ))}
        {added.map(({ nodeId, subject }) => (
          <li key={nodeId + subject.en} className="flex items-center justify-between gap-2 py-1.5 last:pb-0">
            {say(subject)}
            <Badge tone="unknown">{t('verdict.unknown')}</Badge>
          </li>
        ))}
      </ul>
      {decisiveFacts.length > 0 && (
        <p className="flex items-center gap-1.5 text-muted text-xs">
          {FLAG}
          {t('verdict.decisive')}
        </p>
      )}
    </Card>
  )
}

export function Conflicts({ runId, triage }: { runId: string; triage: TriageCase }): ReactNode {
  const t = useTranslations('verdict')
  const say = usePhrase()
  const { conflicts } = assess(triage)
  if (conflicts.length === 0) return null
  return (
    <Callout tone="danger">
      <p className="font-medium">{t('conflicts')}</p>
      <ul className="mt-1 list-disc space-y-1 pl-5">
        {conflicts.map((conflict) => {
          const text = say(explainConflict(conflict))
          return (
            <li key={text}>
              <MaybeLink
                href={conflict.unit && `/runs/${runId}?tab=units&unit=${conflict.unit.id}`}
                className="hover:underline"
              >
                {text}
              </MaybeLink>
            </li>
          )
        })}
      </ul>
    </Callout>
  )
}

export function ModelSummaryCard({ triage }: { triage: TriageCase }): ReactNode {
  const t = useTranslations('models')
  const summary = currentModelSummary(triage)
  return (
    summary && (
      <Card title={t('summaryCard')}>
        <p lang={summary.language} className="wrap-anywhere">
          {summary.text}
        </p>
        <p className="text-muted text-xs">{t('summaryBy', { model: summary.model })}</p>
      </Card>
    )
  )
}
