import { jsonEqual } from '@/lib/base/json'
import { present } from '@/lib/base/text'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { KEV_CATALOG } from '@/lib/evidence/intel/sources/kev-catalog'
import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import { createMatcher } from '@/lib/evidence/matching/matcher'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { db } from '@/lib/platform/db/client'
import { isNewerThan } from '@/lib/triage/cases/findings'
import { loadCase, type StoredCase } from '@/lib/triage/cases/load-case'
import { hostsByUnit } from '@/lib/triage/rules/units'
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
import { weigh } from './rank'

export interface WatchedTriage {
  runId: string
  vulnerabilityId: string
  startedAt: Date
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
      SELECT "runId", "earlierRunId", "vulnerabilityId", serial, "createdAt" AS "startedAt", "finishedAt", status,
        max(greatest("finishedAt", "changedAt")) OVER (PARTITION BY "vulnerabilityId") AS "touchedAt"
      FROM "Triage" JOIN "Run" ON id = "runId" WHERE purpose = 'real'
    ), standing AS (
      SELECT *, serial = max(serial) OVER (PARTITION BY "vulnerabilityId") AND status = 'succeeded' AS "isNewest"
      FROM triages WHERE status NOT IN ('cancelled', 'failed')
    )
    SELECT "runId", "vulnerabilityId", "startedAt", "finishedAt", "touchedAt", "isNewest",
      "runId" IN (SELECT "runId" FROM "WatchFlag" WHERE "runId" IS NOT NULL) AS "wasFlagged"
    FROM standing t WHERE NOT EXISTS (SELECT FROM standing WHERE "earlierRunId" = t."runId")
    ORDER BY "finishedAt" DESC`
}

export interface CheckedTriage {
  flag: FoundFlag | null
  /** Only a change to a record with one of these, or to a component with one of `keys`, can bring more news. */
  ids: string[]
  /** `null` if it could not be checked, so that any change to an inventory has it tried again. */
  keys: string[] | null
}

/** What stored intelligence and inventories, and a new release's rules, would change in a triage. */
export async function checkTriage(
  runId: string,
  inventories: InventorySummary[],
  watch: { evidence: boolean; rules: boolean },
): Promise<CheckedTriage> {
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
  const ownIds = present([triage.id, triage.facts.alias])
  const concerns = {
    ids: present([
      ...ownIds,
      ...(intelligence.aliases ?? []),
      intelligence.record && intelligence.kev === null && KEV_CATALOG,
    ]),
    keys: createMatcher({ ids: ownIds, intelligence: now.intelligence, facts: now.facts }).keys,
  }
  if (lines.length === 0) return { flag: null, ...concerns }
  const usual = watch.evidence ? byEvidence.inventoryIds : (triage.comparison?.latestIds ?? [])
  const flag = {
    vulnerabilityId: triage.id,
    runId,
    rank: weigh(intelligence, [...hostsByUnit(triage), ...changes.raised]).rank,
    news: { title: vulnerabilityName(now), lines },
    about: listKeys(changes),
    inventoryIds: [...new Set([...usual, ...(isMatchedAnew ? byRules.inventoryIds : [])])],
  }
  return { flag, ...concerns }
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
