import { present } from '@/lib/base/text'
import { readSoftware, type Software } from '@/lib/evidence/inventory/table/software-cells'
import { gatherEvidence } from '@/lib/evidence/matching/evidence'
import { createMatcher, type Matcher } from '@/lib/evidence/matching/matcher'
import { BLANK_COMPONENT, MATCH_STATUSES, type Match } from '@/lib/evidence/model/component'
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
  const matchSoftware = ({ product, version }: Software): (Match | null)[] => {
    matcher ??= createMatcher({ ids: present([id, facts.alias]), intelligence, facts })
    if (product === null) products ??= listProducts()
    const { match } = matcher
    return (product === null ? (products ?? []) : [product]).map((name) =>
      match({ ...BLANK_COMPONENT, product: name, version }),
    )
  }

  return ({ product, version }) => {
    if (!product && !version) return null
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
