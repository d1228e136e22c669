import { listInventories } from '@/lib/evidence/inventory/inventories'
import { pause } from '@/lib/platform/db/chores'
import { db } from '@/lib/platform/db/client'
import { dropOldDigests, refreshDigests } from '@/lib/triage/overview/digests'
import { Assets } from './assets'
import { checkDueFlaws, checkDueTriages } from './check-due'
import { FIRST, LATER, SOON } from './columns'
import { markAllFlaws, markFlawsOf, markTriages, takeChanges } from './due'
import { dropFlagsExceptOn, renewAbandonedOffers } from './flags'
import { hideTriaged, listTriagedIds } from './offers'
import { currentStamp, sameStamp, sweptSetting } from './stamp'
import { listWatchedTriages } from './stored-triages'

/** A background sweep looks for changes this often, so that news need not wait behind a large import. */
const TURN_MS = 2000
/** It rests for this share of the time that it has worked. */
const REST_SHARE = 0.5
const DIGESTS_AT_ONCE = 20

/**
 * Works out from what has changed which triages and flaws are due, and checks them. What is due is stored,
 * so a restart loses nothing. With a `signal` it is a background chore, and rests as it goes.
 */
export async function sweep(signal?: AbortSignal): Promise<void> {
  let assets: Assets | null = null
  for (let isDone = false; !isDone && !signal?.aborted; ) {
    // The stamp comes first, so that whatever changes after it is seen in the next turn.
    const [stamp, last] = [await currentStamp(), await sweptSetting.getOrSkip()]
    const isFirstTurn = assets === null
    const inventories = await listInventories()
    assets = await Assets.load(inventories, assets)
    const triaged = await listTriagedIds()
    if (isFirstTurn || !sameStamp(stamp, last)) {
      const watched = await listWatchedTriages()
      await dropFlagsExceptOn(watched.map(({ runId }) => runId))
      await hideTriaged(triaged)
      await renewAbandonedOffers()
      await markTriages(watched, assets, stamp, last)
      if (stamp.rules !== last?.rules) await markAllFlaws()
      if (stamp.evidence !== last?.evidence) await markFlawsOf(assets)
      if (inventories.length === 0)
        await db().watchFlag.deleteMany({ where: { runId: null, settledAt: null } })
      await sweptSetting.put(stamp)
    }
    await takeChanges()
    const now = assets
    const triages = (due: number) => () => checkDueTriages(due, inventories, now)
    // With nothing to match them with, flaws stay due.
    const flaws = (due: number) => async () => inventories.length > 0 && checkDueFlaws(due, now, triaged)
    isDone = await takeTurn(
      [
        triages(FIRST),
        flaws(FIRST),
        triages(SOON),
        flaws(SOON),
        triages(LATER),
        renewSomeDigests(),
        flaws(LATER),
      ],
      signal,
    )
  }
}

/** Repeats each step while it finds work. False if the turn ended first. */
async function takeTurn(steps: (() => Promise<boolean>)[], signal?: AbortSignal): Promise<boolean> {
  const end = performance.now() + TURN_MS
  for (const step of steps) {
    for (let started = performance.now(); await step(); started = performance.now()) {
      if (signal) await pause(REST_SHARE * (performance.now() - started), signal)
      if (signal && (signal.aborted || performance.now() > end)) return false
    }
  }
  return true
}

/** Digests are also what the next release's verdicts will be held against. Unreadable ones are left over. */
function renewSomeDigests(): () => Promise<boolean> {
  let before = Infinity
  return async () => {
    if (before === Infinity) await dropOldDigests()
    const left = await refreshDigests(DIGESTS_AT_ONCE)
    const hasMore = left > 0 && left < before
    before = left
    return hasMore
  }
}

/** Reads few rows. */
export async function hasWork(): Promise<boolean> {
  const [{ isDue }] = await db().$queryRaw<[{ isDue: boolean }]>`
    SELECT (SELECT max(serial) FROM "IntelChange") IS NOT NULL
      OR coalesce((SELECT max(due) FROM "WatchedTriage"), 0) > 0
      OR (coalesce((SELECT max(due) FROM "WatchedFlaw"), 0) > 0 AND EXISTS (SELECT FROM "Inventory")) AS "isDue"`
  return isDue || !sameStamp(await currentStamp(), await sweptSetting.getOrSkip())
}
