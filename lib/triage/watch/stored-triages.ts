import { jsonEqual } from '@/lib/base/json'
import { lookUp } from '@/lib/evidence/intel/look-up'
import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { db } from '@/lib/platform/db/client'
import { isNewerThan } from '@/lib/triage/cases/findings'
import { loadCase, type StoredCase } from '@/lib/triage/cases/load-case'
import { vulnerabilityName } from '@/lib/triage/rules/wording/name'
import type { FoundFlag } from './flags'
import { describeOverturned, matchUnderNewRules, noteMissedHosts, readNoticeAgain } from './new-rules'
import {
  type HostChanges,
  hostNews,
  intelligenceNews,
  listKeys,
  matchAgain,
  mergeChanges,
  NO_CHANGES,
  subtractChanges,
  weighAgain,
} from './news'

export interface WatchedTriage {
  runId: string
  vulnerabilityId: string
  finishedAt: Date | null
  /** It is the newest triage of its vulnerability, and has finished. Only then does new evidence concern it. */
  isNewest: boolean
  /** It has or had a flag. */
  wasFlagged: boolean
  /** When any triage of its vulnerability last ended or was changed. */
  touchedAt: Date | null
}

/** Every real triage that was not cancelled, has not failed and has not been reopened, the latest first. */
export async function listWatchedTriages(): Promise<WatchedTriage[]> {
  return db().$queryRaw`
    WITH triages AS (
      SELECT "runId", "earlierRunId", "vulnerabilityId", serial, "finishedAt", status,
        max(greatest("finishedAt", "changedAt")) OVER (PARTITION BY "vulnerabilityId") AS "touchedAt"
      FROM "Triage" JOIN "Run" ON id = "runId" WHERE purpose = 'real'
    ), standing AS (
      SELECT *, serial = max(serial) OVER (PARTITION BY "vulnerabilityId") AND status = 'succeeded' AS "isNewest"
      FROM triages WHERE status NOT IN ('cancelled', 'failed')
    )
    SELECT "runId", "vulnerabilityId", "finishedAt", "touchedAt", "isNewest",
      "runId" IN (SELECT "runId" FROM "WatchFlag" WHERE "runId" IS NOT NULL) AS "wasFlagged"
    FROM standing t WHERE NOT EXISTS (SELECT FROM standing WHERE "earlierRunId" = t."runId")
    ORDER BY "finishedAt" DESC`
}

/** What stored intelligence and inventories, and a new release's rules, would change in a triage. */
export async function checkTriage(
  runId: string,
  inventories: InventorySummary[],
  watch: { evidence: boolean; rules: boolean },
): Promise<FoundFlag | null> {
  if (watch.rules) await readNoticeAgain(runId)
  const triage = await loadCase(runId)
  const intelligence = await lookUp(triage.facts.alias ?? triage.id, { storedOnly: true })
  const now = { ...triage, intelligence: intelligence.record ? intelligence : triage.intelligence }
  const nothing = { changes: NO_CHANGES, inventoryIds: [] }
  const byEvidence = watch.evidence ? await matchNewEvidence(triage, now, inventories) : nothing
  const byRules = watch.rules ? await matchUnderNewRules(now, inventories) : nothing
  const doubted = await noteMissedHosts(runId, triage, byRules.changes.raised)
  // A new release may also read the same records differently.
  const isReadAnew = watch.rules && triage.changedUnder !== rulesVersion()
  const typed = watch.evidence || isReadAnew ? weighAgain(now) : NO_CHANGES
  const changes = mergeChanges(byEvidence.changes, byRules.changes, typed)
  const isMatchedAnew = listKeys(subtractChanges(byRules.changes, byEvidence.changes)).length > 0
  const hasRecord = watch.evidence && (intelligence.record || intelligence.kev)
  const lines = [
    ...(watch.rules ? await describeOverturned(runId, doubted) : []),
    ...(hasRecord ? intelligenceNews(triage, intelligence) : []),
    ...(isMatchedAnew
      ? [{ en: 'Its hosts were matched again under this release’s rules.', zh: '已按新版本的规则重新比对。' }]
      : []),
    ...hostNews(changes),
  ]
  if (lines.length === 0) return null
  const usual = watch.evidence ? byEvidence.inventoryIds : (triage.comparison?.latestIds ?? [])
  return {
    vulnerabilityId: triage.id,
    runId,
    news: { title: vulnerabilityName(now), lines },
    about: listKeys(changes),
    inventoryIds: [...new Set([...usual, ...(isMatchedAnew ? byRules.inventoryIds : [])])],
  }
}

async function matchNewEvidence(
  triage: StoredCase,
  now: StoredCase,
  inventories: InventorySummary[],
): Promise<{ changes: HostChanges; inventoryIds: string[] }> {
  const newer = inventories.filter((each) => isNewerThan(triage, each))
  const unchanged = inventories.filter(
    (each) => !newer.includes(each) && triage.comparison?.latestIds.includes(each.id),
  )
  const fromInventories = await matchAgain(now, newer)
  const fromRanges = jsonEqual(now.intelligence?.claims, triage.intelligence?.claims)
    ? NO_CHANGES
    : subtractChanges(await matchAgain(now, unchanged), await matchAgain(triage, unchanged))
  // Beside a newer inventory the older one would keep every patched host affected.
  const isEnough = newer.length > 0 && listKeys(subtractChanges(fromRanges, fromInventories)).length === 0
  return {
    changes: mergeChanges(fromInventories, fromRanges),
    inventoryIds: (isEnough ? newer : [...newer, ...unchanged]).map(({ id }) => id),
  }
}
