import { subtract, toSpans } from '@/lib/evidence/matching/text/branches'
import { isSameProduct } from '@/lib/evidence/matching/text/product-names'
import { readLine } from '@/lib/evidence/matching/text/read-line'
import { claimsOfTyped } from '@/lib/evidence/matching/typed-claims'
import { keyOf } from '@/lib/evidence/notices/read/mentions'
import type { Found, ModelFlaw } from '@/lib/evidence/notices/read/reading'
import type { Flaw } from './confirmation'

// What a model's reading would add to the flaws that are being confirmed. It takes nothing away.

/** The place of the flaw that the model means, or -1 for one that is not listed. */
export function findCounterpart({ ids, name }: ModelFlaw, flaws: Flaw[]): number {
  const byId = flaws.findIndex((flaw) =>
    ids.some(({ value }) => flaw.ids.includes(value) || flaw.merged?.includes(value)),
  )
  if (byId >= 0 || ids.length > 0) return byId
  const key = keyOf(name?.value ?? '')
  return flaws.findIndex((flaw) => flaw.name && keyOf(flaw.name) === key)
}

/** The model's ranges that call a version affected which the flaw's own do not. */
export function listWider({ versions }: ModelFlaw, flaw: Flaw | undefined): Found[] {
  const claims = flaw ? claimsOfTyped({ ...flaw, unaffected: null }, []) : []
  return versions.filter(({ value }) => {
    if (flaw?.versions?.split('\n').includes(value)) return false
    const { name, ranges } = readLine(value)
    const covered = claims
      .filter((claim) => isSameProduct(claim.name, name))
      .flatMap(({ affected }) => toSpans(affected))
    return toSpans(ranges).some((span) => subtract(span, covered).length > 0)
  })
}

export function withRange({ versions }: Pick<Flaw, 'versions'>, { value }: Found): string {
  return [versions, value].filter(Boolean).join('\n')
}

/** Each range names its product, and the flaw's name still finds the hosts that they miss. */
export function describeModelFlaw({
  ids,
  name,
  versions,
}: ModelFlaw): Pick<Flaw, 'ids' | 'name' | 'versions'> {
  return {
    ids: ids
      .map(({ value }) => value)
      .toSorted((a, b) => Number(b.startsWith('CVE')) - Number(a.startsWith('CVE'))),
    name: name?.value ?? null,
    versions: versions.map(({ value }) => value).join('\n') || null,
  }
}
