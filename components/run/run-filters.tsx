'use client'

import Form from 'next/form'
import { useTranslations } from 'next-intl'
import type { ChangeEvent, ReactNode } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import type { RunFilter } from '@/lib/runs/list-runs'
import type { WorkflowSetup } from '@/lib/workflow/validate/setup'
import { Input, Select } from '../ui/field'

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
  const submit = ({ target }: ChangeEvent<HTMLSelectElement>): void => target.form?.requestSubmit()
  return (
    <Form action="/runs" className="flex flex-wrap gap-2">
      {filter.triggerId && <input type="hidden" name="triggerId" value={filter.triggerId} />}
      <Select
        name="workflowId"
        aria-label={t('runs.workflow')}
        className="w-44"
        defaultValue={filter.workflowId}
        onChange={submit}
      >
        <option value="">{t('runs.anyWorkflow')}</option>
        {workflows.map(({ id, name }) => (
          <option key={id} value={id}>
            {say(name)}
          </option>
        ))}
      </Select>
      <Select
        name="status"
        aria-label={t('runs.status')}
        className="w-32"
        defaultValue={filter.status}
        onChange={submit}
      >
        <option value="">{t('runs.anyStatus')}</option>
        {statuses.map((status) => (
          <option key={status} value={status}>
            {t(status === 'waiting' ? 'runs.waiting' : `status.${status}`)}
          </option>
        ))}
      </Select>
      <Input
        type="search"
        name="q"
        className="w-72"
        defaultValue={filter.search}
        aria-label={t('runs.search')}
        placeholder={t('runs.search')}
      />
    </Form>
  )
}
