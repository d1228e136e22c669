import { Clock, FileText, LoaderCircle } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { OutdatedFile } from '@/components/report/outdated-file'
import { Badge } from '@/components/ui/badge'
import { Callout } from '@/components/ui/callout'
import { CARD, Card } from '@/components/ui/card'
import { JsonView } from '@/components/ui/json-view'
import { ButtonLink, DownloadLink, Link } from '@/components/ui/link'
import { useClock } from '@/components/ui/use-clock'
import { GateList } from '@/components/workflow/gates/gate-list'
import { usePhrase } from '@/i18n/use-phrase'
import type { RunGate } from '@/lib/report/files/outdated'
import type { RunReport } from '@/lib/report/files/reports'
import type { Run } from '@/lib/report/runs/get-run'

/** How the run ended, or that it is at work. A run that waits for people shows its questions instead. */
export function RunOutcome({ run, failedStep }: { run: Run; failedStep: string | null }): ReactNode {
  const t = useTranslations('run')
  const say = usePhrase()
  const clock = useClock()
  if (!run.finishedAt) {
    return run.questions.some(({ state }) => state === 'open') ? null : (
      <p role="status" className={`${CARD} flex items-center gap-2 p-4 text-muted`}>
        {run.wakeAt ? <Clock className="size-4" /> : <LoaderCircle className="size-4 animate-spin" />}
        {run.wakeAt ? t('waitsUntil', { when: clock.moment(run.wakeAt) }) : t('working')}
      </p>
    )
  }
  return (
    <>
      {run.status === 'cancelled' && <Callout tone="warning">{t('cancelled')}</Callout>}
      {run.error && (
        <Callout tone="danger">
          <p className="font-medium">{t('failed')}</p>
          <p className="whitespace-pre-line">{say(run.error.messageI18n)}</p>
          {failedStep !== null && (
            <Link
              href={`/runs/${run.id}?${new URLSearchParams({ tab: 'workflow', step: run.error.nodeId ?? '' })}`}
              className="underline"
            >
              {t('failedStep', { name: failedStep })}
            </Link>
          )}
        </Callout>
      )}
      {run.reports.map((report) => (
        <ReportCard key={report.id} runId={run.id} report={report} />
      ))}
      {run.status === 'succeeded' && run.verdict && run.reports.length === 0 && (
        <Callout>{t('noReport')}</Callout>
      )}
      {run.output && !run.verdict && (
        <div className={`${CARD} p-4`}>
          <JsonView label={t('output')} value={run.output} />
        </div>
      )}
    </>
  )
}

function ReportCard({ runId, report }: { runId: string; report: RunReport }): ReactNode {
  const t = useTranslations('run')
  const { fileName, url } = report.current ?? report
  return (
    <div className={`${CARD} flex flex-wrap items-center gap-3 p-4`}>
      <FileText className="size-8 text-accent" strokeWidth={1.5} />
      <div className="min-w-0 flex-1 basis-56">
        <h2 className="font-semibold">{t(report.outdated ? 'readyAgain' : 'ready')}</h2>
        <p className="text-muted">{fileName}</p>
      </div>
      <ButtonLink href={`/runs/${runId}?tab=report`}>{t('preview')}</ButtonLink>
      <DownloadLink href={url} variant="primary">
        {t('download')}
      </DownloadLink>
      {report.outdated && <OutdatedFile url={report.url} className="w-full border-t pt-3" />}
    </div>
  )
}

export function RunGates({ gates }: { gates: RunGate[] }): ReactNode {
  const t = useTranslations()
  const [current, outdated] = [gates.filter((gate) => !gate.outdated), gates.filter((gate) => gate.outdated)]
  return (
    gates.length > 0 && (
      <Card title={t('gates.title')} flush>
        {current.length > 0 && <GateList gates={current} />}
        {outdated.length > 0 && (
          <details className="border-t first:border-t-0">
            <summary className="cursor-pointer px-4 py-3 text-muted">
              <Badge tone="warning">{t('report.outdated')}</Badge> {t('gates.outdated')}
            </summary>
            <GateList gates={outdated} />
          </details>
        )}
      </Card>
    )
  )
}
