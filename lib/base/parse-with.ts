import type { z } from 'zod'
import { AppError } from './errors'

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
  const causes = result.error.issues.map(describeIssue).join('; ')
  throw new AppError('invalid', code, { en: causes, zh: `输入有误：${causes}` })
}
