'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { NewPasswordField } from '@/components/admin/account/new-password-field'
import { ActionForm } from '@/components/ui/action-form'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { ListCard } from '@/components/ui/card'
import { AddButton, ConfirmButton, DialogButton } from '@/components/ui/dialog'
import { Select, SelectField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import { openOnKeys } from '@/components/workflow/editor/fields/plain-fields'
import { ROLES } from '@/lib/platform/accounts/roles'
import type { UserSummary } from '@/lib/platform/accounts/users'

interface PeopleActions {
  create(input: unknown): Promise<Outcome>
  rename(userId: string, input: unknown): Promise<Outcome>
  setActive(userId: string, active: boolean): Promise<Outcome>
  setRole(userId: string, role: string): Promise<Outcome>
  resetPassword(userId: string, input: unknown): Promise<Outcome>
}

export function People({ users, actions }: { users: UserSummary[]; actions: PeopleActions }): ReactNode {
  const t = useTranslations()
  const add = (
    <AddButton label={t('people.add')}>
      <ActionForm action={actions.create} submit={t('account.create')}>
        <div className="grid gap-3 sm:grid-cols-2">
          <TextField label={t('account.name')} name="name" autoComplete="off" required />
          <TextField label={t('account.email')} name="email" type="email" autoComplete="off" required />
          <NewPasswordField />
          <SelectField
            label={t('people.role')}
            name="role"
            defaultValue="analyst"
            options={ROLES.map((role) => [role, t(`role.${role}`)])}
          />
        </div>
      </ActionForm>
    </AddButton>
  )
  return (
    <>
      <p className="text-muted">{t('people.intro')}</p>
      <ListCard title={t('settings.lists.people')} actions={add}>
        {users.map((user) => (
          <Person key={user.id} user={user} actions={actions} />
        ))}
      </ListCard>
    </>
  )
}

function Person({
  user: { id, name, email, role, canSignIn, active },
  actions,
}: {
  user: UserSummary
  actions: PeopleActions
}): ReactNode {
  const t = useTranslations()
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  return (
    <li id={id} className="space-y-2 px-4 py-2.5 target:bg-subtle">
      <div className="flex flex-wrap items-center gap-2">
        <p className="min-w-0 flex-1 basis-48 font-medium">
          {name}{' '}
          {!(active && canSignIn) && <Badge>{t(active ? 'people.tokenOnly' : 'person.deactivated')}</Badge>}
          <span className="block font-normal text-muted text-xs">{email}</span>
        </p>
        <Select
          aria-label={t('people.roleOf', { name })}
          value={role}
          disabled={!hydrated}
          onKeyDown={openOnKeys}
          onChange={({ target: { value } }) => run(() => actions.setRole(id, value))}
          className="h-7 w-28"
          options={ROLES.map((each) => [each, t(`role.${each}`)])}
        />
        <DialogButton size="small" label={t('person.rename')} title={t('person.renameTitle', { name })}>
          <ActionForm action={(values) => actions.rename(id, values)}>
            <TextField
              label={t('account.name')}
              hint={t('person.renameHint')}
              name="name"
              defaultValue={name}
              autoComplete="off"
              required
            />
          </ActionForm>
        </DialogButton>
        <DialogButton
          size="small"
          label={t('people.setPassword')}
          title={t('people.setPasswordFor', { name })}
        >
          <ActionForm action={(values) => actions.resetPassword(id, values)}>
            <NewPasswordField />
            <p className="text-muted">{t('person.resetEffect')}</p>
          </ActionForm>
        </DialogButton>
        <div className="grid w-24">
          {active ? (
            <ConfirmButton
              size="small"
              label={t('person.deactivate')}
              effect={t('person.deactivateEffect', { name })}
              action={() => actions.setActive(id, false)}
            />
          ) : (
            <Button
              size="small"
              disabled={pending || !hydrated}
              onClick={() => run(() => actions.setActive(id, true))}
            >
              {t('person.reactivate')}
            </Button>
          )}
        </div>
      </div>
      <FailureNote failure={failure} />
    </li>
  )
}
