import { fireDueSchedules, listDueSchedules } from '@/lib/engine/triggers/clock'
import { type Chore, withRest } from '@/lib/platform/db/chores'
import { db } from '@/lib/platform/db/client'
import { hasOverdueDeliveries, recoverDeliveries, type Send } from '@/lib/platform/notify/sender'
import { announceApprovals, findUnannouncedEditions, sendApproval } from '@/lib/report/editions/inbox'
import { hasDueSearches, searchDueDevices } from '@/lib/triage/devices/search'
import { hasDueSyncs, syncDueInventories } from '@/lib/triage/devices/sync'
import { announceOccasions, findOccasions } from '@/lib/triage/inbox/announce'
import { prepareSending, sendQuestions } from '@/lib/triage/inbox/deliver'
import { removeOldRuns } from '@/lib/triage/runs/retention'
import { refreshSources } from '@/lib/triage/watch/refresh'
import { hasWork, sweep } from '@/lib/triage/watch/sweep'

const HOURLY = '0 * * * *'

/** What every worker does besides driving runs. */
export const CHORES: Chore[] = [
  { name: 'schedules', when: async () => (await listDueSchedules()).length > 0, run: fireDueSchedules },
  { name: 'retention', when: HOURLY, run: removeOldRuns },
  { name: 'watch', when: withRest(() => 1500, hasWork), run: sweep },
  { name: 'watch-refresh', when: HOURLY, run: refreshSources },
  {
    name: 'announce',
    // However many questions are open, looking takes a tenth of the time at most.
    when: withRest((tookMs) => Math.min(9 * tookMs, 10_000), hasUnannounced),
    run: () => announceOccasions().then(announceApprovals),
  },
  {
    name: 'device-searches',
    when: withRest((tookMs) => Math.min(9 * tookMs, 10_000), hasDueSearches),
    run: searchDueDevices,
  },
  { name: 'device-syncs', when: withRest(() => 2500, hasDueSyncs), run: syncDueInventories },
  { name: 'recover-deliveries', when: withRest(() => 4500, hasOverdueDeliveries), run: recoverDeliveries },
]

async function hasUnannounced(): Promise<boolean> {
  if ((await db().channel.count()) === 0) return false
  return (await findOccasions()).length > 0 || (await findUnannouncedEditions()).length > 0
}

export const sendDelivery: Send = async (delivery, channel) =>
  (delivery.editionId ? sendApproval : sendQuestions)(await prepareSending(delivery, channel))
