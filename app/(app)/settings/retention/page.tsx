import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { RetentionForm } from '@/components/admin/settings/retention-form'
import { getRetention } from '@/lib/triage/runs/retention'
import { setRetentionAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('retention')

export default async function RetentionPage(): Promise<ReactNode> {
  const { role } = await requireActor('/settings/retention')
  return (
    <RetentionForm retention={await getRetention()} save={role === 'admin' ? setRetentionAction : null} />
  )
}
