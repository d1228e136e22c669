import { lookupKey } from '@/lib/base/fields'
import { findWorkflow } from '@/lib/engine/library/store'
import { storedTrigger, triggerRows } from '@/lib/engine/library/trigger-rows'
import { faultOf, type Schedule } from '@/lib/engine/library/trigger-settings'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Trigger } from '@/lib/platform/db/generated/client'
import type { TriggerView } from './schemas'
import { triggerNotFound } from './store'
import { timesFrom } from './times'

const TIMES_SHOWN = 3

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
    lastError: storedTrigger.lastError.read(row.lastErrorJson),
  }
}
