import { db, type Transaction } from '@/lib/platform/db/client'
import { enqueue, queue } from '@/lib/platform/db/queue'

/** The worker in this process, as the requests beside it see it. */
export interface LocalWorker {
  hasRoom(): boolean
  take(runId: string): void
  /** Settles when its driver lets go of the run; undefined if it has none there. */
  driving(runId: string): Promise<void> | undefined
}

// On the global object because the web and worker bundles share one process.
const shared = globalThis as { paichaLocalWorker?: LocalWorker }
const handedOff = new WeakMap<Transaction, string[]>()

export function localWorker(): LocalWorker | undefined {
  return shared.paichaLocalWorker
}

export function offerLocalWorker(worker: LocalWorker, until: AbortSignal): void {
  shared.paichaLocalWorker = worker
  until.addEventListener('abort', () => {
    if (shared.paichaLocalWorker === worker) shared.paichaLocalWorker = undefined
  })
}

/**
 * A transaction whose queued runs go straight to this process's worker once it has committed. If the
 * process dies in between, any worker's sweep finds them, as it does a run whose job was lost.
 */
export async function withHandOff<Result>(change: (tx: Transaction) => Promise<Result>): Promise<Result> {
  await queue()
  const runIds: string[] = []
  const result = await db().$transaction((tx) => {
    handedOff.set(tx, runIds)
    return change(tx)
  })
  for (const runId of runIds) localWorker()?.take(runId)
  return result
}

/** Brings a driver to a run that `tx` has queued: at once where that can be done, otherwise by a job. */
export async function callDriver(tx: Transaction, runId: string): Promise<void> {
  const runIds = handedOff.get(tx)
  if (runIds && localWorker()?.hasRoom()) runIds.push(runId)
  else await enqueue(tx, 'drive-run', { runId })
}
