import type { Phrase } from '@/lib/base/language'
import { sentences } from '@/lib/base/text'
import type { Host } from '../case'
import { describeMatch } from './comparison'

/** What an inventory showed of a host, then what the ranges say of the version that a person entered. */
export function describeEvidence({ match, check }: Host, options?: { places: boolean }): Phrase | null {
  if (!match) return check?.reason ?? null
  const later = check && { en: `As now entered: ${check.reason.en}`, zh: `现登记版本：${check.reason.zh}` }
  return sentences(describeMatch(match, options), later)
}

/** Whether the ranges bear out a cleared row. Otherwise it rests on a person's word alone. */
export function isOutsideRange({ match, check, justification }: Host): boolean {
  return !justification && (check ?? match?.since ?? match)?.status === 'not_affected'
}
