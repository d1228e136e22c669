import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { notFound } from '@/lib/base/not-found'
import type { Transaction } from './client'
import type { RunStatus } from './generated/client'

export const ACTIVE: RunStatus[] = ['queued', 'running', 'waiting']

/** It waits, has ended or was never started. */
export function isAtRest(status: RunStatus | null): boolean {
  return status !== 'queued' && status !== 'running'
}

/** A process that goes silent for this long while it holds a run's lock is disconnected, which frees the run. */
export const FROZEN_AFTER = '10s'

export function runNotFound(id: string): AppError {
  return notFound('run-not-found', { en: 'run', zh: '运行记录' }, id)
}

/** Whatever changes a run takes this lock first, and so takes turns with its driver. */
export async function lockRun(tx: Transaction, id: string): Promise<RunStatus> {
  const [run] = await tx.$queryRaw<{ status: RunStatus }[]>`
    UPDATE "Run" SET version = version + 1 WHERE id = ${lookupKey(id)}
    RETURNING status::text, set_config('idle_in_transaction_session_timeout', ${FROZEN_AFTER}, true)`
  if (!run) throw runNotFound(id)
  return run.status
}

/** For runs with no parent. Always in the order of their ids, so that two callers cannot deadlock. */
export async function lockRuns(tx: Transaction, ids: string[]): Promise<void> {
  await tx.$queryRaw`
    WITH locked AS (SELECT id FROM "Run" WHERE id = ANY(${ids}::text[]) ORDER BY id FOR NO KEY UPDATE)
    UPDATE "Run" run SET version = version + 1 FROM locked WHERE run.id = locked.id
    RETURNING set_config('idle_in_transaction_session_timeout', ${FROZEN_AFTER}, true)`
}

export function requireActive(status: RunStatus): void {
  if (ACTIVE.includes(status)) return
  throw new AppError('run-ended', {
    en: `The run has ended (${status}), so it can no longer be changed.`,
    zh: '本次运行已结束，不能再修改。',
  })
}
