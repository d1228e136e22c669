'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { DueDays } from '@/lib/triage/rules/verdict/fix-order'
import type { Retention } from '@/lib/triage/runs/retention'
import { AdminForm } from './admin-form'

export function ApprovalForm({
  allowed,
  save,
}: {
  allowed: boolean
  save: ((allowed: boolean) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('editions')
  return (
    <AdminForm intro={t('approvalIntro')} boxed save={save && (({ own }) => save(Boolean(own)))}>
      <Checkbox label={t('selfApproval')} name="own" defaultChecked={allowed} />
    </AdminForm>
  )
}

const LEVELS = ['high', 'medium', 'low'] as const

export function DueForm({
  dueDays,
  save,
}: {
  dueDays: DueDays
  save: ((input: unknown) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('due')
  const daysOf = (text: string | undefined): number | null => (text ? Number(text) : null)
  return (
    <AdminForm
      intro={t('intro')}
      boxed
      save={
        save && ((values) => save(Object.fromEntries(LEVELS.map((level) => [level, daysOf(values[level])]))))
      }
    >
      <div className="grid max-w-lg gap-3 sm:grid-cols-3">
        {LEVELS.map((level) => (
          <TextField
            key={level}
            label={t(level)}
            name={level}
            type="number"
            min={0}
            defaultValue={dueDays[level] ?? ''}
          />
        ))}
      </div>
    </AdminForm>
  )
}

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
