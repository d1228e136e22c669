import type { Metadata } from 'next'
import { getTranslations } from 'next-intl/server'
import { cache, type ReactNode } from 'react'
import { type ItemProps, orNotFound } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { EditionDetails } from '@/components/report/edition/edition-details'
import { EditionStateBadge } from '@/components/report/edition/edition-list'
import { EditionPages } from '@/components/report/edition/edition-pages'
import { EditionSteps, UnsavedWording } from '@/components/report/edition/edition-steps'
import { ReportPreview } from '@/components/report/report-preview'
import { Link } from '@/components/ui/link'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { hasRole } from '@/lib/platform/accounts/roles'
import { allowsSelfApproval, mayApprove } from '@/lib/report/editions/review'
import { viewEdition } from '@/lib/report/editions/view'
import { findLibreOffice } from '@/lib/report/files/pdf'
import * as actions from '../actions'

const load = cache(async (id: string) => ({
  actor: await requireActor(`/reports/${id}`),
  view: await orNotFound(viewEdition(id)),
}))

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  const [t, { view }] = await Promise.all([getTranslations('editions'), load((await params).id)])
  return { title: `${t(`kinds.${view.kind}`)} ${view.vulnerabilityId}` }
}

export default async function EditionPage({ params }: ItemProps): Promise<ReactNode> {
  const { id } = await params
  const [t, { actor, view }] = await Promise.all([getTranslations('editions'), load(id)])
  const { model, ...edition } = view
  return (
    <PageFrame>
      <div className="flex flex-wrap items-center gap-3">
        <h1 className={PAGE_TITLE}>
          {t(`kinds.${edition.kind}`)}{' '}
          <span className="font-normal text-muted">{edition.vulnerabilityId}</span>
        </h1>
        <EditionStateBadge state={edition.state} />
        <Link href={`/runs/${edition.runId}?tab=report`} className="ml-auto text-accent hover:underline">
          {t('openTriage')}
        </Link>
      </div>
      <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_22rem]">
        <div className="min-w-0 space-y-4 lg:order-last">
          <UnsavedWording edition={edition} />
          {hasRole(actor, 'analyst') && edition.state !== 'issued' && (
            <EditionSteps
              edition={edition}
              mayApprove={mayApprove(actor, edition, await allowsSelfApproval())}
              actions={{
                write: actions.writeEditionAction.bind(null, id),
                submit: actions.submitEditionAction.bind(null, id),
                decide: actions.decideEditionAction.bind(null, id),
                issue: actions.issueEditionAction.bind(null, id),
                discard: actions.discardEditionAction.bind(null, id),
              }}
            />
          )}
          <EditionDetails edition={edition} />
        </div>
        <EditionPages key={edition.version} id={id} hasPdf={findLibreOffice() !== null}>
          <ReportPreview model={model} />
        </EditionPages>
      </div>
    </PageFrame>
  )
}
