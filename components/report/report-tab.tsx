import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { LANGUAGE_NAMES } from '@/lib/base/language'
import type { ReportView } from '@/lib/report/files/view'
import { Callout } from '../ui/callout'
import { CARD } from '../ui/card'
import { DownloadLink, Link } from '../ui/link'
import { Tabs } from '../ui/tabs'
import { OutdatedFile } from './outdated-file'
import { isFromLetterhead } from './placeholders'
import { ReportPreview } from './report-preview'

export function ReportTab({
  runId,
  report,
  children,
}: {
  runId: string
  report: ReportView
  children: ReactNode
}): ReactNode {
  const t = useTranslations()
  return (
    <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_19rem]">
      <div className="space-y-3 lg:sticky lg:top-4 lg:order-last">
        <div className={`${CARD} space-y-3 p-4 pt-1`}>
          <Tabs
            label={t('report.language')}
            tabs={LANGUAGE_NAMES.map(([language, label]) => ({
              href: `/runs/${runId}?tab=report&lang=${language}`,
              label,
              current: language === report.model.language,
            }))}
          />
          {report.interim && <p>{t('report.interimHint')}</p>}
          <DownloadLink href={report.url} variant="primary" className="w-full">
            {t(report.interim ? 'report.interim' : 'run.download')}
          </DownloadLink>
          <p className="text-muted text-xs">{t('report.previewHint')}</p>
        </div>
        {children}
        {report.stored?.outdated && <OutdatedFile url={report.stored.url} className={`${CARD} p-4`} />}
        {report.stored && !report.stored.outdated && (
          <Callout>
            {t('report.newLetterhead')}{' '}
            <a href={report.stored.url} className="text-accent underline">
              {t('report.original')}
            </a>
          </Callout>
        )}
        {report.lacks && <DraftNote {...report.lacks} interim={report.interim} />}
      </div>
      <ReportPreview model={report.model} />
    </div>
  )
}

function DraftNote({
  placeholders,
  confirmation,
  interim,
}: NonNullable<ReportView['lacks']> & { interim: boolean }): ReactNode {
  const t = useTranslations('report')
  const format = useFormatter()
  const names = (fromLetterhead: boolean): string[] =>
    placeholders
      .filter((each) => isFromLetterhead(each) === fromLetterhead)
      .map((each) => t(`placeholders.${each}`))
  const [settings, answers] = [names(true), [...names(false), ...(confirmation ? [t('confirmation')] : [])]]
  return (
    <Callout tone="warning">
      <div className="space-y-2">
        <p className="font-medium">{t(interim ? 'draft' : 'wasDraft')}</p>
        {settings.length > 0 && (
          <p>
            <Link href="/settings/letterhead" className="block text-accent text-xs underline">
              {t('fromLetterhead')}
            </Link>
            <span className="block first-letter:uppercase">{format.list(settings)}</span>
          </p>
        )}
        {answers.length > 0 && (
          <p>
            <span className="block text-muted text-xs">{t('fromQuestion')}</span>
            <span className="block first-letter:uppercase">{format.list(answers)}</span>
          </p>
        )}
      </div>
    </Callout>
  )
}
