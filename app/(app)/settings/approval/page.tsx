import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { ApprovalForm } from '@/components/admin/settings/approval-form'
import { allowsSelfApproval } from '@/lib/report/editions/review'
import { setSelfApprovalAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('approval')

export default async function ApprovalPage(): Promise<ReactNode> {
  const { role } = await requireActor('/settings/approval')
  return (
    <ApprovalForm
      allowed={await allowsSelfApproval()}
      save={role === 'admin' ? setSelfApprovalAction : null}
    />
  )
}
