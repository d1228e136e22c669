import { ApprovalForm } from '@/components/admin/settings/policy-forms'
import { allowsSelfApproval } from '@/lib/report/editions/review'
import { setSelfApprovalAction } from '../actions'
import { settingsPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('approval')

export default settingsPage('approval', async ({ role }) => (
  <ApprovalForm allowed={await allowsSelfApproval()} save={role === 'admin' ? setSelfApprovalAction : null} />
))
