import { z } from 'zod'
import { type Phrase, verbatim } from '@/lib/base/language'
import { listOf } from '@/lib/base/text'
import { claimSchema } from '@/lib/evidence/model/claim'

/** From the narrowest denial to the widest, and then "this name is not that product". */
export const STATEMENT_KINDS = ['versions', 'product', 'vendor', 'name'] as const

/** What one part of a triage said, as far as it may hold for other flaws. */
export const statementSchema = z.object({
  /** `runs` is the opposite of the others: it is never offered, and only makes earlier ones lapse. */
  kind: z.enum([...STATEMENT_KINDS, 'runs']),
  /** The products that it is about. Their ranges count for `versions` alone. */
  claims: z.array(claimSchema),
  /** The vendor, or the names in the host table. */
  names: z.array(z.string()),
  /** On `runs`: a host ran an affected version. */
  isAffected: z.boolean().optional(),
  /** The organisation said it of itself alone, while its units were asked too. */
  isHeadOffice: z.boolean().optional(),
  /** As they were typed. */
  words: z.string().nullable(),
  /** `null` for a host row, which has no author. */
  by: z.string().nullable(),
  at: z.string(),
  flawId: z.string(),
})
export type Statement = z.infer<typeof statementSchema>

export function describeStatement({ kind, claims, names, flawId }: Statement): Phrase {
  const products = listOf([...new Set(claims.map(({ name }) => name))].map(verbatim))
  const [name] = names
  if (kind === 'vendor') return { en: `Runs no product of ${name}`, zh: `未使用${name}的任何产品` }
  if (kind === 'product') return { en: `Does not run ${products.en}`, zh: `未使用${products.zh}` }
  if (kind === 'name') return { en: `“${name}” is not ${products.en}`, zh: `“${name}”不是${products.zh}` }
  return {
    en: `Runs no version of ${products.en} that ${flawId} affects`,
    zh: `未运行${products.zh}受${flawId}影响的版本`,
  }
}

const RECALLED = /^(Taken over from the answer of|沿用)\s?\d{4}-\d\d-\d\d/

/** What is taken over keeps its first date and source, however often that happens. */
export function citeSource(
  { by, flawId }: Pick<Statement, 'by' | 'flawId'>,
  day: string,
  words: string | null,
): Phrase {
  if (words && isRecalled(words)) return verbatim(words)
  return {
    en: `Taken over from the answer of ${day}${by ? ` by ${by}` : ''} on ${flawId}${words ? `: ${words}` : ''}`,
    zh: `沿用${day}${by ? ` ${by}` : ''}在${flawId}排查中的答复${words ? `：${words}` : ''}`,
  }
}

export function isRecalled(words: string | null | undefined): boolean {
  return RECALLED.test(words ?? '')
}
