import { People } from '@/components/admin/settings/people'
import { listUsers } from '@/lib/platform/accounts/users'
import {
  createUserAction,
  renameUserAction,
  resetPasswordAction,
  setActiveAction,
  setRoleAction,
} from '../actions'
import { adminPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('people')

export default adminPage('people', async (actor) => (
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
))
