'use client'

import { Users } from 'lucide-react'
import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { ListCard } from '@/components/ui/card'
import { AddButton, DialogButton, RemoveButton } from '@/components/ui/dialog'
import { Checkbox, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { Group } from '@/lib/platform/accounts/groups'
import type { UserSummary } from '@/lib/platform/accounts/users'

interface Choices {
  users: UserSummary[]
  actions: {
    save(id: string | null, input: unknown): Promise<Outcome>
    delete(id: string): Promise<Outcome>
  }
}

export function Groups({ groups, ...choices }: Choices & { groups: Group[] }): ReactNode {
  const t = useTranslations()
  const comma = useLocale() === 'zh' ? '、' : ', '
  const add = (
    <AddButton label={t('groups.add')}>
      <GroupForm {...choices} />
    </AddButton>
  )
  return (
    <>
      <p className="text-muted">{t('groups.intro')}</p>
      <ListCard
        title={t('settings.lists.groups')}
        actions={add}
        empty={{ icon: Users, title: t('groups.none') }}
      >
        {groups.map((group) => (
          <li
            key={group.id}
            id={group.id}
            className="flex flex-wrap items-center gap-2 px-4 py-2.5 target:bg-subtle"
          >
            <p className="min-w-0 flex-1 basis-48 font-medium">
              {group.name}
              <span className="block font-normal text-muted text-xs">
                {group.members.map(({ name }) => name).join(comma) || t('groups.noMembers')}
              </span>
            </p>
            <DialogButton size="small" label={t('groups.edit')} title={group.name}>
              <GroupForm {...choices} group={group} />
            </DialogButton>
            <RemoveButton
              effect={t('groups.deleteEffect', { name: group.name })}
              action={() => choices.actions.delete(group.id)}
            />
          </li>
        ))}
      </ListCard>
    </>
  )
}

function GroupForm({ group, users, actions }: Choices & { group?: Group }): ReactNode {
  const t = useTranslations()
  const save = ({ name, ...ticked }: FormValues): Promise<Outcome> =>
    actions.save(group?.id ?? null, { name, memberIds: Object.keys(ticked) })
  return (
    <ActionForm action={save}>
      <TextField
        label={t('groups.name')}
        hint={group && t('groups.renameHint')}
        name="name"
        defaultValue={group?.name}
        autoComplete="off"
        required
      />
      <fieldset>
        <legend className="mb-1 font-medium">{t('groups.members')}</legend>
        <div className="max-h-72 space-y-1.5 overflow-y-auto p-1">
          {users.map(({ id, name, email, role }) => (
            <Checkbox
              key={id}
              name={id}
              defaultChecked={group?.members.some((member) => member.id === id)}
              label={
                <span>
                  {name}{' '}
                  <span className="text-muted text-xs">
                    {email}
                    {role === 'viewer' && ` · ${t('groups.viewer')}`}
                  </span>
                </span>
              }
            />
          ))}
        </div>
      </fieldset>
    </ActionForm>
  )
}
