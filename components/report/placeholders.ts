import type { Placeholder } from '@/lib/report/compose/assemble'

const FROM_LETTERHEAD: Placeholder[] = ['organisation', 'numberPrefix', 'signer', 'contact']

/** The others are filled in for each report. */
export function isFromLetterhead(placeholder: Placeholder): boolean {
  return FROM_LETTERHEAD.includes(placeholder)
}
