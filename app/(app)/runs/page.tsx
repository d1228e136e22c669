import { History } from 'lucide-react'
import type { Metadata } from 'next'
import Form from 'next/form'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { pageParam, type SearchParams, textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { RunList } from '@/components/run/run-list'
import { PAGE_TITLE, PageFrame } from '@/components/shell/page-frame'
import { CARD } from '@/components/ui/card'
import { EmptyState } from '@/components/ui/empty-state'
import { Input } from '@/components/ui/field'
import { Pager } from '@/components/ui/pager'
import { listRuns, PAGE_SIZE } from '@/lib/runs/list-runs'

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('runs'))('title') }
}

export default async function RunsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  await requireActor('/runs')
  const params = await searchParams
  const [page, query] = [pageParam(params.page), textParam(params.q).trim()]
  const [t, { items, total }] = await Promise.all([getTranslations('runs'), listRuns(page, query)])
  return (
    <PageFrame>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h1 className={PAGE_TITLE}>{t('title')}</h1>
        <Form action="/runs" className="w-64">
          <Input
            type="search"
            name="q"
            defaultValue={query}
            aria-label={t('search')}
            placeholder={t('search')}
          />
        </Form>
      </div>
      <div className={CARD}>
        {total === 0 && (
          <EmptyState
            icon={History}
            title={query ? t('noMatch', { query }) : t('none')}
            hint={t('noneHint')}
          />
        )}
        <RunList runs={items} />
        <Pager
          page={page}
          size={PAGE_SIZE}
          total={total}
          hrefOf={(to) => `/runs?${new URLSearchParams({ q: query, page: String(to) })}`}
        />
      </div>
    </PageFrame>
  )
}
