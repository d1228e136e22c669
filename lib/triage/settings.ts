import { z } from 'zod'
import { optional, plainLine } from '@/lib/base/fields'
import { rule } from '@/lib/base/parse-with'
import { isTimeZone } from '@/lib/base/time'
import { CONNECTOR_TYPES } from '@/lib/evidence/connectors/list'
import { jsonSetting } from '@/lib/platform/settings/settings'
import type { DueDays } from '@/lib/triage/rules/verdict/fix-order'
import { BLANK_LETTERHEAD, letterheadSchema } from './rules/letterhead'
import type { DetectionTool } from './rules/wording/detection-tools'

export const DETECTION_TOOL_KINDS = ['ndr', 'waf', 'edr', 'siem', 'other'] as const

const optionalLine = optional(plainLine)

const letterheadRules = z.object({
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
})

/** Its credentials are sealed in a row of their own, so that nothing that reads the list can show them. */
const connectionSchema = z.object({
  type: z.enum(CONNECTOR_TYPES),
  address: z.string(),
  certificate: z.string().nullable(),
  options: z.record(z.string(), z.string()),
  /** The one unit whose hosts it speaks for. `null` for the organisation itself. */
  unitId: z.string().nullable(),
  /** How often its inventory is renewed. `null` if it keeps none. */
  syncHours: z.number().nullable(),
  savedAt: z.string(),
})

const listedToolSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(DETECTION_TOOL_KINDS),
  where: z.string().nullable(),
  connection: connectionSchema.nullable(),
}) satisfies z.ZodType<DetectionTool>
export type ListedTool = z.infer<typeof listedToolSchema>

const DAYS_RULE = rule({
  en: 'must be a whole number of days from 0 to 3,650',
  zh: '须为 0 至 3,650 的整数天',
})
const days = z.int(DAYS_RULE).min(0, DAYS_RULE).max(3650, DAYS_RULE).nullable()
const dueDaysSchema = z.object({ high: days, medium: days, low: days }) satisfies z.ZodType<DueDays>

export const { get: getLetterhead, change: setLetterhead } = jsonSetting(
  'letterhead',
  letterheadSchema,
  BLANK_LETTERHEAD,
  { rules: letterheadRules },
)
/** `devices/setup.ts` changes it. */
export const { get: getDetectionTools, put: putDetectionTools } = jsonSetting(
  'detection-tools',
  z.array(listedToolSchema),
  [],
  {
    upgrades: [
      (tools: DetectionTool[]) =>
        tools.map((tool, at) => ({ id: `tool-${at + 1}`, ...tool, connection: null })),
    ],
  },
)
export const { get: getDueDays, change: setDueDays } = jsonSetting('due-days', dueDaysSchema, {
  high: 3,
  medium: 14,
  low: 30,
})
