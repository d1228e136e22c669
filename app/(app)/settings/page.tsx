import { redirect } from 'next/navigation'
import { FirstSteps, type StepsTaken } from '@/components/admin/settings/first-steps'
import { listStock } from '@/lib/evidence/intel/overview'
import type { Actor } from '@/lib/platform/accounts/roles'
import { listUsers } from '@/lib/platform/accounts/users'
import { modelNames } from '@/lib/platform/models/models'
import { listChannels } from '@/lib/platform/notify/channels'
import { getDetectionTools, getLetterhead } from '@/lib/triage/settings'
import { settingsPage, settingsTitle } from './settings-page'

export const generateMetadata = settingsTitle('overview')

export default settingsPage('overview', async (actor) => {
  if (actor.role !== 'admin') redirect('/settings/account')
  return <FirstSteps taken={await stepsTaken(actor)} />
})

async function stepsTaken(actor: Actor): Promise<StepsTaken> {
  const [letterhead, users, channels, tools, models, stock] = await Promise.all([
    getLetterhead(),
    listUsers(actor),
    listChannels(),
    getDetectionTools(),
    modelNames(),
    listStock(),
  ])
  const { name, numberPrefix, signer, contactName, contactPhone } = letterhead
  const usable = stock.filter(({ mode, count }) => mode === 'live' || count > 0).map(({ source }) => source)
  return {
    letterhead: [name, numberPrefix, signer, contactName, contactPhone].every(Boolean),
    intelligence: usable.includes('kev') && usable.some((source) => source === 'cve' || source === 'nvd'),
    people: users.filter(({ active, canSignIn }) => active && canSignIn).length > 1,
    notifications: channels.length > 0,
    detection: tools.length > 0,
    models: models.length > 0,
  }
}
