import type { Claim } from '@/lib/evidence/model/claim'

/** A part of a record that could not be tied to a product may be about any of them. */
export function markIncomplete(claims: Claim[], hasLostPart: boolean): Claim[] {
  if (!hasLostPart) return claims
  return claims.map((claim) => ({
    ...claim,
    incomplete: {
      en: `Some of the affected versions in the record ${claim.record} could not be read, so it rules nothing out. Check the original.`,
      zh: `${claim.record}记录中有部分受影响版本无法识别，不能据此排除，需对照原文核对。`,
    },
  }))
}
