import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { findWorkflow, requireUnarchived, withWorkflow } from '@/lib/engine/library/store'
import {
  addTrigger,
  checkTriggerCount,
  sealKey,
  storableSettings,
  storedTrigger,
  unsealKey,
  withTimeZone,
} from '@/lib/engine/library/trigger-rows'
import {
  faultOf,
  isSupported,
  nextTime,
  readSettings,
  type Schedule,
} from '@/lib/engine/library/trigger-settings'
import { definitionAt } from '@/lib/engine/library/workflows'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { checkInput } from '@/lib/workflow/run-input'
import { generateKey, suits } from './credentials'
import { newKeySchema, newTriggerSchema, type TriggerView, triggerChangeSchema } from './schemas'
import { getTrigger, type LockedTrigger, lockTrigger, viewOf } from './store'

/** From `{type, name, enabled?, settings}`. The reply has a webhook's `key`, which is never shown again. */
export async function createTrigger(
  actor: Actor,
  workflowId: string,
  request: unknown,
): Promise<TriggerView> {
  requireRole(actor, 'editor')
  const { type, name, enabled, ...given } = parseWith(newTriggerSchema, request, 'invalid-trigger')
  const settings = await withTimeZone(given.settings)
  const key = type === 'webhook' ? generateKey(settings.auth) : null
  return withWorkflow(workflowId, async (tx, workflow) => {
    requireUnarchived(workflow)
    checkTriggerCount((await tx.trigger.count({ where: { workflowId } })) + 1)
    const { id } = await addTrigger(tx, actor, workflowId, { type, name, settings, key })
    return { ...(await apply(tx, actor, await lockTrigger(tx, id), { enabled })), ...(key && { key }) }
  })
}

/** From `{name?, enabled?, settings?}`. A webhook with no key that suits it gets one when it is enabled. */
export async function changeTrigger(actor: Actor, id: string, request: unknown): Promise<TriggerView> {
  requireRole(actor, 'editor')
  const change = parseWith(triggerChangeSchema, request, 'invalid-trigger')
  if (change.settings) {
    const { type } = await getTrigger(id)
    change.settings = await withTimeZone(usableSettings(type, change.settings))
  }
  return db().$transaction(async (tx) => {
    const trigger = await lockTrigger(tx, id)
    // An archived workflow's triggers can still be switched off.
    if (change.enabled || change.settings) requireUnarchived(await findWorkflow(trigger.workflowId, tx))
    return apply(tx, actor, trigger, change)
  })
}

/** From `{key?}`. The old key stops working at once. */
export async function replaceKey(actor: Actor, id: string, request: unknown = {}): Promise<TriggerView> {
  requireRole(actor, 'editor')
  const given = parseWith(newKeySchema, request)
  return db().$transaction(async (tx) => {
    const { type, workflowId, settingsJson } = await lockTrigger(tx, id)
    if (type !== 'webhook') {
      throw new AppError('not-a-webhook', { en: 'Only a webhook has a key.', zh: '只有 Webhook 才有密钥。' })
    }
    const { auth } = storedTrigger.settings.read(settingsJson)
    const { key = generateKey(auth) } = given
    if (!suits(key, auth)) {
      throw new AppError('invalid-input', {
        en: 'A Standard Webhooks key is “whsec_” and then 24 to 64 bytes in base64.',
        zh: 'Standard Webhooks 的密钥须为“whsec_”加上 24 至 64 个字节的 base64 编码。',
      })
    }
    const row = await tx.trigger.update({ where: { id }, data: { sealedKey: sealKey(id, key) } })
    await audit(tx, actor, 'trigger.key-set', id, { workflowId })
    return { ...(await viewOf(row, tx)), key }
  })
}

/** Its runs stay. */
export async function deleteTrigger(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'editor')
  await db().$transaction(async (tx) => {
    const { workflowId, type, name } = await lockTrigger(tx, id)
    await tx.trigger.deleteMany({ where: { id } })
    await audit(tx, actor, 'trigger.deleted', id, { workflowId, type, name })
  })
}

async function apply(
  tx: Transaction,
  actor: Actor,
  trigger: LockedTrigger,
  change: { name?: string; enabled?: boolean; settings?: JsonObject },
): Promise<TriggerView> {
  const { id, workflowId, type } = trigger
  const stored = storedTrigger.settings.read(trigger.settingsJson)
  const { name = trigger.name, enabled = trigger.enabled, settings: given = stored } = change
  const settings = enabled ? usableSettings(type, given) : given
  if (enabled && type === 'schedule' && (change.enabled || change.settings)) {
    await checkScheduleInput(tx, workflowId, settings as Schedule)
  }
  const key = enabled && type === 'webhook' && needsKey(trigger, settings) ? generateKey(settings.auth) : null
  const row = await tx.trigger.update({
    where: { id },
    data: {
      name,
      enabled,
      settingsJson: storableSettings(settings),
      nextFireAt: enabled && type === 'schedule' ? nextAfterChange(trigger, settings as Schedule) : null,
      ...(key && { sealedKey: sealKey(id, key) }),
    },
  })
  if (change.settings || name !== trigger.name) {
    // Not the fixed input, which can be large.
    const { input: _input, ...rest } = settings
    await audit(tx, actor, 'trigger.changed', id, { workflowId, name, settings: rest })
  }
  if (enabled !== trigger.enabled) {
    await audit(tx, actor, enabled ? 'trigger.enabled' : 'trigger.disabled', id, { workflowId })
  }
  if (key) await audit(tx, actor, 'trigger.key-set', id, { workflowId })
  return { ...(await viewOf(row, tx)), ...(key && { key }) }
}

function needsKey({ id, sealedKey }: LockedTrigger, { auth }: JsonObject): boolean {
  return sealedKey === null || (auth === 'standard' && !suits(unsealKey(id, sealedKey), auth))
}

/** A schedule's input is known now, so a mistake in it need not wait for the first firing. */
async function checkScheduleInput(tx: Transaction, workflowId: string, { input }: Schedule): Promise<void> {
  const { publishedRevision } = await findWorkflow(workflowId, tx)
  if (publishedRevision !== null) checkInput(await definitionAt(workflowId, publishedRevision, tx), input)
}

/** A change that leaves the timing alone neither restarts an interval nor drops a firing that is due. */
function nextAfterChange({ settingsJson, nextFireAt, now }: LockedTrigger, schedule: Schedule): Date | null {
  const before = storedTrigger.settings.read(settingsJson)
  const same = (['cron', 'timeZone', 'intervalSeconds'] as const).every(
    (part) => before[part] === schedule[part],
  )
  return (same && nextFireAt) || nextTime(schedule, now)
}

function usableSettings(type: string, settings: JsonObject): JsonObject {
  if (isSupported(type)) return readSettings(type, settings)
  throw new AppError('unsupported-trigger', faultOf(type, settings) ?? type)
}
