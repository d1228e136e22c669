import { z } from 'zod'
import { optional, plainLine } from '@/lib/base/fields'
import { parseWith, rule } from '@/lib/base/parse-with'
import { assigneeChoices, requireChoice } from '@/lib/platform/accounts/assignees'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { jsonSetting } from '@/lib/platform/settings/settings'

const HOURS_RULE = rule({ en: 'must be from 0 to 720 hours', zh: '须为 0 至 720 小时' })
const DAYS_RULE = rule({ en: 'must be a whole number of days from 1 to 90', zh: '须为 1 至 90 的整数天' })
const hours = z.number(HOURS_RULE).min(0, HOURS_RULE).max(720, HOURS_RULE)
export const linkDays = z.int(DAYS_RULE).min(1, DAYS_RULE).max(90, DAYS_RULE)

const timingSchema = z.object({
  /** 0: only at the due date. */
  remindHoursBefore: hours,
  escalateHoursAfter: hours,
  /** Null: nothing is escalated. */
  escalateTo: optional(plainLine),
  /** How long a mailed link outlasts the due date. */
  linkDays,
})

export type Timing = z.output<typeof timingSchema>

const USUAL: Timing = { remindHoursBefore: 4, escalateHoursAfter: 4, escalateTo: null, linkDays: 7 }
const timingSetting = jsonSetting('reminders', timingSchema, USUAL)

export const getTiming = timingSetting.get

export async function setTiming(actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, 'admin')
  requireChoice(await assigneeChoices(), parseWith(timingSchema, input).escalateTo)
  await timingSetting.change(actor, input)
}
