import { DAY_MS } from '@/lib/base/time'
import type { SearchHost, SearchSummary } from '@/lib/evidence/searches/model'
import { dayOf } from '../wording/dates'

/** Both ends are `YYYY-MM-DD`, and included. */
export interface Days {
  from: string
  to: string
}

export function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10)
}

export function findCoveredDays({ covered }: SearchSummary, timeZone: string): Days | null {
  return covered && { from: dayOf(covered.from, timeZone), to: dayOf(covered.to, timeZone) }
}

/** The stretches of `wanted` that none of `covered` reaches. */
export function findMissingDays(wanted: Days, covered: Days[]): Days[] {
  const missing: Days[] = []
  let next = wanted.from
  for (const { from, to } of covered.toSorted((a, b) => a.from.localeCompare(b.from))) {
    if (from > wanted.to) break
    if (from > next) missing.push({ from: next, to: addDays(from, -1) })
    if (to >= next) next = addDays(to, 1)
  }
  return next <= wanted.to ? [...missing, { from: next, to: wanted.to }] : missing
}

/** An attack does not name its flaw, so in raw requests an id or a name is nothing to search for. */
export function couldFind({ reads, sought, topic, marksSuccess }: SearchSummary): boolean {
  if (topic === 'compromise' && !(reads === 'alerts' && marksSuccess)) return false
  return sought.some(({ kind }) => reads !== 'requests' || (kind !== 'id' && kind !== 'name'))
}

export function isWhole({ outcome, file, notRun }: SearchSummary): boolean {
  return outcome === 'whole' && !file?.unread && notRun.length === 0
}

/** A host that has gained an address since, or whose name another host shares, was not searched whole. */
export function createCoverTest({ hosts }: SearchSummary): (host: SearchHost) => boolean {
  const covered = new Map(hosts.map(({ name, addresses }) => [name.toLowerCase(), addresses]))
  return ({ name, addresses }) => {
    const known = covered.get(name.toLowerCase())
    return known !== undefined && addresses.every((address) => known.includes(address))
  }
}
