import { z } from 'zod'
import { DAY_MS } from '@/lib/base/time'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { listKev, refreshKev } from '@/lib/evidence/intel/overview'
import { pause } from '@/lib/platform/db/chores'
import { db } from '@/lib/platform/db/client'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { findCases } from '@/lib/triage/cases/load-case'
import { listWatchedTriages } from './stored-triages'

/** Leaves most of NVD's quota to the analysts. */
const BETWEEN_LOOK_UPS_MS = 15_000
const REFRESHED_FOR_MS = 90 * DAY_MS
const NEW_FOR_MS = 30 * DAY_MS

const refreshedSetting = jsonSetting('watch-refreshed', z.number(), 0)

/** Once a day, asks the live sources about KEV, its new entries and the triages that finished lately. */
export async function refreshSources(signal: AbortSignal): Promise<void> {
  if ((await refreshedSetting.getOrSkip()) > Date.now() - DAY_MS) return
  const recent = (await listWatchedTriages()).filter(
    ({ isNewest, finishedAt }) => isNewest && Number(finishedAt) > Date.now() - REFRESHED_FOR_MS,
  )
  const hasAssets = (await db().inventory.count()) > 0
  if (recent.length === 0 && !hasAssets) return
  await refreshKev()
  const listed = hasAssets ? await listKev() : []
  const ids = listed
    .filter(({ entry }) => Date.parse(entry.addedOn) > Date.now() - NEW_FOR_MS)
    .map(({ id }) => id)
  for (const { runId } of recent) {
    for (const { id, facts } of (await findCases([runId])).values()) ids.push(facts.alias ?? id)
  }
  for (const id of ids) {
    await pause(BETWEEN_LOOK_UPS_MS, signal)
    if (signal.aborted) return
    await lookUp(id)
  }
  await refreshedSetting.put(Date.now())
}
