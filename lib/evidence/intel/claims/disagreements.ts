import type { Phrase } from '@/lib/base/language'
import { sentences } from '@/lib/base/text'
import { listClaimBounds } from '@/lib/evidence/matching/bounds'
import { targetOf } from '@/lib/evidence/matching/find-claims'
import { relateAny } from '@/lib/evidence/matching/identity/relate'
import { isAffected, isCleared, judge } from '@/lib/evidence/matching/judge'
import { explain } from '@/lib/evidence/matching/reasons'
import type { Claim } from '@/lib/evidence/model/claim'

/** For each product, a version that one source calls affected and another clears. */
export function rangeDisagreements(claims: Claim[]): Phrase[] {
  const targets = claims
    .filter((claim) => !claim.distribution && !claim.within && !claim.isPatchLevel)
    .map(targetOf)
  const told = new Set<Claim>()
  const phrases: Phrase[] = []
  for (const { claim, names, keys } of targets) {
    if (told.has(claim)) continue
    const rivals = targets
      .filter(
        (other) =>
          other.claim.source !== claim.source &&
          other.keys.some((key) => keys.includes(key)) &&
          relateAny(names, other.names) === 'same',
      )
      .map((other) => other.claim)
    const phrase = rivals.map((rival) => disagreement(claim, rival)).find((each) => each !== null)
    if (!phrase) continue
    phrases.push(phrase)
    for (const rival of rivals) told.add(rival)
  }
  return phrases
}

function disagreement(one: Claim, other: Claim): Phrase | null {
  const bounds = [one, other].flatMap(listClaimBounds)
  for (const text of new Set(bounds.filter((bound) => !bound.endsWith('*')))) {
    const rulings = [one, other].map((claim) =>
      judge(claim, { text, order: null, isStrict: false, isComplete: true }),
    )
    const [affected, cleared] = [rulings.find(isAffected), rulings.find(isCleared)]
    if (affected && cleared) return sentences(explain(affected, text), explain(cleared, text))
  }
  return null
}
