import { type ListedPackage, writeListedPurl } from '@/lib/evidence/matching/listed/package-lines'
import { MATCH_STATUSES } from '@/lib/evidence/model/component'
import { type HostInput, UNKNOWN_VERSION } from '../host-input/host-row'
import type { Judge } from './host-checks'

/** Matching takes this for no version, and the judge passes over a row that has none. */
const PLACEHOLDER = '0.0.0'

/**
 * Puts in the place of a pasted list the packages that the flaw concerns, as if they had been typed. A list
 * with none of them leaves only the host's name: it may be of another package manager, and so clears nothing.
 */
export function withListedPackages<Given extends { rows: HostInput[] }>(given: Given, judge: Judge): Given {
  const rows = given.rows.flatMap(({ packages, ...row }): HostInput[] => {
    const concerned = packages ? findConcerned(packages, judge) : []
    return concerned.length > 0 ? concerned.map((each) => ({ ...row, ...each })) : [row]
  })
  return { ...given, rows }
}

/** The worst of them, one for each version, since one release comes as several packages. */
function findConcerned(packages: ListedPackage[], judge: Judge): Partial<HostInput>[] {
  const judged = packages.flatMap(({ product, version, type }) => {
    const purl = writeListedPurl({ product, version: null, type }) ?? undefined
    const match = judge({ product, version: version ?? PLACEHOLDER, purl })
    return match
      ? [{ ...match, row: { product, version: version ?? UNKNOWN_VERSION, ...(purl && { purl }) } }]
      : []
  })
  // Beside the flawed library itself, the packages that use it add nothing.
  const deciding = judged.every(({ holds }) => holds) ? judged : judged.filter(({ holds }) => !holds)
  const worst = MATCH_STATUSES.find((status) => deciding.some((each) => each.status === status))
  const rows = deciding.filter(({ status }) => status === worst).map(({ row }) => row)
  const byLength = rows.toSorted((a, b) => b.product.length - a.product.length)
  return [...new Map(byLength.map((row) => [row.version, row])).values()]
}
