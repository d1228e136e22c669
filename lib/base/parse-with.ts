import type { z } from 'zod'
import { zhCN } from 'zod/locales'
import type { CodeOf } from './error-codes'
import { AppError } from './errors'
import { isObject } from './json'
import type { Phrase } from './language'
import { LIMITS } from './limits'
import { firstProblems, shortened } from './problems'

/** A list with more items is not searched for every fault. */
const LONG_LIST = 1_000
/** What `z.validate` passes. Without it, a million wrong items make several million issues. */
const UNTIL_FIRST_FAULT = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>

const CHINESE_RULES = new Map<string, string>()

/** A schema's own message. Zod holds one string, so `parseWith` looks the Chinese up by the English. */
export function rule({ en, zh }: Phrase): string {
  CHINESE_RULES.set(en, zh)
  return en
}

/** The rule whose English an issue carries. */
export function findRule(en: string): Phrase | undefined {
  const zh = CHINESE_RULES.get(en)
  return zh === undefined ? undefined : { en, zh }
}

export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message
}

/** Checks input from outside against a schema. The error names the first places that are wrong. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  code: CodeOf<'invalid'> = 'invalid-input',
): z.output<Schema> {
  const start = withShortLists(input)
  const isLong = !Object.is(start, input)
  const early = isLong ? (schema.safeParse(start).error?.issues ?? []) : []
  const isRiddled = early.length > LIMITS.problemsListed
  const [checked, context] = isRiddled ? [start, {}] : [input, isLong ? UNTIL_FIRST_FAULT : {}]
  const result = schema.safeParse(checked, context)
  if (result.success) return result.data
  const inChinese = schema.safeParse(checked, { ...context, error: zhCN().localeError }).error?.issues
  const { issues } = result.error
  const listed = issues.slice(0, LIMITS.problemsListed).map((issue, at) => {
    const { message } = inChinese?.[at] ?? issue
    return {
      en: describeIssue(issue),
      zh: describeIssue({ ...issue, message: CHINESE_RULES.get(message) ?? message }),
    }
  })
  const problems = isLong
    ? [...firstProblems(listed), { en: 'later items were not checked', zh: '其后各项未作检查' }]
    : firstProblems(listed, issues.length - listed.length)
  const fields = [
    ...issues.slice(0, listed.length).map((issue, at) => {
      const own = CHINESE_RULES.get(issue.message)
      const asWritten = { en: issue.message, zh: own ?? inChinese?.[at]?.message ?? issue.message }
      const message = shortened((!own && plainIssue(issue)) || asWritten, 400)
      return { path: issue.path.map(String).join('.').slice(0, 200).toWellFormed(), message }
    }),
    ...problems.slice(listed.length).map((message) => ({ path: '', message })),
  ]
  throw new AppError(
    code,
    {
      en: problems.map(({ en }) => en).join('; '),
      zh: `输入有误：${problems.map(({ zh }) => zh).join('；')}`,
    },
    { fields },
  )
}

/** With only the start of each long list near the top, or the value itself if it has none. */
function withShortLists(value: unknown, levels = 2): unknown {
  if (Array.isArray(value)) return value.length > LONG_LIST ? value.slice(0, LONG_LIST) : value
  if (levels === 0 || !isObject(value) || ArrayBuffer.isView(value)) return value
  const cut = Object.keys(value).flatMap((key) => {
    const short = withShortLists(value[key], levels - 1)
    return Object.is(short, value[key]) ? [] : [[key, short]]
  })
  return cut.length > 0 ? { ...value, ...Object.fromEntries(cut) } : value
}

const NEEDED: Phrase = { en: 'must be filled in', zh: '必须填写' }
const FORMATS: Partial<Record<string, Phrase>> = {
  email: { en: 'must be an email address', zh: '须为电子邮箱地址' },
  url: { en: 'must be a web address such as https://example.org', zh: '须为网址，如 https://example.org' },
  date: { en: 'must be a date', zh: '须为日期' },
  datetime: { en: 'must be a date and a time', zh: '须为日期和时间' },
}

/** Zod's own messages speak of strings and types. These are for a person at a form. */
function plainIssue(issue: z.core.$ZodIssue): Phrase | null {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.expected === 'int') return { en: 'must be a whole number', zh: '须为整数' }
      if (issue.expected === 'number') return { en: 'must be a number', zh: '须为数字' }
      return /received (?:undefined|null)$/.test(issue.message) ? NEEDED : null
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return NEEDED
      return bound(
        issue.origin,
        issue.minimum,
        issue.inclusive
          ? { en: 'at least', ofCount: '不能少于', ofNumber: '不能小于' }
          : { en: 'more than', ofCount: '须多于', ofNumber: '须大于' },
      )
    case 'too_big':
      return bound(
        issue.origin,
        issue.maximum,
        issue.inclusive
          ? { en: 'at most', ofCount: '不能超过', ofNumber: '不能大于' }
          : { en: 'less than', ofCount: '须少于', ofNumber: '须小于' },
      )
    case 'invalid_format':
      return FORMATS[issue.format] ?? { en: 'is not written as it should be', zh: '格式不正确' }
    case 'invalid_value':
      return { en: 'must be one of the choices', zh: '须从可选项中选择' }
    default:
      return null
  }
}

type Comparison = Record<'en' | 'ofCount' | 'ofNumber', string>

function bound(origin: string, limit: number | bigint, { en, ofCount, ofNumber }: Comparison): Phrase {
  const count = limit.toLocaleString('en')
  if (origin === 'string')
    return { en: `must have ${en} ${count} characters`, zh: `${ofCount} ${count} 个字符` }
  if (origin === 'array')
    return { en: `must have ${en} ${count} ${limit === 1 ? 'item' : 'items'}`, zh: `${ofCount} ${count} 项` }
  return { en: `must be ${en} ${count}`, zh: `${ofNumber} ${count}` }
}
