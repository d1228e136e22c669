import { randomUUID } from 'node:crypto'
import { db, type Transaction } from '@/lib/platform/db/client'
import { FROZEN_AFTER } from '@/lib/platform/db/lock-run'
import { enqueue } from '@/lib/platform/db/queue'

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
  /** Nothing has happened to it before this claim, so it has no steps. */
  isNew?: boolean
}

/** Takes a run that has work to do, unless a live driver has it. */
export async function claimRun(runId: string): Promise<ClaimedRun | null> {
  const [claimed] = await db().$queryRaw<ClaimedRun[]>`
    UPDATE "Run" SET
      status = 'running',
      version = version + 1,
      takeovers = takeovers + ("leaseId" IS NOT NULL)::int,
      "leaseId" = ${randomUUID()},
      "leaseUntil" = clock_timestamp() + make_interval(secs => ${LEASE_SECONDS}),
      "wakeAt" = NULL,
      nudged = false
    WHERE id = ${runId}
      AND (status = 'queued' OR "wakeAt" <= clock_timestamp() OR (status = 'running' AND "leaseUntil" < clock_timestamp()))
    RETURNING id AS "runId", "leaseId", "workflowId", revision, "inputJson", takeovers, version = 1 AS "isNew"`
  return claimed ?? null
}

/** Runs that have work and no driver: first those whose driver is gone. Waiting runs are not read. */
export async function neglectedRuns(most: number): Promise<string[]> {
  if (most <= 0) return []
  const runs = await db().$queryRaw<{ id: string }[]>`
    (SELECT id FROM "Run" WHERE status = 'running' AND "leaseUntil" < now() LIMIT ${most})
    UNION ALL (SELECT id FROM "Run" WHERE "wakeAt" <= now() ORDER BY "wakeAt" LIMIT ${most})
    UNION ALL (SELECT id FROM "Run" WHERE status = 'queued' ORDER BY "createdAt" LIMIT ${most})
    LIMIT ${most}`
  return runs.map(({ id }) => id)
}

/** Locks the run and extends the lease. `null` means that it was cancelled or taken over. */
export async function renewLease(
  tx: Transaction,
  { runId, leaseId }: Lease,
  { changed, progressed }: { changed: boolean; progressed: boolean },
): Promise<{ questionsClosed: boolean; nudged: boolean } | null> {
  const [run] = await tx.$queryRaw<{ questionsClosed: boolean; nudged: boolean }[]>`
    UPDATE "Run" SET
      version = version + ${Number(changed)},
      takeovers = CASE WHEN ${progressed} THEN 0 ELSE takeovers END,
      "leaseUntil" = clock_timestamp() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = ${runId} AND "leaseId" = ${leaseId}
    RETURNING "questionsClosed", nudged, set_config('idle_in_transaction_session_timeout', ${FROZEN_AFTER}, true)`
  if (run?.nudged) await tx.run.updateMany({ where: { id: runId }, data: { nudged: false } })
  return run ?? null
}

const LET_GO = { leaseId: null, leaseUntil: null, takeovers: 0, version: { increment: 1 } }

export interface Rest {
  wakeAt: Date | null
  /** A short pause, through which the run stays `running`, though it has no driver. */
  brief: boolean
}

/** Lets go of a run that can only wait. From here on it is rows and nothing else. */
export async function releaseLease(
  tx: Transaction,
  { runId }: Lease,
  { wakeAt, brief }: Rest,
): Promise<void> {
  const status = brief ? 'running' : 'waiting'
  await tx.run.updateMany({ where: { id: runId }, data: { ...LET_GO, status, wakeAt } })
}

/** Leaves a run to another worker, which then need not wait for the lease to lapse. */
export async function handOver(tx: Transaction, { runId }: Lease): Promise<void> {
  await tx.run.updateMany({ where: { id: runId }, data: { ...LET_GO, status: 'queued' } })
  await enqueue(tx, 'drive-run', { runId })
}
