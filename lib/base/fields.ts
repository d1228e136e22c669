import { z } from 'zod'
import { rule } from './parse-with'

/** A field that may be left out. Missing, `null` and blank all come out as `null`. */
export function optional<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess(
    (value) => (typeof value === 'string' ? value.trim() || null : (value ?? null)),
    schema.nullable(),
  )
}

export const optionalText = optional(z.string())

/** For names and labels that go into plain text columns, which cannot hold U+0000. */
export const plainLine = z
  .string()
  .trim()
  .min(1, rule({ en: 'must not be blank', zh: '不能为空' }))
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, rule({ en: 'must not hold control characters', zh: '不能包含控制字符' }))

/** An id from outside, fit to look up: Postgres fails on U+0000, where it should find nothing. */
export function lookupKey(id: string): string {
  return id.replaceAll('\0', '\uFFFD')
}
