'use client'

import { Send } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { DialogButton } from '@/components/ui/dialog'
import { Checkbox, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { UnitName } from '@/lib/triage/rules/units'

interface Props {
  /** Those that the triage has not been sent to. */
  units: UnitName[]
  send(input: unknown): Promise<Outcome>
}

export function SendToUnits(props: Props): ReactNode {
  const t = useTranslations('units')
  return (
    <DialogButton size="small" variant="primary" icon={<Send />} label={t('send')}>
      <SendForm {...props} />
    </DialogButton>
  )
}

function SendForm({ units, send }: Props): ReactNode {
  const t = useTranslations('units')
  const [unitIds, setUnitIds] = useState<string[]>([])
  return (
    <ActionForm
      action={({ due }) => send({ unitIds, due })}
      submit={t('sendCount', { count: unitIds.length })}
    >
      <div className="rounded-md border">
        <Checkbox
          className="border-b bg-subtle/50 px-2.5 py-1.5"
          label={t('all', { count: units.length })}
          checked={unitIds.length === units.length}
          onChange={({ target }) => setUnitIds(target.checked ? units.map(({ id }) => id) : [])}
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
      <TextField label={t('due')} name="due" type="datetime-local" required className="max-w-64" />
    </ActionForm>
  )
}
