import type { z } from 'zod'
import { zhCN } from 'zod/locales'
import { AppError } from './errors'

const CHINESE_RULES = new Map<string, string>()

/** A schema's own message. Zod holds one string, so `parseWith` looks the Chinese up by the English. */
export function rule(en: string, zh: string): string {
  CHINESE_RULES.set(en, zh)
  return en
}

export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${path.map(String).join('.')}: ${message}` : message
}

/** Checks input from outside against a schema. The error names every place that is wrong. */
export function parseWith<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  code = 'invalid-input',
): z.output<Schema> {
  const result = schema.safeParse(input)
  if (result.success) return result.data
  const { issues } = schema.safeParse(input, { error: zhCN().localeError }).error ?? result.error
  const chinese = issues.map((issue) => ({
    ...issue,
    message: CHINESE_RULES.get(issue.message) ?? issue.message,
  }))
  throw new AppError('invalid', code, {
    en: result.error.issues.map(describeIssue).join('; '),
    zh: `输入有误：${chinese.map(describeIssue).join('；')}`,
  })
}
