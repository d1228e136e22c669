import { readFileSync } from 'node:fs'
import { db } from '@/lib/platform/db/client'

/** Takes from a triage all that release 0.1.0 did not store, and makes today's rules new to the watch. */
export async function asFromEarlierRelease(runId: string): Promise<void> {
  const { comparisonJson } = await db().triage.findUniqueOrThrow({ where: { runId } })
  const comparison = comparisonJson && JSON.stringify({ ...JSON.parse(comparisonJson), rules: undefined })
  await db().triage.update({
    where: { runId },
    data: { changedUnder: null, recordJson: null, comparisonJson: comparison },
  })
  await db().report.updateMany({ where: { runId }, data: { findingsJson: null } })
  await recordPrintedLevels()
  await db().$executeRaw`
    UPDATE "Setting" SET "valueJson" = (coalesce("valueJson"::jsonb -> 'value', "valueJson"::jsonb) - 'rules')::text
    WHERE key = 'watch-swept'`
}

/** The step of the upgrade that reads the level from each report which has no findings stored. */
export async function recordPrintedLevels(): Promise<void> {
  const sql = readFileSync('prisma/migrations/20261231212000_recorded_levels/migration.sql', 'utf8')
  await db().$executeRawUnsafe(sql.slice(sql.indexOf('DO $$')))
}

/** Stores rows as earlier rules accepted them, past today's checks. */
export async function storeHosts(runId: string, change: (hosts) => unknown[]): Promise<void> {
  const { hostsJson } = await db().triage.findUniqueOrThrow({ where: { runId } })
  await db().triage.update({
    where: { runId },
    data: { hostsJson: JSON.stringify(change(JSON.parse(hostsJson))) },
  })
}
