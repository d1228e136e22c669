import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import { Badge } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import { useClock } from '@/components/ui/use-clock'
import { Deadline, StatusBadge } from '@/components/workflow/run/badges'
import { usePhrase } from '@/i18n/use-phrase'
import { ACTIVE } from '@/lib/platform/db/lock-run'
import type { RunSummary } from '@/lib/triage/runs/list-runs'

export function RunList({ runs }: { runs: RunSummary[] }): ReactNode {
  return (
    <ul className="divide-y">
      {runs.map((run) => (
        <li key={run.id}>
          <RunRow run={run} />
        </li>
      ))}
    </ul>
  )
}

function RunRow({ run }: { run: RunSummary }): ReactNode {
  const t = useTranslations('runs')
  const title = usePhrase()(run.title)
  const test = useTranslations('test')('badge')
  const clock = useClock()
  return (
    <Link
      href={`/runs/${run.id}`}
      className="flex flex-wrap items-center gap-x-4 gap-y-1.5 px-4 py-2.5 hover:bg-subtle/60"
    >
      <div className="min-w-0 flex-1 basis-72">
        <p className="line-clamp-2 font-medium">
          <span className="mr-1">{title}</span>{' '}
          {run.vulnerabilityId !== title && (
            <span className="whitespace-nowrap font-normal text-muted">{run.vulnerabilityId}</span>
          )}
        </p>
        <p className="mt-0.5 flex flex-wrap gap-x-3 text-muted text-xs">
          {run.deadline && (
            <Deadline deadline={run.deadline} open={ACTIVE.includes(run.status) || run.openQuestions > 0} />
          )}
          {run.openQuestions > 0 && <span>{t('questions', { count: run.openQuestions })}</span>}
          <span>
            {t('started', { name: run.startedBy })} · {clock.moment(run.createdAt)}
          </span>
        </p>
      </div>
      <div className="flex flex-wrap gap-1.5">
        {run.test && <Badge tone="warning">{test}</Badge>}
        {run.verdict && <VerdictBadges verdict={run.verdict} />}
        {!(run.verdict && run.status === 'waiting') && (
          <StatusBadge status={run.status} asking={run.openQuestions > 0} />
        )}
      </div>
    </Link>
  )
}
