import { lookupKey } from '@/lib/base/fields'
import type { Transaction } from '@/lib/platform/db/client'
import type { Prisma, RunStatus } from '@/lib/platform/db/generated/client'
import { ACTIVE, lockRun } from '@/lib/platform/db/lock-run'
import { callDriver } from './hand-off'

export interface Lineage {
  status: RunStatus
  /** From the root down to the run itself. */
  ids: string[]
}

/** Locks a run and those above it. Always from the top down, as ending a run does, so that none deadlock. */
export async function lockLineage(tx: Transaction, runId: string): Promise<Lineage> {
  const ancestors = await tx.$queryRaw<{ id: string }[]>`
    WITH RECURSIVE line AS (
      SELECT id, "parentId", depth FROM "Run" WHERE id = ${lookupKey(runId)}
      UNION ALL SELECT above.id, above."parentId", above.depth FROM "Run" above JOIN line ON above.id = line."parentId"
    ) SELECT id FROM line WHERE id <> ${lookupKey(runId)} ORDER BY depth`
  for (const { id } of ancestors) await lockRun(tx, id)
  return { status: await lockRun(tx, runId), ids: [...ancestors.map(({ id }) => id), runId] }
}

/** A run that is queued or has a driver needs no job: its driver looks for news before it lets go. */
export async function wake(tx: Transaction, { ids }: Pick<Lineage, 'ids'>): Promise<void> {
  if (ids.length > 1)
    await tx.run.updateMany({ where: { id: { in: ids.slice(0, -1) } }, data: { nudged: true } })
  const woken = await tx.run.updateManyAndReturn({
    where: { id: { in: ids }, status: { in: ['waiting', 'running'] }, leaseId: null },
    data: { status: 'queued' },
    select: { id: true },
  })
  for (const { id } of woken) await callDriver(tx, id)
}

/** Locks the unfinished runs that match, and then those below them. Returns their ids, the highest first. */
export async function lockActiveChildren(tx: Transaction, where: Prisma.RunWhereInput): Promise<string[]> {
  const locked = await tx.run.updateManyAndReturn({
    where: { ...where, status: { in: ACTIVE } },
    data: { version: { increment: 1 } },
    select: { id: true },
  })
  const ids = locked.map(({ id }) => id)
  return ids.length === 0 ? [] : [...ids, ...(await lockActiveChildren(tx, { parentId: { in: ids } }))]
}
