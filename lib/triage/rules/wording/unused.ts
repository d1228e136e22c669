import type { Phrase } from '@/lib/base/language'

/** The note that goes with "we run none of these". */
export const UNUSED: Phrase = { en: 'We do not run this product', zh: '未使用该产品' }

export function saysUnused(notes: string | null | undefined): boolean {
  return notes === UNUSED.en || notes === UNUSED.zh
}
