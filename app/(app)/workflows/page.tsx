import { ListChecks, Workflow } from 'lucide-react'
import Form from 'next/form'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam, textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { CARD, EmptyState } from '@/components/ui/card'
import { ButtonLink } from '@/components/ui/link'
import { Pager } from '@/components/ui/pager'
import { SearchBox } from '@/components/ui/search-box'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { ImportWorkflow, NewWorkflow } from '@/components/workflow/library/new-workflow'
import { WorkflowRow } from '@/components/workflow/library/workflow-row'
import { WorkflowTabs } from '@/components/workflow/library/workflow-tabs'
import { listTemplates } from '@/lib/engine/library/built-ins'
import { listWorkflows, WORKFLOWS_PER_PAGE } from '@/lib/engine/library/list'
import { hasRole } from '@/lib/platform/accounts/roles'
import { createAction, duplicateAction, setArchivedAction } from './actions'

export const generateMetadata = titleFrom((t) => t('shell.workflows'))

export default async function WorkflowsPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/workflows')
  const params = await searchParams
  const [page, search, archived] = [
    pageParam(params.page),
    textParam(params.q).trim(),
    params.show === 'archived',
  ]
  const [t, { items, total }] = await Promise.all([
    getTranslations(),
    listWorkflows({ search, archived, page }),
  ])
  const hrefOf = (to: number): string =>
    `/workflows?${new URLSearchParams({ ...(search && { q: search }), ...(archived && { show: 'archived' }), ...(to > 1 && { page: String(to) }) })}`
  return (
    <PageFrame>
      <div className="flex flex-wrap items-center gap-2">
        <h1 className={`${PAGE_TITLE} mr-auto`}>{t('shell.workflows')}</h1>
        <Form prefetch={false} action="/workflows" className="w-full sm:w-64">
          {archived && <input type="hidden" name="show" value="archived" />}
          <SearchBox label={t('workflows.search')} searched={search} />
        </Form>
        {hasRole(actor, 'editor') && (
          <>
            <ImportWorkflow />
            <ButtonLink href="/workflows/from-procedure">
              <ListChecks />
              {t('planner.title')}
            </ButtonLink>
            <NewWorkflow
              templates={listTemplates().map(({ id, name, description }) => ({ id, name, description }))}
              create={createAction}
            />
          </>
        )}
      </div>
      <WorkflowTabs current={archived ? 'archived' : 'active'} search={search} />
      <div className={CARD}>
        {total === 0 && (
          <EmptyState
            icon={Workflow}
            title={search ? t('workflows.noMatch', { search }) : t('workflows.none')}
            hint={archived ? t('workflows.archiveHint') : undefined}
          />
        )}
        <ul className="divide-y">
          {items.map((workflow) => (
            <WorkflowRow
              key={workflow.id}
              workflow={workflow}
              actor={actor}
              duplicate={duplicateAction}
              setArchived={setArchivedAction}
            />
          ))}
        </ul>
        <Pager page={page} size={WORKFLOWS_PER_PAGE} total={total} hrefOf={hrefOf} />
      </div>
    </PageFrame>
  )
}
