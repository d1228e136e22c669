'use client'

import { Send } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import type { ButtonLook } from '@/components/ui/button'
import { DialogButton } from '@/components/ui/dialog'
import { Checkbox, TextField } from '@/components/ui/field'
import { useChange } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import type { UnitName } from '@/lib/triage/rules/units'

interface Props {
  /** The API's address of the notice or the run. */
  path: string
  /** Those that it has not been sent to. */
  units: UnitName[]
  /** ISO time: the date to offer. */
  due: string | null
  /** What sending will do. */
  hint?: string
}

export function SendDialog({
  label,
  variant = 'primary',
  ...form
}: Props & ButtonLook & { label?: string }): ReactNode {
  const t = useTranslations('units')
  return (
    <DialogButton size="small" variant={variant} icon={<Send />} label={label ?? t('send')}>
      <SendForm {...form} />
    </DialogButton>
  )
}

function SendForm({ path, units, due, hint }: Props): ReactNode {
  const t = useTranslations('units')
  const change = useChange()
  const shown = useDueField(due)
  const all = units.map(({ id }) => id)
  const [unitIds, setUnitIds] = useState(all)
  return (
    <ActionForm
      action={(values) => change(`${path}/units`, { unitIds, due: values.due === shown ? due : values.due })}
      submit={t('sendCount', { count: unitIds.length })}
    >
      <div className="rounded-md border">
        <Checkbox
          className="border-b bg-subtle/50 px-2.5 py-1.5"
          label={t('all', { count: units.length })}
          checked={unitIds.length === units.length}
          onChange={({ target }) => setUnitIds(target.checked ? all : [])}
        />
        <div className="grid max-h-72 overflow-y-auto py-1 sm:grid-cols-2">
          {units.map(({ id, name }) => (
            <Checkbox
              key={id}
              className="px-2.5 py-1.5 hover:bg-subtle/60"
              label={name}
              checked={unitIds.includes(id)}
              onChange={({ target }) =>
                setUnitIds(target.checked ? [...unitIds, id] : unitIds.filter((each) => each !== id))
              }
            />
          ))}
        </div>
      </div>
      <TextField
        label={t('due')}
        name="due"
        type="datetime-local"
        defaultValue={shown}
        required
        className="max-w-64"
      />
      {hint && <p className="text-muted">{hint}</p>}
    </ActionForm>
  )
}

/** An ISO time as a `datetime-local` field holds it. */
export function useDueField(due: string | null): string {
  const clock = useClock()
  return due ? clock.moment(due).replace(' ', 'T') : ''
}
