import { Groups } from '@/components/admin/settings/groups'
import { listGroups } from '@/lib/platform/accounts/groups'
import { listUsers } from '@/lib/platform/accounts/users'
import { deleteGroupAction, saveGroupAction } from '../actions'
import { adminPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('groups')

export default adminPage('groups', async (actor) => {
  const [groups, users] = await Promise.all([listGroups(), listUsers(actor)])
  return (
    <Groups
      groups={groups}
      users={users.filter(({ active }) => active)}
      actions={{ save: saveGroupAction, delete: deleteGroupAction }}
    />
  )
})
