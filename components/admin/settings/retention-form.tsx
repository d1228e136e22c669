'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { Retention } from '@/lib/triage/runs/retention'
import { AdminForm } from './admin-form'

export function RetentionForm({
  retention,
  save,
}: {
  retention: Retention
  save: ((input: unknown) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('retention')
  return (
    <AdminForm
      intro={t('intro')}
      boxed
      save={
        save && (({ days, triages }) => save({ days: days ? Number(days) : null, triages: Boolean(triages) }))
      }
    >
      <TextField
        label={t('days')}
        hint={t('daysHint')}
        name="days"
        type="number"
        min={1}
        className="[&_input]:w-32"
        defaultValue={retention.days ?? ''}
      />
      <Checkbox label={t('triages')} name="triages" defaultChecked={retention.triages} />
    </AdminForm>
  )
}
