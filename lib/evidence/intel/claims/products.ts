import { distinct } from '@/lib/base/loose-json'
import { listFixes } from '@/lib/evidence/matching/bounds'
import type { Claim } from '@/lib/evidence/model/claim'
import type { AffectedProduct } from '@/lib/evidence/model/vulnerability'
import { compareVersions } from '../cve/version-text'

/** For showing. Each product appears once, as the first source that names it has it. */
export function productsOfClaims(claims: Claim[]): AffectedProduct[] {
  const products = new Map<string, AffectedProduct>()
  for (const claim of claims) {
    const { vendor, affected, unaffected = [], others, within, distribution } = claim
    if (affected.length === 0 && (others === 'unaffected' || (within && others === 'unknown'))) continue
    const holder = within ?? (distribution && `${distribution.name} ${distribution.release ?? ''}`.trim())
    const name = holder ? `${holder} (${claim.name})` : claim.name
    if (products.has(name.toLowerCase())) continue
    const fixedIn = distinct(listFixes(affected)).sort(compareVersions)
    products.set(name.toLowerCase(), {
      vendor,
      name,
      ranges: affected,
      othersAffected: others === 'affected',
      unaffected,
      fixedIn,
    })
  }
  return [...products.values()]
}
