import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { Groups } from '@/components/admin/settings/groups'
import { Callout } from '@/components/ui/callout'
import { listGroups } from '@/lib/platform/accounts/groups'
import { listUsers } from '@/lib/platform/accounts/users'
import { deleteGroupAction, saveGroupAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('groups')

export default async function GroupsPage(): Promise<ReactNode> {
  const actor = await requireActor('/settings/groups')
  if (actor.role !== 'admin') return <Callout>{(await getTranslations('settings'))('forAdmins')}</Callout>
  const [groups, users] = await Promise.all([listGroups(), listUsers(actor)])
  return (
    <Groups
      groups={groups}
      users={users.filter(({ active }) => active)}
      actions={{ save: saveGroupAction, delete: deleteGroupAction }}
    />
  )
}
