/** One ecosystem's way of ordering versions. */
export interface Order {
  /** The text is a version as this ecosystem writes them. */
  reads(version: string): boolean
  /** Negative when `a` is the earlier. */
  compare(a: string, b: string): number
}

export function isDigits(text: string): boolean {
  return /^\d+$/.test(text)
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0
}

/** As text, because a version's numbers can be too long for a double. */
export function compareDigits(a: string, b: string): number {
  const [left, right] = [a.replace(/^0+/, ''), b.replace(/^0+/, '')]
  return left.length - right.length || compareText(left, right)
}

/** The first difference between two lists. The shorter list's missing items are `undefined`. */
export function compareLists<Item>(
  a: Item[],
  b: Item[],
  compare: (x: Item | undefined, y: Item | undefined) => number,
): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const order = compare(a[index], b[index])
    if (order !== 0) return order
  }
  return 0
}

/** Missing numbers count as zero. */
export function compareNumbers(a: string[], b: string[]): number {
  return compareLists(a, b, (x = '0', y = '0') => compareDigits(x, y))
}

/** One part of a version against another. Words are ordered as text, and come before numbers. */
export function compareWordsFirst(a: string, b: string): number {
  if (isDigits(a) !== isDigits(b)) return isDigits(a) ? 1 : -1
  return isDigits(a) ? compareDigits(a, b) : compareText(a, b)
}
