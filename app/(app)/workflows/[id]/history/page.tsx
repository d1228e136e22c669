import type { Metadata } from 'next'
import Form from 'next/form'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import type { ItemProps } from '@/app/_shared/page'
import { pageParam } from '@/app/_shared/search-params'
import { Button } from '@/components/ui/button'
import { CARD } from '@/components/ui/card'
import { ConfirmButton } from '@/components/ui/dialog'
import { Input } from '@/components/ui/field'
import { ButtonLink } from '@/components/ui/link'
import { Pager } from '@/components/ui/pager'
import { PageFrame } from '@/components/ui/shell/page-frame'
import { Comparison } from '@/components/workflow/history/comparison'
import { RevisionList } from '@/components/workflow/history/revision-list'
import { BackTitle } from '@/components/workflow/library/back-title'
import { definitionFor, revisionFor } from '@/lib/engine/library/fixed-input'
import { listRevisions, REVISIONS_PER_PAGE } from '@/lib/engine/library/history'
import { definitionAt } from '@/lib/engine/library/workflows'
import { hasRole } from '@/lib/platform/accounts/roles'
import { WithNodeTypes } from '../../../with-node-types'
import { restoreAction } from '../../actions'
import { loadWorkflow } from '../load'

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  const { title } = await loadWorkflow((await params).id, '/history')
  return { title: (await getTranslations('history'))('title', { name: title }) }
}

export default async function HistoryPage({ params, searchParams }: ItemProps): Promise<ReactNode> {
  const [{ id }, query, t] = await Promise.all([params, searchParams, getTranslations('history')])
  const { actor, draft, title } = await loadWorkflow(id, '/history')
  const { revision: latest, publishedRevision: published } = draft
  const page = pageParam(query.page)
  const to = query.to ? Math.min(pageParam(query.to), latest) : latest
  const from = query.from ? Math.min(pageParam(query.from), latest) : Math.max(1, to - 1)
  const [{ items, total }, before, after] = await Promise.all([
    listRevisions(id, page),
    definitionAt(id, from),
    definitionAt(id, to),
  ])
  const path = `/workflows/${id}/history`
  const revisionInput = (name: 'from' | 'to', revision: number): ReactNode => (
    <Input
      type="number"
      name={name}
      aria-label={t(name)}
      min={1}
      max={latest}
      required
      defaultValue={revision}
      className="h-7 w-20"
    />
  )
  return (
    <PageFrame className="max-w-none space-y-3 py-4">
      <BackTitle href={`/workflows/${id}`} label={t('back')}>
        {t('title', { name: title })}
      </BackTitle>
      <div className={`${CARD} flex overflow-hidden max-lg:flex-col lg:h-[max(28rem,calc(100dvh-7.75rem))]`}>
        <div className="flex shrink-0 flex-col max-lg:border-b lg:w-72 lg:border-r [&_nav]:flex-wrap">
          <RevisionList
            changes={items.map((change) => revisionFor(actor, change))}
            current={to}
            published={published}
            hrefOf={(revision) => `${path}?page=${page}&to=${revision}`}
          />
          <Pager
            page={page}
            size={REVISIONS_PER_PAGE}
            total={total}
            hrefOf={(each) => `${path}?page=${each}&from=${from}&to=${to}`}
          />
        </div>
        <div key={`${from} ${to}`} className="flex min-w-0 flex-1 flex-col">
          <div className="flex flex-wrap items-center gap-2 border-b px-3 py-2">
            <Form prefetch={false} action={path} scroll={false} className="flex items-center gap-2">
              <input type="hidden" name="page" value={page} />
              {revisionInput('from', from)}→{revisionInput('to', to)}
              <Button type="submit" size="small">
                {t('compare')}
              </Button>
            </Form>
            {published !== null && published !== latest && (
              <ButtonLink href={`${path}?from=${published}`} size="small" variant="ghost">
                {t('sincePublished')}
              </ButtonLink>
            )}
            <span className="mr-auto" />
            {hasRole(actor, 'editor') && !draft.archived && to !== latest && (
              <ConfirmButton
                harmless
                size="small"
                label={t('restore', { revision: to })}
                effect={t('restoreEffect', { revision: to })}
                action={restoreAction.bind(null, id, to, latest)}
              />
            )}
          </div>
          <WithNodeTypes>
            <Comparison before={definitionFor(actor, before)} after={definitionFor(actor, after)} />
          </WithNodeTypes>
        </div>
      </div>
    </PageFrame>
  )
}
