import type { Metadata } from 'next'
import { getTranslations } from 'next-intl/server'
import { cache, type ReactNode } from 'react'
import { type ItemProps, orNotFound } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { MemoryCard } from '@/components/report/memory-card'
import { NoticeTables } from '@/components/report/tables/notice-tables'
import { NoticeForms } from '@/components/triage/forms/notice-forms'
import { ScannedPages } from '@/components/triage/notice/scanned-pages'
import { NoticeUnits } from '@/components/triage/units/notice-units'
import { Callout } from '@/components/ui/callout'
import { PageFrame } from '@/components/ui/shell/page-frame'
import { getNotice } from '@/lib/triage/notices/notices'
import { NoticeReport } from '../../reports/notice-report'
import { NoticeHeader, nameNotice } from './header'
import { Workspace } from './workspace'

const load = cache(async (id: string) => {
  const actor = await requireActor(`/notices/${id}`)
  return { actor, notice: await orNotFound(getNotice(id)) }
})

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  return { title: await nameNotice((await load((await params).id)).notice) }
}

export default async function NoticePage({ params, searchParams }: ItemProps): Promise<ReactNode> {
  const [{ actor, notice }, t] = await Promise.all([load((await params).id), getTranslations('notices')])
  if (!notice.confirmed) {
    return (
      <PageFrame>
        <NoticeHeader notice={notice} actor={actor} />
        <Callout>{t('unconfirmed')}</Callout>
      </PageFrame>
    )
  }
  return (
    <PageFrame>
      <NoticeHeader notice={notice} actor={actor} />
      <div className="flex flex-wrap items-center gap-2 empty:hidden">
        <NoticeUnits noticeId={notice.id} actor={actor} />

        <NoticeForms notice={notice} actor={actor} />

        <NoticeTables actor={actor} notice={notice} />
      </div>
      <MemoryCard actor={actor} subjects={notice.items} of={`/notices/${notice.id}`} />

      <Workspace notice={notice} actor={actor} query={await searchParams} />

      <ScannedPages notice={notice} />

      <NoticeReport notice={notice} actor={actor} />
    </PageFrame>
  )
}
