import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { createMatcher } from '@/lib/evidence/matching/matcher'
import type { Component, Match } from '@/lib/evidence/model/component'
import { canonicalId } from '@/lib/evidence/model/ids'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { getInventory } from './inventories'
import { matchInventory } from './match-inventory'

export interface InventoryCheck {
  vulnerability: string
  matches: (Component & Match)[]
  /** Why the matches may show less than there is. */
  caveat: Phrase | null
  /** Rows of the file that took no part. */
  unread: number
}

/** Looks one vulnerability up and matches it, without starting a triage. */
export async function checkInventory(inventoryId: string, vulnerability: string): Promise<InventoryCheck> {
  const inventory = await getInventory(inventoryId)
  const id = canonicalId(vulnerability)
  const intelligence = await lookUp(id)
  const matcher = createMatcher({ ids: [id], intelligence, facts: NO_FACTS })
  const matches = await matchInventory(inventory, matcher)
  if (matches.length > 0 || intelligence.record || intelligence.claims?.length) {
    return { vulnerability: id, matches, caveat: matcher.caveat, unread: inventory.unread }
  }
  // An empty list would read as an all-clear.
  throw new AppError(
    'no-record-to-match',
    {
      en: `There is no record of ${id} here, so nothing was compared and nothing is ruled out. Import its record, or start a triage and type in the products.`,
      zh: `本地没有 ${id} 的记录，因此未作比对，也不能排除受影响。请导入该漏洞的记录，或发起排查并填写受影响产品。`,
    },
    { details: { sources: intelligence.sources } },
  )
}
