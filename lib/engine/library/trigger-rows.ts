import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { formatBytes } from '@/lib/base/limits'
import { faultSchema, jsonObjectSchema } from '@/lib/base/schemas'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Trigger } from '@/lib/platform/db/generated/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { seal, unseal } from '@/lib/platform/secrets/seal'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { MOST_TRIGGERS } from './trigger-settings'

const SETTINGS_BYTES = 1024 * 1024

export interface NewTrigger {
  type: string
  name: string
  settings: JsonObject
  key: string | null
}

export const storedTrigger = {
  /** A trigger that was imported may hold anything, until `readSettings` lets it be enabled. */
  settings: jsonColumn('Trigger.settingsJson', jsonObjectSchema),
  lastError: jsonColumn('Trigger.lastErrorJson', faultSchema.extend({ at: z.string() })),
}

export function sealKey(triggerId: string, key: string): string {
  return seal(key, `webhook ${triggerId}`)
}

export function unsealKey(triggerId: string, sealedKey: string): string {
  return unseal(sealedKey, `webhook ${triggerId}`)
}

/** The zone is stored, so that a later change of the organisation's does not move a schedule. */
export async function withTimeZone(settings: JsonObject): Promise<JsonObject> {
  if (!settings.cron || settings.timeZone) return settings
  return { ...settings, timeZone: await getTimeZone() }
}

export function storableSettings(settings: JsonObject): string {
  const json = storedTrigger.settings.write(settings)
  if (Buffer.byteLength(json) <= SETTINGS_BYTES) return json
  throw new AppError('trigger-too-large', {
    en: `A trigger’s settings and input are over the limit of ${formatBytes(SETTINGS_BYTES)}.`,
    zh: `触发器的设置和输入超过 ${formatBytes(SETTINGS_BYTES)} 的上限。`,
  })
}

export function checkTriggerCount(count: number): void {
  if (count <= MOST_TRIGGERS) return
  throw new AppError('too-many-triggers', {
    en: `The workflow would have ${count} triggers; the limit is ${MOST_TRIGGERS}.`,
    zh: `工作流将有 ${count} 个触发器，上限为 ${MOST_TRIGGERS} 个。`,
  })
}

/** Stores it disabled. */
export async function addTrigger(
  tx: Transaction,
  author: Author,
  workflowId: string,
  { type, name, settings, key }: NewTrigger,
): Promise<Trigger> {
  const data = { workflowId, type, name, settingsJson: storableSettings(settings) }
  const row = await tx.trigger.create({ data })
  await audit(tx, author, 'trigger.created', row.id, { workflowId, type, name })
  if (key === null) return row
  return tx.trigger.update({ where: { id: row.id }, data: { sealedKey: sealKey(row.id, key) } })
}

export function triggerRows(workflowId: string): Promise<Trigger[]> {
  return db().trigger.findMany({ where: { workflowId }, orderBy: [{ createdAt: 'asc' }, { id: 'asc' }] })
}

/** For a duplicate. A key opens one webhook only, so it is not copied. */
export async function copiesOfTriggers(workflowId: string): Promise<NewTrigger[]> {
  return (await triggerRows(workflowId)).map(({ type, name, settingsJson }) => ({
    type,
    name,
    settings: storedTrigger.settings.read(settingsJson),
    key: null,
  }))
}
