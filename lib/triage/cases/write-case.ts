import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma, Triage } from '@/lib/platform/db/generated/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { followUp } from './follow-up'
import { noTriage } from './load-case'
import { markChanged, requireAmendable } from './parts'

export interface Lateness {
  /** Also if the run has succeeded. */
  late?: boolean
}

/** Changes an open triage under its run's lock, with the audit row. `detail` is read after `columns` has run. */
export async function change(
  author: Author,
  runId: string,
  action: string,
  detail: unknown,
  columns: (before: Triage, tx: Transaction) => Prisma.TriageUpdateInput | Promise<Prisma.TriageUpdateInput>,
  { late = false }: Lateness = {},
): Promise<void> {
  await db().$transaction(async (tx) => {
    requireAmendable(await lockRun(tx, runId), late)
    const before = await tx.triage.findUnique({ where: { runId } })
    if (!before) throw noTriage()
    const data = await columns(before, tx)
    await tx.triage.update({ where: { runId }, data })
    await audit(tx, author, action, runId, detail)
    if (data.comparisonJson) await followUp(tx, { runId, unitId: null })
    if (data.factsJson || data.intelligenceJson) await followUpRanges(tx, before)
    if (Object.keys(data).length > 0) await markChanged(tx, runId)
  })
}

/** Other ranges may put a typed host at risk, in any part that lists one. */
async function followUpRanges(tx: Transaction, { runId, hostsJson }: Triage): Promise<void> {
  const units = await tx.triageUnit.findMany({
    where: { runId, removalJson: null, hostsJson: { not: '[]' } },
    select: { unitId: true },
  })
  for (const { unitId } of hostsJson === '[]' ? units : [{ unitId: null }, ...units]) {
    await followUp(tx, { runId, unitId })
  }
}
