import { DueForm } from '@/components/admin/settings/policy-forms'
import { getDueDays } from '@/lib/triage/settings'
import { setDueDaysAction } from '../actions'
import { settingsPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('due')

export default settingsPage('due', async ({ role }) => (
  <DueForm dueDays={await getDueDays()} save={role === 'admin' ? setDueDaysAction : null} />
))
