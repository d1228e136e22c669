import { KEV_CATALOG } from '@/lib/evidence/intel/sources/kev-catalog'
import { LONG_TRANSACTION } from '@/lib/evidence/inventory/component-rows'
import { db } from '@/lib/platform/db/client'
import type { Assets } from './assets'
import { FIRST, LATER, SOON } from './columns'
import type { Stamp } from './stamp'
import type { WatchedTriage } from './stored-triages'

/** A run's end is timed by its worker's clock, and before it is committed. */
const CLOCK_MARGIN_MS = 60_000
const FLAWS_AT_ONCE = 5000

/** Takes the noted changes, and makes due the flaws and triages that they name. */
export async function takeChanges(): Promise<void> {
  await db().$executeRaw`
    WITH taken AS (DELETE FROM "IntelChange" RETURNING *),
    named AS MATERIALIZED (
      SELECT name, bool_or(name = id OR name LIKE 'CVE-%') AS "isFlaw",
        max(CASE WHEN name = ${KEV_CATALOG} THEN ${LATER}::int WHEN source = 'kev' THEN ${FIRST}::int ELSE ${SOON}::int END) AS due
      FROM taken, unnest(aliases || id) name GROUP BY name),
    flaws AS (
      INSERT INTO "WatchedFlaw" AS flaw (id, due)
      SELECT name, due FROM named
      WHERE name <> ${KEV_CATALOG} AND ("isFlaw" OR EXISTS (SELECT FROM "WatchedFlaw" WHERE id = name))
      ON CONFLICT (id) DO UPDATE SET due = excluded.due WHERE flaw.due < excluded.due)
    UPDATE "WatchedTriage" triage SET due = greatest(triage.due, hit.due)
    FROM (
      SELECT "runId", max(named.due) AS due
      FROM (SELECT "runId", unnest(ids) AS name FROM "WatchedTriage" WHERE evidence) own JOIN named USING (name)
      GROUP BY "runId") hit
    WHERE hit."runId" = triage."runId"`
}

/** New rules may read and match any record differently. This also covers what an earlier release stored. */
export async function markAllFlaws(): Promise<void> {
  await db().$executeRaw`
    INSERT INTO "WatchedFlaw" AS flaw (id, due)
    SELECT id, max(CASE source WHEN 'kev' THEN ${SOON}::int ELSE ${LATER}::int END) FROM "IntelRecord"
    WHERE source NOT IN ('epss', 'sigma') GROUP BY id
    ON CONFLICT (id) DO UPDATE SET due = excluded.due WHERE flaw.due < excluded.due`
}

/** Makes due the flaws whose components are no longer those that they were matched with. */
export async function markFlawsOf(assets: Assets): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const rows: { id: string; keys: string; assets: string }[] = await db().$queryRaw`
      SELECT id, array_to_string(keys, chr(11)) AS keys, assets FROM "WatchedFlaw"
      WHERE id > ${after} ORDER BY id LIMIT ${FLAWS_AT_ONCE}`
    const ids = rows.filter((row) => assets.digest(row.keys.split('\v')) !== row.assets).map(({ id }) => id)
    await db()
      .$executeRaw`UPDATE "WatchedFlaw" SET due = ${SOON} WHERE id = ANY(${ids}::text[]) AND due < ${SOON}`
    after = rows.at(-1)?.id
  }
}

/** Makes due the triages that have ended or were amended, and those that new rules or other assets bear on. */
export async function markTriages(
  watched: WatchedTriage[],
  assets: Assets,
  stamp: Stamp,
  last: Stamp | null,
): Promise<void> {
  const [hasNewRules, hasNewAssets] = [stamp.rules !== last?.rules, stamp.evidence !== last?.evidence]
  const rows = await db().watchedTriage.findMany({ omit: { ids: true, keys: !hasNewAssets } })
  const known = new Map(rows.map((row) => [row.runId, row]))
  const marks = watched.flatMap(({ runId, vulnerabilityId, isNewest, wasFlagged, startedAt, touchedAt }) => {
    const row = known.get(runId)
    const isTouched = touchedAt !== null && +touchedAt >= (last?.at ?? 0) - CLOCK_MARGIN_MS
    const isStale = row?.evidence !== isNewest && (isNewest || wasFlagged)
    const hasOtherAssets =
      hasNewAssets && isNewest && assets.digest(row?.keys ?? [], startedAt) !== row?.assets
    const isNamed =
      (last !== null && isTouched && (isNewest || wasFlagged)) || (hasOtherAssets && !hasNewRules)
    if (!isNamed && !isStale && !hasNewRules) return []
    // Rules that found nothing once are not tried again with each import.
    const rules = hasNewRules || wasFlagged || isTouched
    return { runId, vulnerabilityId, due: isNamed ? SOON : LATER, evidence: isNewest, rules }
  })
  const runIds = new Set(watched.map(({ runId }) => runId))
  const gone = [...known.keys()].filter((runId) => !runIds.has(runId))
  await db().$transaction(async (tx) => {
    await tx.$executeRaw`DELETE FROM "WatchedTriage" WHERE "runId" = ANY(${gone}::text[])`
    await tx.$executeRaw`
      INSERT INTO "WatchedTriage" AS triage ("runId", ids, due, evidence, rules)
      SELECT "runId", ARRAY["vulnerabilityId"], due, evidence, rules FROM json_to_recordset(${JSON.stringify(marks)}::json)
        AS mark("runId" text, "vulnerabilityId" text, due int, evidence boolean, rules boolean)
      ON CONFLICT ("runId") DO UPDATE
      SET due = greatest(triage.due, excluded.due), evidence = excluded.evidence, rules = triage.rules OR excluded.rules`
  }, LONG_TRANSACTION)
}
