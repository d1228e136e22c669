import { compare, valid } from '@renovatebot/pep440'
import { compareDigits, compareLists, compareText, isDigits, type Order } from './order'

const reads = (version: string): boolean => valid(version) !== null

/** PEP 440. Versions from before it sort below all others, as in pip. */
export const pypi: Order = {
  reads,
  compare(a, b) {
    if (reads(a) !== reads(b)) return reads(a) ? 1 : -1
    if (reads(a)) return compare(a, b)
    return compareLists(partsOf(a), partsOf(b), (x = '', y = '') => {
      if (isDigits(x) !== isDigits(y)) return isDigits(x) ? 1 : -1
      return isDigits(x) ? compareDigits(x, y) : compareText(x, y)
    })
  },
}

function partsOf(version: string): string[] {
  return version.toLowerCase().match(/\d+|[a-z]+/g) ?? []
}
