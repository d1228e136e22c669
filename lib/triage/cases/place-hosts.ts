import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { skipUnreadable } from '@/lib/platform/db/json-column'
import { lockRun } from '@/lib/platform/db/lock-run'
import type { UnitDirectory } from '@/lib/triage/rules/hosts/unit-directory'
import { movePlacedRows, planPlacement, storeTables } from './all-tables'
import { loadDirectory } from './directory'
import { followUp, followUpParts } from './follow-up'
import { markChanged } from './parts'

/**
 * Hands hosts to the units that the triage has been sent to, and takes back those of the units that were
 * taken off. The caller holds the run's lock, and opens the units' questions.
 */
export async function placeHosts(tx: Transaction, runId: string): Promise<void> {
  const own = (await movePlacedRows(tx, runId)).find(({ unitId }) => unitId === null)
  if (own) await followUp(tx, own)
}

/** After the list of units or their other names have changed from `before`: hosts go where their names now lead. */
export async function placeHostsAgain(author: Author, before: UnitDirectory): Promise<void> {
  const now = await loadDirectory(db())
  const meaning = (directory: UnitDirectory, name: string): string | undefined =>
    JSON.stringify(directory(name))
  const moved = (await listWrittenUnits()).filter(({ name }) => meaning(before, name) !== meaning(now, name))
  for (const runId of new Set(moved.map((each) => each.runId))) {
    await db()
      .$transaction((tx) => placeAgain(tx, author, runId))
      .catch(skipUnreadable)
  }
}

async function placeAgain(tx: Transaction, author: Author, runId: string): Promise<void> {
  const status = await lockRun(tx, runId)
  if (status === 'failed' || status === 'cancelled') return
  const changed = await planPlacement(tx, runId)
  const unitIds = [...changed.keys()].filter((unitId) => unitId !== null)
  // A finished triage is amended where a unit's findings change, and not for a spelling.
  if (status === 'succeeded' ? unitIds.length === 0 : changed.size === 0) return
  await storeTables(tx, runId, changed)
  await followUpParts(
    tx,
    [...changed.keys()].map((unitId) => ({ runId, unitId })),
  )
  await audit(tx, author, 'triage.hosts-placed', runId, { unitIds })
  await markChanged(tx, runId)
}

/** Found in the stored text, which spares parsing every triage. One that was taken up again is history. */
async function listWrittenUnits(): Promise<{ runId: string; name: string }[]> {
  const pattern = String.raw`"writtenUnit":("(?:[^"\\]|\\.)*")`
  const rows = await db().$queryRaw<{ runId: string; quoted: string }[]>`
    SELECT DISTINCT "runId", found[1] AS quoted
    FROM (SELECT "runId", "hostsJson" FROM "Triage" UNION ALL SELECT "runId", "hostsJson" FROM "TriageUnit") tables,
      regexp_matches("hostsJson", ${pattern}, 'g') found
    WHERE "runId" NOT IN (
      SELECT "earlierRunId" FROM "Triage" JOIN "Run" ON id = "runId"
      WHERE "earlierRunId" IS NOT NULL AND purpose = 'real')`
  return rows.map(({ runId, quoted }) => ({ runId, name: String(JSON.parse(quoted)) }))
}
