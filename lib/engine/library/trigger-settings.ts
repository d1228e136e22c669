import { Cron } from 'croner'
import { z } from 'zod'
import { isAppError } from '@/lib/base/errors'
import { describeFaults } from '@/lib/base/field-faults'
import { optional } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { parseWith, rule } from '@/lib/base/parse-with'
import { isTimeZone } from '@/lib/base/time'
import { YEAR_IN_SECONDS } from '@/lib/workflow/nodes/node-type'
import { withoutMark } from '@/lib/workflow/path'
import { readTemplate } from '@/lib/workflow/template/read-template'
import { requestPathParts } from './webhook-request'

export const MOST_TRIGGERS = 100

/** What a mapping or a filter can read of a request. */
const REQUEST_PARTS = ['body', 'payload', 'raw', 'headers', 'query', 'pathParams', 'event']

type Timing = Pick<Schedule, 'cron' | 'timeZone' | 'intervalSeconds'>

/** `sloppyRanges` reads `0/15`, as the schedulers that such files come from do. */
function cronOf(text: string, timeZone: string): Cron {
  return new Cron(text, { timezone: timeZone, sloppyRanges: true })
}

/** Five fields only: programs disagree on whether a sixth is the first or the last. */
function isCron(text: string): boolean {
  if (!/^(@\w+|[^\s:]+(\s+[^\s:]+){4})$/.test(text)) return false
  try {
    return cronOf(text, 'UTC').nextRun(new Date(0)) !== null
  } catch {
    return false
  }
}

function isRequestPath(path: string): boolean {
  const parts = requestPathParts(withoutMark(path))
  return REQUEST_PARTS.includes(parts[0] ?? '') && parts.every((part) => /^[^[\]]+$/.test(part))
}

/** Flocks' Python-style comparisons are also Jinja. */
export function filterTemplate(expression: string): string {
  return `{{ true if (${expression} ) else false }}`
}

function isFilter(expression: string): boolean {
  const { fault, tooDeep, lacking, reads } = readTemplate(filterTemplate(expression))
  if (fault || tooDeep || lacking.length > 0) return false
  return reads.every(({ words }) => REQUEST_PARTS.includes(words[0]?.text ?? ''))
}

const PARTS = { en: REQUEST_PARTS.join(', '), zh: REQUEST_PARTS.join('、') }
const CRON_RULE = rule({
  en: 'must be five cron fields (minute, hour, day, month, weekday) for a time that exists, such as 0 9 * * 1-5',
  zh: '必须是五段 cron 表达式（分、时、日、月、周）且对应的时间存在，例如 0 9 * * 1-5',
})
const ZONE_RULE = rule({
  en: 'must be a time zone such as Asia/Shanghai',
  zh: '必须是时区名称，例如 Asia/Shanghai',
})
const ONE_TIMING_RULE = rule({
  en: 'Give either cron or intervalSeconds.',
  zh: 'cron 和 intervalSeconds 须二选一。',
})
const HEADER_RULE = rule({ en: 'must be the name of an HTTP header', zh: '必须是 HTTP 请求头名称' })
const QUERY_RULE = rule({
  en: 'must be a plain name other than “wait”',
  zh: '必须是普通名称，且不能是“wait”',
})
const PATH_RULE = rule({
  en: `must be a path such as body.hosts[0].ip, starting at one of ${PARTS.en}`,
  zh: `必须是形如 body.hosts[0].ip 的路径，且以 ${PARTS.zh} 之一开头`,
})
const FILTER_RULE = rule({
  en: `must be a condition such as body.severity == "high", reading only ${PARTS.en}`,
  zh: `必须是形如 body.severity == "high" 的条件，且只能读取 ${PARTS.zh}`,
})

const shared = {
  input: z.record(z.string(), z.unknown()).default({}),
  /** Starts nothing while a run of this trigger is queued, running or waiting. */
  noOverlap: z.boolean().default(false),
}

export const scheduleSchema = z
  .strictObject({
    cron: optional(z.string().max(200).refine(isCron, CRON_RULE)).default(null),
    /** For `cron`. Left out, the organisation's is stored. */
    timeZone: optional(z.string().refine(isTimeZone, ZONE_RULE)).default(null),
    intervalSeconds: z.int().min(1).max(YEAR_IN_SECONDS).nullable().default(null),
    ...shared,
  })
  .refine(({ cron, intervalSeconds }) => (cron === null) !== (intervalSeconds === null), ONE_TIMING_RULE)

export const webhookSchema = z.strictObject({
  /** `standard` is Standard Webhooks. `hmac` is for a sender that signs only the body. */
  auth: z.enum(['key', 'standard', 'hmac']).default('key'),
  headerName: optional(z.string().regex(/^[\w-]{1,100}$/, HEADER_RULE)).default(null),
  /** For a sender that cannot set a header. */
  queryParam: optional(z.string().regex(/^(?!wait$)[\w-]{1,100}$/, QUERY_RULE)).default(null),
  mapping: z.record(z.string(), z.string().refine(isRequestPath, PATH_RULE)).default({}),
  filter: optional(z.string().max(10_000).refine(isFilter, FILTER_RULE)).default(null),
  ...shared,
})

export type Schedule = z.output<typeof scheduleSchema>
export type Webhook = z.output<typeof webhookSchema>

const SETTINGS_SCHEMAS = { schedule: scheduleSchema, webhook: webhookSchema }
export type TriggerType = keyof typeof SETTINGS_SCHEMAS

export function isSupported(type: string): type is TriggerType {
  return Object.hasOwn(SETTINGS_SCHEMAS, type)
}

export function readSettings(type: TriggerType, settings: unknown): Schedule | Webhook {
  return parseWith(SETTINGS_SCHEMAS[type], settings, 'invalid-trigger')
}

/** As the trigger's form has them. */
const LABELS = new Map<string, Phrase>([
  ['cron', { en: 'Cron expression', zh: 'Cron 表达式' }],
  ['timeZone', { en: 'Time zone', zh: '时区' }],
  ['intervalSeconds', { en: 'Seconds between runs', zh: '间隔秒数' }],
  ['auth', { en: 'Authentication', zh: '认证方式' }],
  ['headerName', { en: 'Header', zh: '请求头' }],
  ['queryParam', { en: 'Query parameter for the key', zh: '携带密钥的查询参数' }],
  ['filter', { en: 'Filter', zh: '过滤条件' }],
  ['mapping', { en: 'Mapping', zh: '映射' }],
  ['input', { en: 'Fixed input', zh: '固定输入' }],
])

/** Why a trigger cannot be enabled. Only an imported one is stored with such a fault. */
export function faultOf(type: string, settings: unknown): Phrase | null {
  if (!isSupported(type)) {
    return {
      en: `Triggers of the kind “${type}” are not supported. Use a webhook or a schedule.`,
      zh: `不支持“${type}”类型的触发器，请改用 Webhook 或定时触发。`,
    }
  }
  try {
    readSettings(type, settings)
    return null
  } catch (error) {
    if (isAppError(error)) return describeFaults(error.fields ?? [], (key) => LABELS.get(key))
    throw error
  }
}

/** The first time after `now`. An interval keeps in step with `due`, however late that was acted on. */
export function nextTime({ cron, timeZone, intervalSeconds }: Timing, now: Date, due = now): Date | null {
  if (cron !== null) return cronOf(cron, timeZone ?? 'UTC').nextRun(now)
  if (intervalSeconds === null) return null
  const step = intervalSeconds * 1000
  return new Date(due.getTime() + (Math.floor((now.getTime() - due.getTime()) / step) + 1) * step)
}

export function timesFrom(timing: Timing, first: Date | null, count: number): Date[] {
  if (first === null || count === 0) return []
  return [first, ...timesFrom(timing, nextTime(timing, first), count - 1)]
}
