import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { DueForm } from '@/components/admin/settings/due-form'
import { getDueDays } from '@/lib/triage/settings'
import { setDueDaysAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('due')

export default async function DuePage(): Promise<ReactNode> {
  const { role } = await requireActor('/settings/due')
  return <DueForm dueDays={await getDueDays()} save={role === 'admin' ? setDueDaysAction : null} />
}
