import type { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { notFound } from '@/lib/base/not-found'
import type { Transaction } from '@/lib/platform/db/client'
import type { Trigger } from '@/lib/platform/db/generated/client'

/** With the database's time, which is the one clock that all workers share. */
export type LockedTrigger = Trigger & { now: Date }

export function triggerNotFound(id: string): AppError {
  return notFound('trigger-not-found', { en: 'trigger', zh: '触发器' }, id)
}

/** Whatever fires or changes a trigger holds its row. */
export async function lockTrigger(tx: Transaction, id: string): Promise<LockedTrigger> {
  await releaseIfFrozen(tx)
  const [trigger] = await tx.$queryRaw<LockedTrigger[]>`
    SELECT *, clock_timestamp() AS now FROM "Trigger" WHERE id = ${lookupKey(id)} FOR UPDATE`
  if (trigger) return trigger
  throw triggerNotFound(id)
}

/** `null` when another worker has it, or has already moved it on. */
export async function lockIfDue(tx: Transaction, id: string): Promise<LockedTrigger | null> {
  await releaseIfFrozen(tx)
  const [trigger] = await tx.$queryRaw<LockedTrigger[]>`
    SELECT *, clock_timestamp() AS now FROM "Trigger"
    WHERE id = ${id} AND "nextFireAt" <= now() FOR UPDATE SKIP LOCKED`
  return trigger ?? null
}

/** A process that hangs while it holds the row must not stop the trigger for good. */
async function releaseIfFrozen(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SET LOCAL idle_in_transaction_session_timeout = '10s'`
}
