import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { People } from '@/components/admin/settings/people'
import { Callout } from '@/components/ui/callout'
import { listUsers } from '@/lib/platform/accounts/users'
import {
  createUserAction,
  renameUserAction,
  resetPasswordAction,
  setActiveAction,
  setRoleAction,
} from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('people')

export default async function PeoplePage(): Promise<ReactNode> {
  const actor = await requireActor('/settings/people')
  if (actor.role !== 'admin') return <Callout>{(await getTranslations('settings'))('forAdmins')}</Callout>
  return (
    <People
      users={await listUsers(actor)}
      actions={{
        create: createUserAction,
        setRole: setRoleAction,
        resetPassword: resetPasswordAction,
        rename: renameUserAction,
        setActive: setActiveAction,
      }}
    />
  )
}
