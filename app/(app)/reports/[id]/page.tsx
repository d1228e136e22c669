import type { Metadata } from 'next'
import { getTranslations } from 'next-intl/server'
import { cache, type ReactNode } from 'react'
import { type ItemProps, orNotFound } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { EditionStateBadge } from '@/components/report/edition/edition-list'
import { Link } from '@/components/ui/link'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { type EditionView, viewEdition } from '@/lib/report/editions/view'
import { EditionPanel } from '../edition-panel'

function nameSubject({ noticeId, noticeTitle, vulnerabilityIds }: EditionView): string {
  return (noticeId && noticeTitle) || vulnerabilityIds.join(', ')
}

const load = cache(async (id: string) => ({
  actor: await requireActor(`/reports/${id}`),
  view: await orNotFound(viewEdition(id)),
}))

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  const [t, { view }] = await Promise.all([getTranslations('editions'), load((await params).id)])
  return { title: `${t(`kinds.${view.kind}`)} ${nameSubject(view)}` }
}

export default async function EditionPage({ params }: ItemProps): Promise<ReactNode> {
  const { id } = await params
  const [t, { actor, view }] = await Promise.all([getTranslations('editions'), load(id)])
  const { kind, state, noticeId, runId } = view
  return (
    <PageFrame>
      <div className="flex flex-wrap items-center gap-3">
        <h1 className={PAGE_TITLE}>
          {t(`kinds.${kind}`)} <span className="font-normal text-muted">{nameSubject(view)}</span>
        </h1>
        <EditionStateBadge state={state} />
        <Link
          href={noticeId ? `/notices/${noticeId}` : `/runs/${runId}?tab=report`}
          className="ml-auto text-accent hover:underline"
        >
          {t(noticeId ? 'openNotice' : 'openTriage')}
        </Link>
      </div>
      <EditionPanel actor={actor} view={view} />
    </PageFrame>
  )
}
