import { z } from 'zod'
import { LANGUAGES } from '@/lib/base/language'
import { rule } from '@/lib/base/parse-with'

/** Digits only: `Number` would also take a blank, `1e3` and `0x10`. */
export const wholeNumber = z
  .string()
  .regex(/^\d{1,9}$/, rule({ en: 'must be a whole number of up to 9 digits', zh: '须为不超过 9 位的整数' }))
  .transform(Number)
  .pipe(z.int().min(0))

export const pageNumber = wholeNumber.pipe(z.int().min(1)).default(1)

export const languageQuery = z.object({ lang: z.enum(LANGUAGES).default('zh') })
