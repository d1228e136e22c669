import { z } from 'zod'
import { optional, optionalText, plainLine } from '@/lib/base/fields'
import { parseWith, rule } from '@/lib/base/parse-with'
import { isTimeZone } from '@/lib/base/time'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { fromJson } from '@/lib/platform/db/json'
import type { DueDays } from '@/lib/triage/rules/fix-order'
import type { DetectionTool } from '@/lib/triage/rules/guidance'
import { BLANK_LETTERHEAD, type Letterhead } from '@/lib/triage/rules/letterhead'

export const DETECTION_TOOL_KINDS = ['ndr', 'waf', 'edr', 'siem', 'other'] as const

const optionalLine = optional(plainLine)

const letterheadSchema = z.object({
  name: optionalLine,
  englishName: optionalLine,
  selfReference: plainLine,
  numberPrefix: optional(
    plainLine.regex(
      /^[^〔〕[\]]{1,12}$/u,
      rule({
        en: 'is only the part before the year, at most 12 characters',
        zh: '只填年份之前的部分，最多 12 个字符',
      }),
    ),
  ),
  signer: optionalLine,
  contactName: optionalLine,
  contactPhone: optionalLine,
  copies: z.array(plainLine),
  printedBy: optionalLine,
  sealed: z.boolean(),
  fonts: z.object({
    title: plainLine,
    body: plainLine,
    heading: plainLine,
    subheading: plainLine,
    pageNumber: plainLine,
    latin: plainLine,
  }),
  timeZone: z
    .string()
    .trim()
    .refine(
      isTimeZone,
      rule({ en: 'must be a time zone such as Asia/Shanghai', zh: '须为时区名称，如 Asia/Shanghai' }),
    ),
}) satisfies z.ZodType<Letterhead>

const detectionToolsSchema = z.array(
  z.object({ name: plainLine, kind: z.enum(DETECTION_TOOL_KINDS), where: optionalText }),
) satisfies z.ZodType<DetectionTool[]>

const DAYS_RULE = rule({
  en: 'must be a whole number of days from 0 to 3,650',
  zh: '须为 0 至 3,650 的整数天',
})
const days = z.int(DAYS_RULE).min(0, DAYS_RULE).max(3650, DAYS_RULE).nullable()
const dueDaysSchema = z.object({ high: days, medium: days, low: days }) satisfies z.ZodType<DueDays>

export async function getDueDays(): Promise<DueDays> {
  return (await readSetting<DueDays>('due-days')) ?? { high: 3, medium: 14, low: 30 }
}

export async function setDueDays(actor: Actor, input: unknown): Promise<void> {
  await writeSetting(actor, 'due-days', dueDaysSchema, input)
}

/** The holder of a lock passes its transaction, since it must not wait for the pool. */
export async function getLetterhead(tx: Transaction = db()): Promise<Letterhead> {
  return { ...BLANK_LETTERHEAD, ...(await readSetting<Letterhead>('letterhead', tx)) }
}

export async function setLetterhead(actor: Actor, input: unknown): Promise<void> {
  await writeSetting(actor, 'letterhead', letterheadSchema, input)
}

export async function getDetectionTools(): Promise<DetectionTool[]> {
  return (await readSetting<DetectionTool[]>('detection-tools')) ?? []
}

export async function setDetectionTools(actor: Actor, input: unknown): Promise<void> {
  await writeSetting(actor, 'detection-tools', detectionToolsSchema, input)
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
