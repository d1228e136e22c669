import { changedFields } from './fields'

export interface Match<Item> {
  before: Item
  after: Item
  key: string
  /** Where each is in its list. */
  from: number
  to: number
}

export interface Alignment<Item> {
  /** In the order of the second list. */
  matches: Match<Item>[]
  removed: Item[]
  added: { item: Item; index: number }[]
}

/** Pairs the items of two lists by key. Where a key repeats, the first goes with the first, and so on. */
export function align<Item>(a: Item[], b: Item[], keyOf: (item: Item) => string): Alignment<Item> {
  const waiting = new Map<string, number[]>()
  for (let index = a.length - 1; index >= 0; index--) {
    const key = keyOf(a[index] as Item)
    const indexes = waiting.get(key) ?? []
    indexes.push(index)
    waiting.set(key, indexes)
  }
  const matches = b.flatMap((after, to) => {
    const key = keyOf(after)
    const from = waiting.get(key)?.pop()
    return from === undefined ? [] : [{ before: a[from] as Item, after, key, from, to }]
  })
  return around(a, b, matches)
}

/**
 * Only the pairs that operations can turn into each other where they stand. No operation reorders a
 * list, or tells apart items that share a key, so those have to be removed and added again.
 */
export function alignInPlace<Item extends object>(
  a: Item[],
  b: Item[],
  keyOf: (item: Item) => string,
): Alignment<Item> {
  const { matches, removed, added } = align(a, b, keyOf)
  const inOrder = longestInOrder(matches)
  const replaced = new Set([...removed, ...added.map(({ item }) => item)].map(keyOf))
  const seen = new Set<string>()
  for (const match of matches) {
    const laterCopyDiffers = seen.has(match.key) && changedFields(match.before, match.after).length > 0
    if (laterCopyDiffers || !inOrder.has(match)) replaced.add(match.key)
    seen.add(match.key)
  }
  return around(
    a,
    b,
    matches.filter(({ key }) => !replaced.has(key)),
  )
}

function around<Item>(a: Item[], b: Item[], matches: Match<Item>[]): Alignment<Item> {
  const [kept, filled] = [new Set(matches.map(({ from }) => from)), new Set(matches.map(({ to }) => to))]
  return {
    matches,
    removed: a.filter((_, index) => !kept.has(index)),
    added: b.flatMap((item, index) => (filled.has(index) ? [] : [{ item, index }])),
  }
}

/** The longest increasing subsequence, by patience sorting. */
function longestInOrder<Item>(matches: Match<Item>[]): Set<Match<Item>> {
  type Chain = { match: Match<Item>; previous: Chain | undefined }
  const ends: Chain[] = []
  for (const match of matches) {
    let [low, high] = [0, ends.length]
    while (low < high) {
      const middle = (low + high) >> 1
      if ((ends[middle] as Chain).match.from < match.from) low = middle + 1
      else high = middle
    }
    ends[low] = { match, previous: ends[low - 1] }
  }
  const longest = new Set<Match<Item>>()
  for (let chain = ends.at(-1); chain; chain = chain.previous) longest.add(chain.match)
  return longest
}
