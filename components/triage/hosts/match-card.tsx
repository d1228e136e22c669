import { useLocale, useTimeZone, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { usePhrase } from '@/i18n/use-phrase'
import { type Comparison, HOST_STATUSES, type TriageCase } from '@/lib/triage/rules/case'
import { standingProposals } from '@/lib/triage/rules/hosts/reconcile'
import { hostsByUnit } from '@/lib/triage/rules/units'
import { fixOrder } from '@/lib/triage/rules/verdict/fix-order'
import { comparisonGaps, describeInventories, describeMatch } from '@/lib/triage/rules/wording/comparison'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { HostStatusBadge } from './host-badges'

const ROWS_SHOWN = 5

export function ComparisonNotes({
  comparison,
  noMatch,
}: {
  comparison: Comparison
  noMatch?: boolean
}): ReactNode {
  const t = useTranslations('comparison')
  const say = usePhrase()
  const inventories = say(describeInventories(comparison, useTimeZone() ?? 'UTC'))
  const gaps = [...(noMatch ? [t('noMatch')] : []), ...comparisonGaps(comparison).map(say)]
  return (
    <>
      <p className="text-muted">{t('compared', { inventories })}</p>
      {gaps.length > 0 && (
        <Callout tone="unknown">
          {gaps.map((gap) => (
            <p key={gap}>{gap}</p>
          ))}
        </Callout>
      )}
    </>
  )
}

/** What matching found, above the questions that it prepares. */
export function MatchCard({
  runId,
  triage,
  editable,
}: {
  runId: string
  triage: TriageCase
  editable: boolean
}): ReactNode {
  const t = useTranslations('comparison')
  const tNames = useTranslations('unitNames')
  const language = useLocale()
  const { comparison } = triage
  if (!comparison) return null
  const hosts = hostsByUnit(triage)
  const inUnits = hosts.length - triage.hosts.length
  const counts = countHosts(triage.hosts)
  const proposed = editable ? standingProposals(hosts, comparison.proposals).length : 0
  const link = (text: string, tab = 'hosts'): ReactNode => (
    <Link href={`/runs/${runId}?tab=${tab}`} className="text-accent hover:underline">
      {text}
    </Link>
  )
  return (
    <Card title={t('title')} actions={link(t('openTable'))}>
      {triage.hosts.length > 0 && (
        <p className="flex flex-wrap gap-x-4 gap-y-1">
          {HOST_STATUSES.filter((status) => counts[status] > 0).map((status) => (
            <span key={status} className="inline-flex items-center gap-1.5 font-semibold">
              <HostStatusBadge status={status} /> {counts[status]}
            </span>
          ))}
        </p>
      )}
      {proposed > 0 && <Callout tone="accent">{link(t('waiting', { count: proposed }))}</Callout>}
      <ul className="divide-y border-y empty:hidden">
        {fixOrder(triage)
          .slice(0, ROWS_SHOWN)
          .map(({ host, index }) => (
            <li
              key={index}
              className="grid grid-cols-[minmax(0,1fr)_auto] items-start gap-x-3 gap-y-0.5 py-2"
            >
              <p>
                <span className="font-medium">{host.host}</span>{' '}
                <span className="text-muted">
                  {[host.unit, host.system, host.product, host.version].filter(Boolean).join(' ')}
                </span>
              </p>
              {host.match && (
                <p className="order-last col-span-2 text-muted text-xs">
                  {describeMatch(host.match)[language]}
                </p>
              )}
              <HostStatusBadge status={host.status} />
            </li>
          ))}
      </ul>
      {triage.hosts.length > ROWS_SHOWN && (
        <p>{link(t('more', { count: triage.hosts.length - ROWS_SHOWN }))}</p>
      )}
      {inUnits > 0 && <p>{link(tNames('inUnits', { count: inUnits }), 'units')}</p>}
      <ComparisonNotes comparison={comparison} noMatch={hosts.length === 0} />
    </Card>
  )
}
