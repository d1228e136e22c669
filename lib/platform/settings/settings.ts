import type { z } from 'zod'
import { parseWith } from '@/lib/base/parse-with'
import { DEFAULT_TIME_ZONE } from '@/lib/base/time'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { fromJson } from '@/lib/platform/db/json'

/**
 * The zone of every date and time that is shown. An admin sets it with the letterhead.
 * The holder of a lock passes its transaction, since it must not wait for the pool.
 */
export async function getTimeZone(tx: Transaction = db()): Promise<string> {
  return (await readSetting<{ timeZone: string }>('letterhead', tx))?.timeZone ?? DEFAULT_TIME_ZONE
}

export async function readSetting<Value>(key: string, tx: Transaction = db()): Promise<Value | null> {
  return fromJson<Value>((await tx.setting.findUnique({ where: { key } }))?.valueJson ?? null)
}

/** For admins only. The value also goes into the audit log. */
export async function writeSetting(
  actor: Actor,
  key: string,
  schema: z.ZodType,
  input: unknown,
): Promise<void> {
  requireRole(actor, 'admin')
  const value = parseWith(schema, input)
  const valueJson = JSON.stringify(value)
  await db().$transaction(async (tx) => {
    await tx.setting.upsert({ where: { key }, create: { key, valueJson }, update: { valueJson } })
    await audit(tx, actor, 'setting.changed', key, value)
  })
}
