import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import { Badge } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { StatusBadge } from '@/components/workflow/run/badges'
import { usePhrase } from '@/i18n/use-phrase'
import { summarizeFlaw } from '@/lib/report/compose/flaws'
import type { NoticeItem } from '@/lib/triage/notices/notices'
import { StartFlaw } from './flaw-controls'

/** `start` is `null` for a reader who may not start triages. */
export function FlawList({
  items,
  start,
}: {
  items: NoticeItem[]
  start: ((position: number) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('notices')
  const say = usePhrase()
  return (
    <ul className="divide-y">
      {items.map((item, position) => {
        const { runId, status, flaw } = item
        const { name, verdict, counts } = summarizeFlaw(item)
        const details = [...flaw.ids.slice(1), counts.total > 0 && t('hosts', { ...counts })]
        return (
          <li key={flaw.ids[0] ?? flaw.name} className="flex flex-wrap items-center gap-2 px-4 py-3">
            <div className="mr-auto min-w-0 break-words">
              {runId ? (
                <Link href={`/runs/${runId}`} className="font-medium text-accent hover:underline">
                  {say(name)}
                </Link>
              ) : (
                <span className="font-medium">{say(name)}</span>
              )}
              <p className="text-muted text-xs">{details.filter(Boolean).join(' · ')}</p>
            </div>
            <VerdictBadges verdict={verdict} />
            {status ? <StatusBadge status={status} asking /> : <Badge>{t('unstarted')}</Badge>}
            {start && (status === null || status === 'cancelled') && (
              <StartFlaw start={start.bind(null, position)} />
            )}
          </li>
        )
      })}
    </ul>
  )
}
