import { FileText } from 'lucide-react'
import Form from 'next/form'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { flawNames } from '@/app/_shared/flaw-names'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam, textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { EditionList } from '@/components/report/edition/edition-list'
import { CARD, EmptyState } from '@/components/ui/card'
import { ButtonLink } from '@/components/ui/link'
import { Pager } from '@/components/ui/pager'
import { SearchBox } from '@/components/ui/search-box'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { Tabs } from '@/components/ui/tabs'
import { EditionState } from '@/lib/platform/db/generated/enums'
import { listEditions } from '@/lib/report/editions/list'
import { PAGE_SIZE } from '@/lib/triage/runs/list-runs'

export const generateMetadata = titleFrom((t) => t('editions.title'))

export default async function ReportsPage({ searchParams }: QueryProps): Promise<ReactNode> {
  await requireActor('/reports')
  const [query, t] = await Promise.all([searchParams, getTranslations('editions')])
  const states = Object.values(EditionState)
  const [state, search, page] = [
    states.find((each) => each === query.state),
    textParam(query.q),
    pageParam(query.page),
  ]
  const { items, total } = await listEditions({ state, search, page })
  const hrefOf = (to: string | undefined, toPage = 1): string =>
    `/reports?${new URLSearchParams({ state: to ?? '', q: search, page: String(toPage) })}`
  const filtered = Boolean(state || search)
  return (
    <PageFrame>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h1 className={PAGE_TITLE}>{t('title')}</h1>
        <Form prefetch={false} action="/reports" className="w-full sm:w-88">
          <input type="hidden" name="state" value={state ?? ''} />
          <SearchBox label={t('search')} searched={search} />
        </Form>
      </div>
      <Tabs
        label={t('state')}
        tabs={[undefined, ...states].map((each) => ({
          href: hrefOf(each),
          label: t(each ? `states.${each}` : 'all'),
          current: each === state,
        }))}
      />
      <div className={CARD}>
        {total === 0 && (
          <EmptyState
            icon={FileText}
            title={t(filtered ? 'noMatch' : 'none')}
            hint={filtered ? undefined : t('noneHint')}
          >
            <ButtonLink href={filtered ? '/reports' : '/'}>
              {t(filtered ? 'showAll' : 'chooseTriage')}
            </ButtonLink>
          </EmptyState>
        )}
        <EditionList editions={items} names={await flawNames(items)} />
        <Pager page={page} size={PAGE_SIZE} total={total} hrefOf={(to) => hrefOf(state, to)} />
      </div>
    </PageFrame>
  )
}
