import { RetentionForm } from '@/components/admin/settings/policy-forms'
import { getRetention } from '@/lib/triage/runs/retention'
import { setRetentionAction } from '../actions'
import { settingsPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('retention')

export default settingsPage('retention', async ({ role }) => (
  <RetentionForm retention={await getRetention()} save={role === 'admin' ? setRetentionAction : null} />
))
