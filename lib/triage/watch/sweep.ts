import { z } from 'zod'
import { isAppError } from '@/lib/base/errors'
import { verbatim } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { DAY_MS } from '@/lib/base/time'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { intelChangedAt, listKev, refreshKev } from '@/lib/evidence/intel/overview'
import { listInventories } from '@/lib/evidence/inventory/inventories'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { pause } from '@/lib/platform/db/chores'
import { db } from '@/lib/platform/db/client'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { findCases } from '@/lib/triage/cases/load-case'
import { dropOldDigests, refreshDigests } from '@/lib/triage/overview/digests'
import { dropFlagsExceptOn, type FoundFlag, storeFlags } from './flags'
import { checkListing, newEntries } from './new-kev'
import { checkTriage, listWatchedTriages, type WatchedTriage } from './stored-triages'

/** However many triages there are to watch, sweeping takes a fifth of the time at most. */
const REST_FACTOR = 4
const TRIAGES_AT_ONCE = 20
/** A run's end is timed by its worker's clock, and before it is committed. */
const CLOCK_MARGIN_MS = 60_000
/** Leaves most of NVD's quota to the analysts. */
const BETWEEN_LOOK_UPS_MS = 15_000
const REFRESHED_FOR_MS = 90 * DAY_MS

/** From when each entry of KEV is new. */
const newSinceSetting = jsonSetting('watch-kev', z.record(z.string(), z.number()), {})
const refreshedSetting = jsonSetting('watch-refreshed', z.number(), 0)

/**
 * Flags what stored intelligence and inventories, or a new release's rules, would change. While those are as
 * at the last sweep, only the triages that ended or were amended since are checked. Several workers may do
 * it at once. With a `signal` it is a background chore, and rests as it goes.
 */
export async function sweep(signal?: AbortSignal): Promise<void> {
  const rest = restsBetween(signal)
  const [stamp, last] = await Promise.all([currentStamp(), sweptSetting.getOrSkip()])
  const [inventories, watched] = await Promise.all([listInventories(), listWatchedTriages()])
  await dropFlagsExceptOn(watched.map(({ runId }) => runId))
  const { fresh, since } = await newInKev()
  const listed: (FoundFlag | null)[] = []
  for (const listing of inventories.length > 0 ? fresh : []) {
    if (signal?.aborted) return
    listed.push(await checkListing(listing, inventories).catch((error) => unchecked(listing.id, null, error)))
  }
  await storeFlags(present(listed), null)
  await newSinceSetting.put(since)
  const due = listDue(watched, stamp, last)
  for (let at = 0; at < due.length; at += TRIAGES_AT_ONCE) {
    if (at > 0) await rest()
    const [batch, found] = [due.slice(at, at + TRIAGES_AT_ONCE), [] as (FoundFlag | null)[]]
    for (const { runId, vulnerabilityId, ...watch } of batch) {
      if (signal?.aborted) return
      const failed = (error: unknown): FoundFlag => unchecked(vulnerabilityId, runId, error)
      found.push(await checkTriage(runId, inventories, watch).catch(failed))
    }
    await storeFlags(
      present(found),
      batch.map(({ runId }) => runId),
    )
  }
  // Digests are also what the next release's verdicts will be held against.
  await dropOldDigests()
  for (let before = Infinity; ; ) {
    const left = await refreshDigests(TRIAGES_AT_ONCE)
    if (left === 0 || left >= before) break
    before = left
    await rest()
    if (signal?.aborted) return
  }
  await sweptSetting.put(stamp)
  await rest()
}

function listDue(
  watched: WatchedTriage[],
  stamp: Stamp,
  last: Stamp | null,
): { runId: string; vulnerabilityId: string; evidence: boolean; rules: boolean }[] {
  const [hasNewRules, hasNewEvidence] = [stamp.rules !== last?.rules, stamp.evidence !== last?.evidence]
  return watched.flatMap(({ runId, vulnerabilityId, isNewest, wasFlagged, touchedAt }) => {
    const isTouched = touchedAt !== null && +touchedAt >= (last?.at ?? 0) - CLOCK_MARGIN_MS
    const isDue = hasNewRules || (isTouched && (isNewest || wasFlagged)) || (hasNewEvidence && isNewest)
    // Rules that found nothing once are not tried again with each import.
    return isDue
      ? { runId, vulnerabilityId, evidence: isNewest, rules: hasNewRules || wasFlagged || isTouched }
      : []
  })
}

/** Each call rests in proportion to the work since the one before. */
function restsBetween(signal: AbortSignal | undefined): () => Promise<void> {
  let started = performance.now()
  return async () => {
    if (signal) await pause(REST_FACTOR * (performance.now() - started), signal)
    started = performance.now()
  }
}

/** A check that could not run is itself news: silence would read as "nothing has changed". */
function unchecked(vulnerabilityId: string, runId: string | null, error: unknown): FoundFlag {
  if (!isAppError(error)) throw error
  const lines = [{ en: 'It could not be checked for news.', zh: '未能检查是否有新情况。' }, error.phrase]
  return {
    vulnerabilityId,
    runId,
    news: { title: verbatim(vulnerabilityId), lines },
    about: null,
    inventoryIds: [],
  }
}

/** Once a day, asks the live sources about KEV, its new entries and the triages that finished lately. */
export async function refreshSources(signal: AbortSignal): Promise<void> {
  if ((await refreshedSetting.getOrSkip()) > Date.now() - DAY_MS) return
  const recent = (await listWatchedTriages()).filter(
    ({ isNewest, finishedAt }) => isNewest && Number(finishedAt) > Date.now() - REFRESHED_FOR_MS,
  )
  const hasAssets = (await db().inventory.count()) > 0
  if (recent.length === 0 && !hasAssets) return
  await refreshKev()
  const ids = hasAssets ? (await newInKev()).fresh.map(({ id }) => id) : []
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

async function newInKev(): Promise<ReturnType<typeof newEntries>> {
  return newEntries(await listKev(), await newSinceSetting.getOrSkip(), Date.now())
}

/** Changes whenever a flag could come or go. */
const stampSchema = z.object({
  /** Intelligence, inventories and the day, which bear on every triage. */
  evidence: z.string(),
  /** The version of the rules, which bears on every triage too, open or finished. */
  rules: z.string(),
  /** The last change to a finished or flagged triage, and the last end among the newest 200. */
  triages: z.string(),
  /** When it was taken, by the database's clock. */
  at: z.number(),
})
export type Stamp = z.infer<typeof stampSchema>

/** As at the last whole sweep. Release 0.1.0 noted no rules, so any are new to it. */
export const sweptSetting = jsonSetting('watch-swept', stampSchema, null, {
  upgrades: [(stamp: object) => ({ rules: '', ...stamp })],
})

/** Reads few rows, however many runs have ended. */
export async function currentStamp(): Promise<Stamp> {
  const [changedAt, [stamp]] = await Promise.all([
    intelChangedAt(),
    db().$queryRaw<[Omit<Stamp, 'rules'>]>`
      SELECT (SELECT concat(count(*), max("uploadedAt"), current_date) FROM "Inventory") AS evidence,
        concat(
          (SELECT concat(max(serial), max((SELECT "finishedAt" FROM "Run" WHERE id = "runId")))
            FROM (SELECT serial, "runId" FROM "Triage" ORDER BY serial DESC LIMIT 200) recent),
          (SELECT "changedAt" FROM "Triage" WHERE "changedAt" IS NOT NULL
            AND (SELECT "finishedAt" FROM "Run" WHERE id = "runId") IS NOT NULL ORDER BY "changedAt" DESC LIMIT 1),
          (SELECT max((SELECT "changedAt" FROM "Triage" WHERE "runId" = flag."runId"))
            FROM "WatchFlag" flag WHERE "settledAt" IS NULL)
        ) AS triages,
        (extract(epoch FROM now()) * 1000)::float8 AS at`,
  ])
  return { ...stamp, rules: rulesVersion(), evidence: `${changedAt?.toISOString()} ${stamp.evidence}` }
}

let seen: Stamp | null = null

/** Only once two calls in a row have seen it, so that an import that is still going on is left to finish. */
export async function hasNewStamp(): Promise<boolean> {
  const before = seen
  seen = await currentStamp()
  return sameStamp(seen, before) && !sameStamp(seen, await sweptSetting.getOrSkip())
}

export function sameStamp(stamp: Stamp, other: Stamp | null): boolean {
  return stamp.evidence === other?.evidence && stamp.rules === other.rules && stamp.triages === other.triages
}
