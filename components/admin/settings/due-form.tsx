'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { DueDays } from '@/lib/triage/rules/verdict/fix-order'
import { AdminForm } from './admin-form'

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
