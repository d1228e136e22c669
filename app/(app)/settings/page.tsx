import { redirect } from 'next/navigation'
import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { FirstSteps } from '@/components/admin/settings/first-steps'
import { stepsTaken } from './steps-taken'
import { titleOf } from './title'

export const generateMetadata = titleOf('overview')

export default async function SettingsOverview(): Promise<ReactNode> {
  const actor = await requireActor('/settings')
  if (actor.role !== 'admin') redirect('/settings/account')
  return <FirstSteps taken={await stepsTaken(actor)} />
}
