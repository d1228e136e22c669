import { History } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam, textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { RunList } from '@/components/triage/run/run-list'
import { Callout } from '@/components/ui/callout'
import { CARD, EmptyState } from '@/components/ui/card'
import { ButtonLink, Link } from '@/components/ui/link'
import { Pager } from '@/components/ui/pager'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { WorkflowTabs } from '@/components/workflow/library/workflow-tabs'
import { RunFilters } from '@/components/workflow/run/run-filters'
import { workflowChoices } from '@/lib/engine/library/list'
import { hasRole } from '@/lib/platform/accounts/roles'
import { RunStatus } from '@/lib/platform/db/generated/client'
import { listRuns, PAGE_SIZE } from '@/lib/triage/runs/list-runs'

const STATUSES = Object.values(RunStatus)

export const generateMetadata = titleFrom((t) => t('runs.title'))

export default async function RunsPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/runs')
  const params = await searchParams
  const page = pageParam(params.page)
  const given = Object.fromEntries(
    ['q', 'status', 'workflowId', 'triggerId']
      .map((name) => [name, textParam(params[name]).trim()])
      .filter(([, value]) => value),
  ) as Record<string, string>
  const { q: search, workflowId, triggerId } = given
  const filter = { search, workflowId, triggerId, status: STATUSES.find((status) => status === given.status) }
  const [t, { items, total }, workflows] = await Promise.all([
    getTranslations('runs'),
    listRuns(page, filter, actor),
    workflowChoices(),
  ])
  const filtered = Object.keys(given).length > 0
  return (
    <PageFrame>
      <div className="flex flex-wrap items-center justify-between gap-3">
        <h1 className={PAGE_TITLE}>{t('title')}</h1>
        <RunFilters filter={filter} statuses={STATUSES} workflows={workflows} />
      </div>
      <WorkflowTabs current="runs" />
      {triggerId && (
        <Callout>
          {t('ofTrigger')}{' '}
          <Link href="/runs" className="text-accent underline">
            {t('showAll')}
          </Link>
        </Callout>
      )}
      <div className={CARD}>
        {total === 0 && (
          <EmptyState
            icon={History}
            title={t(filtered ? 'noMatch' : 'none')}
            hint={filtered ? undefined : t('noneHint')}
          >
            {(filtered || hasRole(actor, 'analyst')) && (
              <ButtonLink href={filtered ? '/runs' : '/'}>{t(filtered ? 'clear' : 'start')}</ButtonLink>
            )}
          </EmptyState>
        )}
        <RunList runs={items} />
        <Pager
          page={page}
          size={PAGE_SIZE}
          total={total}
          hrefOf={(to) => `/runs?${new URLSearchParams({ ...given, page: String(to) })}`}
        />
      </div>
    </PageFrame>
  )
}
