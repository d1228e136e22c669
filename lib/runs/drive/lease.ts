import { randomUUID } from 'node:crypto'
import { db, type Transaction } from '@/lib/db/client'

/** How long a silent driver keeps its run. Times are the database's, so workers' clocks may differ. */
export const LEASE_SECONDS = 10

export interface Lease {
  runId: string
  leaseId: string
}

export interface ClaimedRun extends Lease {
  workflowId: string
  revision: number
  inputJson: string
  takeovers: number
}

/** Takes a run that has work to do, unless a live driver has it. */
export async function claimRun(runId: string): Promise<ClaimedRun | null> {
  const [claimed] = await db().$queryRaw<ClaimedRun[]>`
    UPDATE "Run" SET
      status = 'running',
      version = version + 1,
      takeovers = takeovers + ("leaseId" IS NOT NULL)::int,
      "leaseId" = ${randomUUID()},
      "leaseUntil" = clock_timestamp() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${runId} AND status IN ('queued', 'running') AND ("leaseId" IS NULL OR "leaseUntil" < clock_timestamp())
    RETURNING id AS "runId", "leaseId", "workflowId", revision, "inputJson", takeovers`
  return claimed ?? null
}

/** Locks the run and extends the lease. `null` means that it was cancelled or taken over. */
export async function renewLease(
  tx: Transaction,
  { runId, leaseId }: Lease,
  changed: boolean,
): Promise<{ questionsClosed: boolean } | null> {
  const [run] = await tx.$queryRaw<{ questionsClosed: boolean }[]>`
    UPDATE "Run" SET
      version = version + ${Number(changed)},
      "leaseUntil" = clock_timestamp() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${runId} AND "leaseId" = ${leaseId}
    RETURNING "questionsClosed"`
  return run ?? null
}

/** Lets go of a run that can only wait. From here on it is rows and nothing else. */
export async function releaseLease(tx: Transaction, { runId }: Lease): Promise<void> {
  await tx.run.updateMany({
    where: { id: runId },
    data: { status: 'waiting', leaseId: null, leaseUntil: null, takeovers: 0, version: { increment: 1 } },
  })
}
