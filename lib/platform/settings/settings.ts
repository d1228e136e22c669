import { z } from 'zod'
import { parseWith } from '@/lib/base/parse-with'
import { DEFAULT_TIME_ZONE } from '@/lib/base/time'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { jsonColumn, type Upgrade } from '@/lib/platform/db/json-column'

/** One row of the Setting table. The holder of a lock passes its transaction, since it must not wait for the pool. */
export interface Setting<Value, Unset> {
  key: string
  get(tx?: Transaction): Promise<Value | Unset>
  /** For a chore's own note, which it writes again: one that cannot be read counts as not set. */
  getOrSkip(): Promise<Value | Unset>
  put(value: Value, tx?: Transaction): Promise<void>
  /** For admins only, and audited. */
  change(actor: Actor, input: unknown): Promise<void>
}

/** `unset` is what it gives until it is written. `rules` are for input that must meet more than the stored shape. */
export function jsonSetting<Value, Unset extends Value | null>(
  key: string,
  schema: z.ZodType<Value>,
  unset: Unset,
  { rules = schema, upgrades }: { rules?: z.ZodType<Value>; upgrades?: Upgrade[] } = {},
): Setting<Value, Unset> {
  const column = jsonColumn(`Setting.valueJson of ${key}`, schema, upgrades)

  async function put(value: Value, tx: Transaction = db()): Promise<void> {
    const valueJson = column.write(value)
    await tx.setting.upsert({ where: { key }, create: { key, valueJson }, update: { valueJson } })
  }

  return {
    key,
    get: async (tx) => column.read(await findSetting(key, tx)) ?? unset,
    getOrSkip: async () => column.readOrSkip(await findSetting(key)) ?? unset,
    put,
    async change(actor, input) {
      requireRole(actor, 'admin')
      const value = parseWith(rules, input)
      await db().$transaction(async (tx) => {
        await put(value, tx)
        await audit(tx, actor, 'setting.changed', key, value)
      })
    },
  }
}

const storedZone = jsonColumn('Setting.valueJson of letterhead (zone)', z.object({ timeZone: z.string() }))

/** The zone of every date and time that is shown. An admin sets it with the letterhead. */
export async function getTimeZone(tx?: Transaction): Promise<string> {
  return storedZone.read(await findSetting('letterhead', tx))?.timeZone ?? DEFAULT_TIME_ZONE
}

async function findSetting(key: string, tx: Transaction = db()): Promise<string | undefined> {
  return (await tx.setting.findUnique({ where: { key } }))?.valueJson
}
