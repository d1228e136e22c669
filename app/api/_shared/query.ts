import { z } from 'zod'
import { parseWith } from '@/lib/base/parse-with'

/** Digits only: `Number` would also take a blank, `1e3` and `0x10`. */
export const wholeNumber = z
  .string()
  .regex(/^\d{1,9}$/, 'must be a whole number')
  .transform(Number)

export const pageNumber = wholeNumber.pipe(z.number().min(1)).default(1)

export function readQuery<Shape extends z.ZodRawShape>(
  query: URLSearchParams,
  shape: Shape,
): z.output<z.ZodObject<Shape>> {
  return parseWith(z.object(shape), Object.fromEntries(query))
}
