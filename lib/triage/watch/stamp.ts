import { z } from 'zod'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { db } from '@/lib/platform/db/client'
import { jsonSetting } from '@/lib/platform/settings/settings'

/** Changes whenever a flag could come or go. */
const stampSchema = z.object({
  /** The inventories. Changes to intelligence are noted one by one instead. */
  evidence: z.string(),
  /** The version of the rules, which bears on every triage too, open or finished. */
  rules: z.string(),
  /** The last change to a finished or flagged triage, and the last end among the newest 200. */
  triages: z.string(),
  /** When it was taken, by the database's clock. */
  at: z.number(),
})
export type Stamp = z.infer<typeof stampSchema>

/** As when the last sweep worked out what is due. Release 0.1.0 noted no rules, so any are new to it. */
export const sweptSetting = jsonSetting('watch-swept', stampSchema, null, {
  upgrades: [(stamp: object) => ({ rules: '', ...stamp })],
})

/** Reads few rows, however many runs have ended. */
export async function currentStamp(): Promise<Stamp> {
  const [stamp] = await db().$queryRaw<[Omit<Stamp, 'rules'>]>`
      SELECT (SELECT concat(count(*), ' ', sum(revision), ' ', max("uploadedAt")) FROM "Inventory") AS evidence,
        concat(
          (SELECT concat(max(serial), max((SELECT "finishedAt" FROM "Run" WHERE id = "runId")))
            FROM (SELECT serial, "runId" FROM "Triage" ORDER BY serial DESC LIMIT 200) recent),
          (SELECT "changedAt" FROM "Triage" WHERE "changedAt" IS NOT NULL
            AND (SELECT "finishedAt" FROM "Run" WHERE id = "runId") IS NOT NULL ORDER BY "changedAt" DESC LIMIT 1),
          (SELECT max((SELECT "changedAt" FROM "Triage" WHERE "runId" = flag."runId"))
            FROM "WatchFlag" flag WHERE "settledAt" IS NULL)
        ) AS triages,
        (extract(epoch FROM now()) * 1000)::float8 AS at`
  return { ...stamp, rules: rulesVersion() }
}

export function sameStamp(stamp: Stamp, other: Stamp | null): boolean {
  return stamp.evidence === other?.evidence && stamp.rules === other.rules && stamp.triages === other.triages
}
