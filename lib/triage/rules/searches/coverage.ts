import { DAY_MS, instantOf } from '@/lib/base/time'
import type { Period, SearchHost, SearchSummary } from '@/lib/evidence/searches/model'
import { dayOf } from '../wording/dates'

/** Both ends are `YYYY-MM-DD`, and included. */
export interface Days {
  from: string
  to: string
}

export function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * DAY_MS).toISOString().slice(0, 10)
}

function daysOf({ from, to }: Period, timeZone: string): Days {
  return { from: dayOf(from, timeZone), to: dayOf(to, timeZone) }
}

/** From the day of the first record to that of the last. */
export function findSpannedDays({ covered }: SearchSummary, timeZone: string): Days | null {
  return covered && daysOf(covered, timeZone)
}

function listStretches({ covered, silences = [] }: SearchSummary): Period[] {
  if (!covered) return []
  return [covered.from, ...silences.map(({ to }) => to)].map((from, at) => ({
    from,
    to: silences[at]?.from ?? covered.to,
  }))
}

/** Those that the records reach at all. */
export function listTouchedDays(search: SearchSummary, timeZone: string): Days[] {
  return listStretches(search).map((stretch) => daysOf(stretch, timeZone))
}

/**
 * Those of which the records lack half at most, so that a day on which a log was rotated belongs to one of
 * its two files. Of the day of the search, only the time until then is wanted.
 */
export function listCoveredDays(search: SearchSummary, timeZone: string): Days[] {
  return listStretches(search).flatMap((stretch) => {
    const isCovered = (day: string): boolean => {
      const start = instantOf(`${day}T00:00:00`, timeZone).getTime()
      const end = Math.min(start + DAY_MS, Date.parse(search.asked.to))
      const lacked = Math.max(0, Date.parse(stretch.from) - start) + Math.max(0, end - Date.parse(stretch.to))
      return lacked <= DAY_MS / 2
    }
    const { from: first, to: last } = daysOf(stretch, timeZone)
    const [from, to] = [
      isCovered(first) ? first : addDays(first, 1),
      isCovered(last) ? last : addDays(last, -1),
    ]
    return from <= to ? { from, to } : []
  })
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

/** An attack does not name its flaw, so an id or a name is something to search for only in alerts that do. */
export function couldFind({ reads, sought, topic, marksSuccess, namesNoFlaws }: SearchSummary): boolean {
  if (topic === 'compromise' && !(reads === 'alerts' && marksSuccess)) return false
  const needsTrace = reads === 'requests' || (topic === 'traces' && namesNoFlaws)
  return sought.some(({ kind }) => !needsTrace || ['indicator', 'pattern', 'rule'].includes(kind))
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
