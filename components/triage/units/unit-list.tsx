'use client'

import { Building2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Card, ListCard } from '@/components/ui/card'
import { EditButton, RemoveButton } from '@/components/ui/dialog'
import { SelectField, TextareaField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { usePhrase } from '@/i18n/use-phrase'
import type { AssigneeChoice } from '@/lib/platform/accounts/assignees'
import type { ListedUnit } from '@/lib/triage/units/units'

interface Added {
  added: number
  known: number
}

interface Props {
  units: ListedUnit[]
  choices: AssigneeChoice[]
  actions: {
    add(input: unknown): Promise<Outcome<Added>>
    update(id: string, input: unknown): Promise<Outcome>
    remove(id: string): Promise<Outcome>
  } | null
}

export function UnitList({ units, choices, actions }: Props): ReactNode {
  const t = useTranslations('units')
  const say = usePhrase()
  const [added, setAdded] = useState<Added>({ added: 0, known: 0 })
  const names = new Map(choices.map(({ value, name }) => [value, say(name)]))
  // Someone who has left stays on show until they are replaced.
  const optionsFor = ({ assignee }: ListedUnit): [string, string][] => [
    ['', t('anyone')],
    ...(assignee && !names.has(assignee) ? new Map([[assignee, assignee], ...names]) : names),
  ]
  return (
    <div className="space-y-4">
      <ListCard title={t('list')} empty={{ icon: Building2, title: t('none'), hint: t('noneHint') }}>
        {units.map((unit) => (
          <li key={unit.id} className="flex items-center gap-2 px-4 py-2">
            <p className="min-w-0 flex-1">
              <span className="mr-3 font-medium">{unit.name}</span>
              <span className="text-muted">
                {[unit.assignee && (names.get(unit.assignee) ?? unit.assignee), unit.email]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </p>
            {actions && (
              <>
                <EditButton title={unit.name}>
                  <ActionForm action={(values) => actions.update(unit.id, values)}>
                    <TextField label={t('name')} name="name" defaultValue={unit.name} required />
                    <SelectField
                      label={t('assignee')}
                      hint={t('assigneeHint')}
                      name="assignee"
                      defaultValue={unit.assignee ?? ''}
                      options={optionsFor(unit)}
                    />
                    <TextField label={t('email')} name="email" type="email" defaultValue={unit.email ?? ''} />
                  </ActionForm>
                </EditButton>
                <RemoveButton
                  effect={t('deleteEffect', { name: unit.name })}
                  action={() => actions.remove(unit.id)}
                />
              </>
            )}
          </li>
        ))}
      </ListCard>
      {actions && (
        <Card title={t('add')}>
          <ActionForm
            draft="units"
            action={actions.add}
            submit={t('add')}
            done={t('added', { ...added })}
            onDone={setAdded}
          >
            <TextareaField label={t('paste')} hint={t('pasteHint')} name="text" rows={5} required />
          </ActionForm>
        </Card>
      )}
    </div>
  )
}
