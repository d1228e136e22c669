import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import { Badge } from '@/components/ui/badge'
import { ConfirmButton } from '@/components/ui/dialog'
import { DownloadLink, Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { PAGE_TITLE } from '@/components/ui/shell/page-frame'
import { useClock } from '@/components/ui/use-clock'
import { Deadline, StatusBadge } from '@/components/workflow/run/badges'
import type { Run } from '@/lib/report/runs/get-run'

export function RunHeader({
  run,
  title,
  deadline,
  controls,
  retry,
}: {
  run: Run
  title: string
  deadline: Date | null
  controls: { stopWaiting(): Promise<Outcome>; cancel(): Promise<Outcome> } | null
  retry: (() => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations()
  const clock = useClock()
  const kind = run.verdict ? 'triage' : 'plain'
  const asking = run.questions.some(({ state }) => state === 'open')
  return (
    <div className="flex flex-wrap items-start gap-3">
      <div className="min-w-0 flex-1 basis-80 space-y-1.5">
        <h1 className={PAGE_TITLE}>
          {title}{' '}
          {run.vulnerabilityId !== title && (
            <span className="whitespace-nowrap font-normal text-muted">{run.vulnerabilityId}</span>
          )}
        </h1>
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1.5 text-muted text-xs">
          <span className="flex flex-wrap gap-1.5">
            {' '}
            {run.test && <Badge tone="warning">{t('test.badge')}</Badge>}
            {run.verdict && <VerdictBadges verdict={run.verdict} />}
            <StatusBadge status={run.status} asking={asking} />
          </span>
          {deadline && <Deadline deadline={deadline} open={!run.finishedAt || asking} />}
          <span>
            {t('runs.started', { name: run.startedBy })} · {clock.moment(run.createdAt)}
          </span>
          {run.parentId && (
            <Link href={`/runs/${run.parentId}`} className="text-accent hover:underline">
              {t('run.parent')}
            </Link>
          )}
        </p>
      </div>
      <div className="flex flex-wrap gap-2">
        <DownloadLink href={`/api/v1/runs/${run.id}/trace`} size="small" variant="ghost">
          {t('run.trace')}
        </DownloadLink>
        {retry && (
          <ConfirmButton
            size="small"
            variant="primary"
            harmless
            label={t('run.retry')}
            effect={t('run.retryEffect')}
            action={retry}
          />
        )}
        {controls && (
          <>
            {(asking || kind === 'triage') && (
              <ConfirmButton
                size="small"
                label={t('run.stopWaiting')}
                effect={t(`run.stopWaitingEffect.${kind}`)}
                action={controls.stopWaiting}
              />
            )}
            <ConfirmButton
              size="small"
              variant="ghost"
              label={t('run.cancel')}
              effect={t(`run.cancelEffect.${kind}`)}
              action={controls.cancel}
            />
          </>
        )}
      </div>
    </div>
  )
}
