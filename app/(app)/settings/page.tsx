import { redirect } from 'next/navigation'
import { requireActor } from '@/app/_shared/session'

export default async function SettingsPage(): Promise<never> {
  const { role } = await requireActor('/settings')
  redirect(role === 'admin' ? '/settings/letterhead' : '/settings/account')
}
