import { createHash } from 'node:crypto'
import { z } from 'zod'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { db } from '@/lib/platform/db/client'
import { jsonSetting } from '@/lib/platform/settings/settings'
import { findCases, type StoredCase } from '@/lib/triage/cases/load-case'
import { type FindingsRecord, storedRecord, summarizeFindings } from '@/lib/triage/cases/recorded-findings'
import type { Host, TriageCase } from '@/lib/triage/rules/case'
import { listParts } from '@/lib/triage/rules/units'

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
      INSERT INTO "TriageDigest" AS d ("runId", "runVersion", level, "bestCase")
      SELECT id, ${version}, ${level}, ${bestCase} FROM "Run" WHERE id = ${id} FOR KEY SHARE
      ON CONFLICT ("runId") DO UPDATE
      SET "runVersion" = EXCLUDED."runVersion", level = EXCLUDED.level, "bestCase" = EXCLUDED."bestCase"
      WHERE d."runVersion" <= EXCLUDED."runVersion"`
    if (written === 0) return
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

/** A host with several rows is fixed when the last of them is. */
export function fixedHostsOf(triage: TriageCase): FixedHost[] {
  const rowsByHost = new Map<string, Host[]>()
  for (const { unit, triage: part } of listParts(triage)) {
    for (const row of part.hosts) {
      if (row.status === 'not_affected') continue
      const identity = JSON.stringify([triage.id, unit?.id, row.host.toLowerCase(), row.ip])
      rowsByHost.set(identity, [...(rowsByHost.get(identity) ?? []), row])
    }
  }
  return [...rowsByHost]
    .filter(([, rows]) => rows.every(({ status }) => status === 'fixed'))
    .map(([identity, rows]) => ({
      key: createHash('sha256').update(identity).digest('base64url').slice(0, 22),
      date:
        rows
          .flatMap(({ date }) => date ?? [])
          .sort()
          .at(-1) ?? null,
    }))
}
