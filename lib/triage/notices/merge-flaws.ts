import { jsonEqual } from '@/lib/base/json'
import { subtract, toSpans } from '@/lib/evidence/matching/text/branches'
import { isSameProduct } from '@/lib/evidence/matching/text/product-names'
import { readLine, readNoticeLine } from '@/lib/evidence/matching/text/read-line'
import { claimsOfTyped } from '@/lib/evidence/matching/typed-claims'
import { listIds } from '@/lib/evidence/model/ids'
import { RATINGS } from '@/lib/evidence/model/typed-facts'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import { type Flaw, findUnread } from './confirmation'

// Two entries of a notice may be one flaw: listed twice, under two ids, or with a slip in one id.

/** One flaw with all that either says. It goes by the first one's id and name, unless only the other has a CVE id. */
export function mergeFlaws(one: Flaw, other: Flaw, reading: NoticeReading): Flaw {
  const both = [one, other]
  const ids = [...new Set(both.flatMap((flaw) => flaw.ids))]
  const isCve = (id: string): number => Number(/^CVE/i.test(id))
  const join = (read: (flaw: Flaw) => string | null | undefined): string | null =>
    [...new Set(both.flatMap((flaw) => splitLines(read(flaw))))].join('\n') || null
  const areAlike = one.product === other.product
  const name = (text: string | null | undefined, { product }: Flaw): string | null | undefined =>
    areAlike ? text : withProducts(text, product)
  const unread = both.flatMap((flaw) => findUnread(flaw, reading)).map(({ text }) => text)
  return {
    ids: ids.toSorted((a, b) => isCve(b) - isCve(a)),
    name: one.name || other.name,
    rating: RATINGS.find((rating) => both.some((flaw) => flaw.rating === rating)) ?? null,
    exploited: one.exploited || other.exploited,
    product: join(({ product }) => product),
    versions: join((flaw) => name(flaw.versions || listNumberedProducts(flaw), flaw)),
    unaffected: join((flaw) => withoutDisputed(name(flaw.unaffected, flaw), flaw === one ? other : one)),
    fixedIn: join(({ fixedIn }) => fixedIn),
    conditions: join(({ conditions }) => conditions),
    fix: join(({ fix }) => fix),
    indicators: join(({ indicators }) => indicators),
    // "It adds no version" may have been said because the passage was about the other.
    settled: [...new Set(both.flatMap(({ settled = [] }) => settled))].filter(
      (text) => !unread.includes(text),
    ),
    merged: [...new Set(both.flatMap((flaw) => [...(flaw.merged ?? []), ...listLabels(flaw)]))],
    start: one.start || other.start,
  }
}

/** One flaw's fix is no fix of both, if the other calls that version affected. */
function withoutDisputed(safe: string | null | undefined, other: Flaw): string {
  const claims = claimsOfTyped({ ...other, unaffected: null }, [''])
  return splitLines(safe)
    .filter((line) => {
      const { name, ranges } = readLine(line)
      const affected = claims
        .filter((claim) => !name || !claim.name || isSameProduct(name, claim.name))
        .flatMap((claim) => toSpans(claim.affected))
      return toSpans(ranges).every((span) => jsonEqual(subtract(span, affected), [span]))
    })
    .join('\n')
}

function listLabels({ ids, name }: Flaw): string[] {
  return ids.length > 0 ? ids : name ? [name] : []
}

function splitLines(text: string | null | undefined): string[] {
  return (text ?? '').split('\n').flatMap((line) => line.trim() || [])
}

/** A version in a product's own line counts only while the flaw has no others. */
function listNumberedProducts({ product }: Flaw): string {
  return splitLines(product)
    .filter((line) => readLine(line).ranges.length > 0)
    .join('\n')
}

/** A line with no name is about the product above it, or about all. Among another flaw's lines it must say which. */
function withProducts(text: string | null | undefined, product: string | null): string {
  let names = splitLines(product).flatMap((line) => readLine(line).name || [])
  return splitLines(text?.replace(/[;；]/g, '\n'))
    .flatMap((line) => {
      const { name } = readNoticeLine(line)
      if (name) names = [name]
      return name || names.length === 0 ? line : names.map((each) => `${each} ${line}`)
    })
    .join('\n')
}

/** The likeliest slip first. Flaws of one product often have numbers that run on. */
export const LIKENESSES = ['same', 'transposed', 'year', 'digit'] as const
export type Likeness = (typeof LIKENESSES)[number]

export interface Lookalike {
  /** The places of the two flaws, and the id of each. */
  places: [number, number]
  ids: [string, string]
  likeness: Likeness
}

/** The pairs of flaws of which one may be a slip for the other. */
export function findLookalikes(flaws: Pick<Flaw, 'ids'>[]): Lookalike[] {
  const ids = flaws.map((flaw) => listIds(flaw.ids.join(' ')))
  return flaws.flatMap((_, first) =>
    flaws.flatMap((__, second): Lookalike[] => {
      if (second <= first) return []
      const pairs = (ids[first] ?? []).flatMap((a) =>
        (ids[second] ?? []).map((b): [string, string] => [a, b]),
      )
      const found = pairs.flatMap((pair) => {
        const likeness = compareIds(...pair)
        return likeness ? { places: [first, second] as [number, number], ids: pair, likeness } : []
      })
      return found
        .toSorted((a, b) => Number(b.likeness === 'same') - Number(a.likeness === 'same'))
        .slice(0, 1)
    }),
  )
}

function compareIds(a: string, b: string): Likeness | null {
  if (a === b) return 'same'
  const [one, other] = [a.split('-'), b.split('-')]
  if (one[0] !== other[0] || one.length !== other.length) return null
  if (one[0] !== 'GHSA' && one.at(-1) === other.at(-1)) return 'year'
  const at = [...a].findIndex((character, index) => character !== b[index])
  const from = at < 0 ? a.length : at
  const [x, y] = [a.slice(from), b.slice(from)]
  if (x.slice(1) === y.slice(1) || x.slice(1) === y || x === y.slice(1)) return 'digit'
  return x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2) ? 'transposed' : null
}
