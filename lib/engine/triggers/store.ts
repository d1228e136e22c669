import type { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { notFound } from '@/lib/base/not-found'
import { findWorkflow } from '@/lib/engine/library/store'
import { storedTrigger, triggerRows } from '@/lib/engine/library/trigger-rows'
import { faultOf, type Schedule, timesFrom } from '@/lib/engine/library/trigger-settings'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Trigger } from '@/lib/platform/db/generated/client'
import type { TriggerView } from './schemas'

/** With the database's time, which is the one clock that all workers share. */
export type LockedTrigger = Trigger & { now: Date }

const TIMES_SHOWN = 3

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

export async function listTriggers(workflowId: string): Promise<TriggerView[]> {
  await findWorkflow(workflowId)
  return Promise.all((await triggerRows(workflowId)).map((row) => viewOf(row)))
}

export async function getTrigger(id: string): Promise<TriggerView> {
  const row = await db().trigger.findUnique({ where: { id: lookupKey(id) } })
  if (row) return viewOf(row)
  throw triggerNotFound(id)
}

export async function viewOf(row: Trigger, tx: Transaction = db()): Promise<TriggerView> {
  const { id, workflowId, type, name, enabled, nextFireAt } = row
  const settings = storedTrigger.settings.read(row.settingsJson)
  return {
    id,
    workflowId,
    type,
    name,
    enabled,
    settings,
    problem: faultOf(type, settings),
    path: type === 'webhook' ? `/api/v1/hooks/${id}` : null,
    hasKey: row.sealedKey !== null,
    nextTimes: timesFrom(settings as Schedule, nextFireAt, TIMES_SHOWN).map((time) => time.toISOString()),
    lastFiredAt: row.lastFiredAt?.toISOString() ?? null,
    lastRun: await tx.run.findFirst({
      where: { triggerId: id },
      orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
      select: { id: true, status: true },
    }),
    lastError: storedTrigger.lastError.readOrSkip(row.lastErrorJson),
  }
}
