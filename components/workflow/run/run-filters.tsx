'use client'

import Form from 'next/form'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { FilterSelect, SearchBox } from '@/components/ui/search-box'
import { usePhrase } from '@/i18n/use-phrase'
import type { RunFilter } from '@/lib/engine/runs/read/find-runs'
import type { WorkflowSetup } from '@/lib/workflow/validate/setup'

export function RunFilters({
  filter,
  statuses,
  workflows,
}: {
  filter: RunFilter
  statuses: NonNullable<RunFilter['status']>[]
  workflows: WorkflowSetup[]
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  return (
    <Form prefetch={false} action="/runs" className="flex flex-wrap gap-2 max-sm:w-full">
      {filter.triggerId && <input type="hidden" name="triggerId" value={filter.triggerId} />}
      <FilterSelect name="workflowId" label={t('runs.workflow')} chosen={filter.workflowId}>
        <option value="">{t('runs.anyWorkflow')}</option>
        {workflows.map(({ id, name }) => (
          <option key={id} value={id}>
            {say(name)}
          </option>
        ))}
      </FilterSelect>
      <FilterSelect name="status" label={t('runs.status')} chosen={filter.status}>
        <option value="">{t('runs.anyStatus')}</option>
        {statuses.map((status) => (
          <option key={status} value={status}>
            {t(status === 'waiting' ? 'runs.waiting' : `status.${status}`)}
          </option>
        ))}
      </FilterSelect>
      <SearchBox label={t('runs.search')} searched={filter.search} className="w-full sm:w-80" />
    </Form>
  )
}
