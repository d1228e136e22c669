import { z } from 'zod'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { findCases, type StoredCase } from '@/lib/triage/cases/load-case'
import { type FindingsRecord, storedRecord, summarizeFindings } from '@/lib/triage/cases/recorded-findings'
import type { Host, TriageCase } from '@/lib/triage/rules/case'
import { classifyReply, listParts } from '@/lib/triage/rules/units'
import { storeStatements } from './statement-rows'
import { digestOf, listFlawIds, listUnfixedHosts, storedSummary, summarizeTriage } from './summary'

/** Bounds the first visits after an upgrade, when no triage has a digest. */
const PER_VISIT = 100
const AT_ONCE = 20
const digestRulesSetting = jsonSetting('digest-rules', z.string(), null)

export interface StaleRun {
  id: string
  version: number
}

export interface FixedHost {
  /** The same for a host in every triage of one flaw. */
  key: string
  date: string | null
}

/**
 * Loads only the triages that have changed since they were digested, and returns how many are left or unreadable.
 * `moved` are open runs with a newer version than their digest: a skipped step alone can change a level.
 */
export async function refreshDigests(limit = PER_VISIT, moved: string[] = []): Promise<number> {
  const stale = await db().$queryRaw<(StaleRun & { total: number })[]>`
    SELECT id, version, (count(*) OVER ())::int AS total FROM "Run"
    WHERE purpose = 'real'
      AND id IN (SELECT "runId" FROM "Triage" WHERE NOT digested UNION SELECT unnest(${moved}::text[]))
    ORDER BY "finishedAt" DESC NULLS FIRST
    LIMIT ${limit}`
  let left = stale[0]?.total ?? 0
  for (let at = 0; at < stale.length; at += AT_ONCE) left -= await digest(stale.slice(at, at + AT_ONCE))
  return left
}

/** For a reader of every digest, also of finished runs. Returns how many are left or unreadable. */
export async function renewDigests(limit = PER_VISIT): Promise<number> {
  await dropOldDigests()
  const moved = await db().$queryRaw<{ id: string }[]>`
    SELECT id FROM "Run" r JOIN "TriageDigest" d ON d."runId" = r.id
    WHERE d."runVersion" <> r.version OR d."summaryJson" IS NULL`
  return refreshDigests(
    limit,
    moved.map(({ id }) => id),
  )
}

/** Digests that were made under other rules are all made again. */
export async function dropOldDigests(): Promise<void> {
  if ((await digestRulesSetting.getOrSkip()) === rulesVersion()) return
  await db().$transaction(async (tx) => {
    // A second visitor waits here for the first, and then changes no row.
    const isFirst = await tx.$executeRaw`
      INSERT INTO "Setting" AS s (key, "valueJson", "updatedAt")
      VALUES (${digestRulesSetting.key}, ${JSON.stringify(rulesVersion())}, now())
      ON CONFLICT (key) DO UPDATE SET "valueJson" = EXCLUDED."valueJson" WHERE s."valueJson" <> EXCLUDED."valueJson"`
    if (!isFirst) return
    await tx.triageDigest.deleteMany()
    await tx.triage.updateMany({ where: { digested: true }, data: { digested: false } })
  })
}

/** Each `version` was read before its case, so a change in between is digested again next time. */
async function digest(runs: StaleRun[]): Promise<number> {
  const cases = await findCases(runs.map(({ id }) => id))
  for (const run of runs) {
    const triage = cases.get(run.id)
    if (triage) await store(run, triage)
  }
  return cases.size
}

async function store({ id, version }: StaleRun, triage: StoredCase): Promise<void> {
  const findings = summarizeFindings(triage)
  const { level, bestCase } = findings
  // What earlier rules gave stays on record until a person has changed the triage under these.
  const record: FindingsRecord | null =
    triage.changedUnder === rulesVersion() && !triage.abandoned
      ? { at: triage.changedAt ?? '', findings }
      : null
  await db().$transaction(async (tx) => {
    // Writes nothing if the run was removed meanwhile, or another visitor has stored a later version.
    const written = await tx.$executeRaw`
      INSERT INTO "TriageDigest" AS d ("runId", "runVersion", level, "bestCase", "summaryJson", "flawIds", "unfixedHosts")
      SELECT id, ${version}, ${level}, ${bestCase}, ${storedSummary.write(summarizeTriage(triage, findings))},
        ${listFlawIds(triage)}::text[], ${listUnfixedHosts(triage)}::text[]
      FROM "Run" WHERE id = ${id} FOR KEY SHARE
      ON CONFLICT ("runId") DO UPDATE
      SET "runVersion" = EXCLUDED."runVersion", level = EXCLUDED.level, "bestCase" = EXCLUDED."bestCase",
        "summaryJson" = EXCLUDED."summaryJson", "flawIds" = EXCLUDED."flawIds", "unfixedHosts" = EXCLUDED."unfixedHosts"
      WHERE d."runVersion" <= EXCLUDED."runVersion"`
    if (written === 0) return
    await storeReplies(tx, id, triage)
    await storeStatements(tx, id, triage)
    const hosts = fixedHostsOf(triage)
    await tx.$executeRaw`DELETE FROM "FixedHost" WHERE "runId" = ${id}`
    await tx.$executeRaw`
      WITH hosts AS (
        INSERT INTO "FixedHost" ("runId", key, date)
        SELECT ${id}, * FROM unnest(${hosts.map(({ key }) => key)}::text[], ${hosts.map(({ date }) => date)}::text[]))
      UPDATE "Triage" SET digested = "changedAt" IS NOT DISTINCT FROM ${triage.changedAt ?? null}::timestamptz,
        "recordJson" = coalesce(${storedRecord.write(record)}, "recordJson")
      WHERE "runId" = ${id}`
  })
}

/** Each question counts with its first answer, so that a correction makes no unit late. */
async function storeReplies(tx: Transaction, runId: string, { units = [] }: TriageCase): Promise<void> {
  await tx.unitReply.deleteMany({ where: { runId } })
  if (units.length === 0) return
  const isWhole = units.map((unit) => classifyReply(unit) === 'answered')
  await tx.$executeRaw`
    INSERT INTO "UnitReply" ("runId", "unitId", "repliedAt")
    SELECT ${runId}, u.id, max(q.at) FILTER (WHERE u.whole)
    FROM unnest(${units.map(({ id }) => id)}::text[], ${isWhole}::boolean[]) AS u(id, whole)
    LEFT JOIN (
      SELECT "unitId", min("settledAt") AS at FROM "Question"
      WHERE "runId" = ${runId} AND state = 'answered' GROUP BY "unitId", "nodeId") q ON q."unitId" = u.id
    GROUP BY u.id`
}

/** A host with several rows is fixed when the last of them is. */
export function fixedHostsOf(triage: TriageCase): FixedHost[] {
  const rowsByHost = new Map<string, Host[]>()
  for (const { unit, triage: part } of listParts(triage)) {
    for (const row of part.hosts) {
      if (row.status === 'not_affected') continue
      const key = digestOf([triage.id, unit?.id, row.host.toLowerCase(), row.ip])
      rowsByHost.set(key, [...(rowsByHost.get(key) ?? []), row])
    }
  }
  return [...rowsByHost]
    .filter(([, rows]) => rows.every(({ status }) => status === 'fixed'))
    .map(([key, rows]) => ({
      key,
      date:
        rows
          .flatMap(({ date }) => date ?? [])
          .sort()
          .at(-1) ?? null,
    }))
}
