import type { Metadata } from 'next'
import { getTimeZone, getTranslations } from 'next-intl/server'
import { cache, type ReactNode } from 'react'
import { type ItemProps, orNotFound } from '@/app/_shared/page'
import { textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { ReportPreview } from '@/components/report/report-preview'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import { RefreshWhile } from '@/components/triage/notice/flaw-controls'
import { FlawList } from '@/components/triage/notice/flaw-list'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { DownloadLink } from '@/components/ui/link'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { Tabs } from '@/components/ui/tabs'
import { Deadline } from '@/components/workflow/run/badges'
import { isLanguage, LANGUAGE_NAMES } from '@/lib/base/language'
import { instantOf } from '@/lib/base/time'
import { hasRole } from '@/lib/platform/accounts/roles'
import { applyNoticeCorrections, composeNoticeReport } from '@/lib/report/combined/report'
import { getNotice } from '@/lib/triage/notices/notices'
import { startFlawAction } from './actions'

const load = cache(async (id: string) => {
  const actor = await requireActor(`/notices/${id}`)
  const [stored, t] = await Promise.all([orNotFound(getNotice(id)), getTranslations('notices')])
  const notice = await applyNoticeCorrections(
    stored.confirmed?.notice ?? stored.proposal.notice,
    stored.items,
  )
  return { actor, stored, notice, title: notice.title ?? stored.fileName ?? t('untitled') }
})

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  return { title: (await load((await params).id)).title }
}

export default async function NoticePage({ params, searchParams }: ItemProps): Promise<ReactNode> {
  const { id } = await params
  const [{ actor, stored, notice, title }, t, zone] = await Promise.all([
    load(id),
    getTranslations(),
    getTimeZone(),
  ])
  const { confirmed, items } = stored
  const { issuer, number, deadline } = notice
  const asked = textParam((await searchParams).lang)
  const language = isLanguage(asked) ? asked : (confirmed?.lang ?? 'zh')
  const report = confirmed && (await composeNoticeReport(stored, language))
  return (
    <PageFrame>
      <RefreshWhile busy={items.some(({ status }) => status === 'queued' || status === 'running')} />
      <div className="space-y-1">
        <div className="flex flex-wrap items-center gap-2">
          <h1 className={`${PAGE_TITLE} min-w-0 break-words`}>{title}</h1>
          {report && <VerdictBadges verdict={report.verdict} />}
        </div>
        <p className="flex flex-wrap items-center gap-x-4 text-muted">
          {issuer && <span>{issuer}</span>}
          {number && <span>{number}</span>}
          {deadline && (
            <Deadline
              deadline={instantOf(deadline, zone)}
              open={items.some(({ status }) => status !== 'succeeded')}
            />
          )}
          <a href={`/api/v1/notices/${id}/file`} className="text-accent hover:underline">
            {t('notices.file')}
          </a>
        </p>
      </div>
      {!report && <Callout>{t('notices.unconfirmed')}</Callout>}
      {report && (
        <>
          <Card title={t('notices.flaws')} flush>
            <FlawList
              items={items}
              start={hasRole(actor, 'analyst') ? startFlawAction.bind(null, id) : null}
            />
          </Card>
          <Card
            title={t('notices.report')}
            actions={
              <DownloadLink
                href={`/api/v1/notices/${id}/report?lang=${language}`}
                variant="primary"
                size="small"
              >
                {t('notices.download')}
              </DownloadLink>
            }
          >
            <Tabs
              label={t('report.language')}
              tabs={LANGUAGE_NAMES.map(([each, label]) => ({
                href: `/notices/${id}?lang=${each}`,
                label,
                current: each === language,
              }))}
            />
            {report.draft && <Callout>{t('notices.draft')}</Callout>}
            <ReportPreview model={report.model} />
          </Card>
        </>
      )}
    </PageFrame>
  )
}
