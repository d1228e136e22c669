import { DAY_MS } from '@/lib/base/time'
import type { Search, SearchHost } from '@/lib/evidence/searches/model'
import {
  fellSilent,
  findStretches,
  joinSpans,
  listSilences,
  periodOf,
  QUIET_DAYS,
  type Span,
  spanOf,
} from '@/lib/evidence/searches/silences'
import type { FileFacts } from './scan'

/** The days and the hosts of one upload. `declared` are the hosts that its uploader named. */
export function findCoverage(
  files: FileFacts[],
  requested: SearchHost[],
  declared: SearchHost[],
): Pick<Search, 'covered' | 'silences' | 'hosts'> {
  const logs = files.map((file) => ({ ...file, stretches: findStretches([...file.hours.values()]) }))
  const whole = joinSpans(logs.flatMap(({ stretches }) => stretches))
  const days = [...new Set(files.flatMap(({ hours }) => [...hours.values()].map(dayOf)))].sort(
    (a, b) => a - b,
  )
  const isDeclared = new Set(declared.map(({ name }) => name))
  const hosts = new Map([...declared, ...requested].map((host) => [host.name, host]))

  function isCovered({ name }: SearchHost): boolean {
    const own = logs.filter(({ hosts }) => hosts.has(name) || (hosts.size === 0 && isDeclared.has(name)))
    if (own.length === 0) return isDeclared.has(name)
    // Or another host's longer log would vouch for it.
    const stretches = joinSpans(own.flatMap((log) => log.stretches))
    if (!whole.every((each) => stretches.some((mine) => reaches(mine, each)))) return false
    // Alerts come only when a host is attacked, so their absence does not speak against the uploader.
    if (isDeclared.has(name) && own.some(({ hasAlerts }) => hasAlerts)) return true
    const hours = listHours(own, name)
    if (fellSilent(hours, whole)) return false
    return isDeclared.has(name) || isRegular(days, new Set(hours.map(dayOf)))
  }

  return {
    covered: periodOf(spanOf(whole)),
    silences: listSilences(whole),
    hosts: [...hosts.values()].filter(isCovered),
  }
}

function dayOf({ from }: Span): number {
  return Math.floor(from / DAY_MS)
}

/** The hours in which a host's files name it, and all those of a file that names no host. */
function listHours(own: FileFacts[], name: string): Span[] {
  const named = own.flatMap(({ hours, hosts }) =>
    [...hours].filter(([hour]) => hosts.get(name)?.has(hour) ?? true),
  )
  return [...new Map(named).values()]
}

function reaches(own: Span, wanted: Span): boolean {
  return own.from - wanted.from < DAY_MS && wanted.to - own.to < DAY_MS
}

/** A few lines that name a host do not make it that host's log: a client can ask any server by any name. */
function isRegular(days: number[], namedOn: Set<number>): boolean {
  let [named, absent] = [0, 0]
  for (const day of days) {
    if (namedOn.has(day)) [named, absent] = [named + 1, 0]
    else if (++absent >= QUIET_DAYS) return false
  }
  return named >= days.length / 2
}
