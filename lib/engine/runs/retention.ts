import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'

const BATCH = 200

/**
 * A child run goes with its parent, and not before. A run stays while it or one below it has a row in one of
 * the tables `keptBy`, or while the query `alsoKept` selects its id. Returns how many were removed.
 */
export async function removeFinishedRuns(
  days: number,
  keptBy: Prisma.ModelName[],
  stop?: AbortSignal,
  alsoKept = 'SELECT NULL::text WHERE false',
): Promise<number> {
  const unkept = keptBy.map(
    (table) => `AND NOT EXISTS (SELECT FROM "${table}" WHERE "runId" = run.id)
      AND NOT EXISTS (SELECT FROM "Run" below JOIN "${table}" ON "runId" = below.id WHERE below."rootId" = run.id)`,
  )
  let total = 0
  while (!stop?.aborted) {
    const count = await db().$transaction(async (tx) => {
      const removed = await tx.$executeRawUnsafe(
        `DELETE FROM "Run" WHERE id IN (
          SELECT id FROM "Run" run
          WHERE "parentId" IS NULL AND "finishedAt" < now() - make_interval(days => $1) ${unkept.join(' ')}
            AND NOT EXISTS (SELECT FROM (${alsoKept}) kept(id) WHERE kept.id = run.id)
            AND NOT EXISTS (SELECT FROM "Question" WHERE "runId" = run.id AND state = 'open')
          LIMIT ${BATCH} FOR UPDATE SKIP LOCKED)`,
        days,
      )
      await tx.receipt.deleteMany({ where: { runId: null, kind: { not: 'signature' } } })
      if (removed > 0) await audit(tx, ENGINE, 'runs.removed', 'retention', { count: removed, days })
      return removed
    })
    total += count
    if (count < BATCH) break
  }
  return total
}
