import type { Metadata } from 'next'
import { redirect } from 'next/navigation'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type ItemProps, orNotFound } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { NoticeCorrection } from '@/components/triage/notice/notice-correction'
import { CARD } from '@/components/ui/card'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { hasRole } from '@/lib/platform/accounts/roles'
import { hasFindings } from '@/lib/triage/notices/correction'
import { getNotice } from '@/lib/triage/notices/notices'
import { correctNoticeAction } from '../actions'

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('correcting'))('title') }
}

export default async function CorrectNoticePage({ params }: ItemProps): Promise<ReactNode> {
  const { id } = await params
  const actor = await requireActor(`/notices/${id}/correct`)
  const [{ confirmed, items, revision, text, reading }, t] = await Promise.all([
    orNotFound(getNotice(id)),
    getTranslations('correcting'),
  ])
  if (!confirmed || !hasRole(actor, 'analyst')) redirect(`/notices/${id}`)
  return (
    <PageFrame>
      <div className="space-y-1">
        <h1 className={PAGE_TITLE}>{t('title')}</h1>
        <p className="text-muted">{t('hint')}</p>
      </div>
      <div className={`${CARD} p-4`}>
        <NoticeCorrection
          notice={{ id, revision, text, reading }}
          head={confirmed.notice}
          flaws={items.map(({ flaw, runId, triage }) => ({
            flaw: runId ? { ...flaw, start: true } : flaw,
            isStarted: runId !== null,
            hasFindings: triage !== null && hasFindings(triage),
          }))}
          correct={correctNoticeAction.bind(null, id)}
        />
      </div>
    </PageFrame>
  )
}
