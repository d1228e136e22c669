'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { AdminForm } from '@/components/admin/settings/admin-form'
import { AssigneeField } from '@/components/triage/inbox/assignee-field'
import { Card } from '@/components/ui/card'
import { TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { AssigneeChoice } from '@/lib/platform/accounts/assignees'
import type { Timing } from '@/lib/triage/inbox/timing'

export function TimingForm({
  timing,
  choices,
  save,
}: {
  timing: Timing
  choices: AssigneeChoice[]
  save: (input: unknown) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('notifications')
  const number = (name: Exclude<keyof Timing, 'escalateTo'>): ReactNode => (
    <TextField
      label={t(name)}
      name={name}
      type="number"
      min={0}
      step="any"
      defaultValue={timing[name]}
      required
    />
  )
  return (
    <Card title={t('timing')}>
      <AdminForm
        save={({ escalateTo, ...numbers }) =>
          save({
            escalateTo,
            ...Object.fromEntries(Object.entries(numbers).map(([name, text]) => [name, Number(text)])),
          })
        }
      >
        <p className="text-muted">{t('timingIntro')}</p>
        <div className="grid gap-3 sm:grid-cols-2">
          {number('remindHoursBefore')}
          {number('linkDays')}
          <AssigneeField
            label={t('escalateTo')}
            name="escalateTo"
            nobody={t('nobody')}
            current={timing.escalateTo}
            choices={choices}
          />
          {number('escalateHoursAfter')}
        </div>
      </AdminForm>
    </Card>
  )
}
