import { compareDigits, compareLists, compareNumbers, compareText, isDigits, type Order } from './order'

/** npm, Go, crates.io, Hex and Pub. */
export const semver: Order = {
  reads: (version) => /^v?\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/.test(version),
  compare(a, b) {
    const [left, right] = [partsOf(a), partsOf(b)]
    return compareNumbers(left.numbers, right.numbers) || comparePreReleases(left.pre, right.pre)
  },
}

function partsOf(version: string): { numbers: string[]; pre: string[] } {
  const [, numbers = '', pre] = /^v?([\d.]*)(?:-([^+]*))?/.exec(version) ?? []
  return { numbers: numbers.split('.'), pre: pre?.split('.') ?? [] }
}

function comparePreReleases(a: string[], b: string[]): number {
  if (a.length === 0 || b.length === 0) return b.length - a.length
  return compareLists(a, b, (x, y) => {
    if (x === undefined || y === undefined) return x === undefined ? -1 : 1
    if (isDigits(x) !== isDigits(y)) return isDigits(x) ? -1 : 1
    return isDigits(x) ? compareDigits(x, y) : compareText(x, y)
  })
}
