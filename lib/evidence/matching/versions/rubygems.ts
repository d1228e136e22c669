import { compareDigits, compareLists, compareText, isDigits, type Order } from './order'

/** Any word makes a pre-release. */
export const rubygems: Order = {
  reads: (version) => /^\d+(\.[0-9a-z]+)*$/i.test(version),
  compare: (a, b) =>
    compareLists(partsOf(a), partsOf(b), (x = '0', y = '0') => {
      if (isDigits(x) !== isDigits(y)) return isDigits(x) ? 1 : -1
      return isDigits(x) ? compareDigits(x, y) : compareText(x, y)
    }),
}

function partsOf(version: string): string[] {
  // Zeros before the first word do not count: 1.0.a is 1.a.
  return version.replace(/^([\d.]*?)(\.0+)+(?=\.?[a-z])/i, '$1').match(/\d+|[a-z]+/gi) ?? []
}
