import { present } from '@/lib/base/text'
import { readSoftware, type Software } from '@/lib/evidence/inventory/table/software-cells'
import { gatherEvidence } from '@/lib/evidence/matching/evidence'
import { findListed, writeListedPurl } from '@/lib/evidence/matching/listed/package-lines'
import { createMatcher, type Matcher } from '@/lib/evidence/matching/matcher'
import { BLANK_COMPONENT, type Component, MATCH_STATUSES, type Match } from '@/lib/evidence/model/component'
import type { Judge } from '@/lib/triage/rules/hosts/host-checks'
import type { Flaw } from './findings'

/** Reads a typed product and version as an inventory's cells. A version alone is about the flaw's products. */
export function createJudge({ id, intelligence, facts }: Flaw): Judge {
  // Most triages have no typed version, and never need these.
  let matcher: Matcher | undefined
  let products: string[] | undefined
  const judged = new Map<string, Match | null>()

  const listProducts = (): string[] => {
    const own = gatherEvidence(intelligence, facts).claims.filter(
      (claim) => !claim.distribution && !claim.within,
    )
    return [...new Set(own.map(({ name }) => name))]
  }
  const match = (stated: Partial<Component>): Match | null => {
    matcher ??= createMatcher({ ids: present([id, facts.alias]), intelligence, facts })
    return matcher.match({ ...BLANK_COMPONENT, ...stated })
  }
  const matchSoftware = ({ product, version }: Software): (Match | null)[] => {
    if (product === null) products ??= listProducts()
    return (product === null ? (products ?? []) : [product]).map((name) => match({ product: name, version }))
  }

  return ({ product, version, purl }) => {
    if (!product && !version) return null
    const listed = product && findListed(product, version, purl)
    if (listed) return match({ product, version, purl: writeListedPurl(listed) })
    const key = `${product}\n${version}`
    if (!judged.has(key)) {
      const { software } = readSoftware(product ?? '', version ?? '')
      const matches = present(software.filter((each) => each.version !== null).flatMap(matchSoftware))
      const worst = MATCH_STATUSES.find((status) => matches.some((match) => match.status === status))
      judged.set(key, matches.find(({ status }) => status === worst) ?? null)
    }
    return judged.get(key) ?? null
  }
}
