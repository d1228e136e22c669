import type { Finding } from '@/lib/base/finding'
import { distinct, present, sentences } from '@/lib/base/text'
import { type Component, CRITICALITIES, MATCH_STATUSES, type Match } from '@/lib/evidence/model/component'
import { HostIndex, hasOwnName } from '@/lib/evidence/model/host-index'
import type { Evidence, Host } from '../case'

export interface InventoryLabel {
  name: string
  /** `id:revision`. */
  stamp: string
  day: string
}

export interface MatchedComponent extends Omit<Component, 'unit'>, Pick<Host, 'unit' | 'writtenUnit'>, Match {
  inventory: InventoryLabel
}

export type MatchedHost = Host & { match: Evidence }

/** One row a host, as bad as the worst of its components, so that counts of rows are counts of hosts. */
export function matchedHosts(components: MatchedComponent[]): MatchedHost[] {
  const groups: (Pick<Host, 'host' | 'ip' | 'unit' | 'system'> & { all: MatchedComponent[] })[] = []
  const index = new HostIndex<(typeof groups)[number]>()
  // Those with both a name and an address go first, so that those with one of them can join.
  const isFull = (one: MatchedComponent): number => Number(one.ip !== null && hasOwnName(one))
  for (const component of components.toSorted((a, b) => isFull(b) - isFull(a))) {
    const [group, another] = index.findOwned(component)
    if (group && !another) group.all.push(component)
    else {
      const { host, ip, unit, system } = component
      const made = { host, ip, unit, system, all: [component] }
      groups.push(made)
      index.add(made)
    }
  }
  return groups.map(({ host, ip, all }) => rowOf(host, ip, all))
}

function rowOf(host: string, ip: string | null, all: MatchedComponent[]): MatchedHost {
  const status = MATCH_STATUSES.find((each) => all.some((one) => one.status === each)) ?? 'unknown'
  const deciding = all.filter((component) => component.status === status)
  const valuesOf = (from: MatchedComponent[], read: (one: MatchedComponent) => string | null): string[] => [
    ...new Set(present(from.map(read))),
  ]
  const joined = (...args: Parameters<typeof valuesOf>): string | null => valuesOf(...args).join(', ') || null
  const version = joined(deciding, (one) => one.version)
  // A host with a doubt of another kind must not be counted among those that only hold the library.
  const holds = deciding.every((one) => one.holds) ? deciding[0]?.holds : undefined
  const exposures: Finding[] = ['yes', 'no']
  const [system, placed] = [joined(all, (one) => one.system ?? null), all.find((one) => one.writtenUnit)]
  const details = Object.fromEntries(all.flatMap((one) => Object.entries(one.details ?? {})))
  return {
    host,
    ip,
    product: joined(deciding, (one) => one.product),
    version,
    status,
    exposure: exposures.find((each) => all.some(({ exposure }) => exposure === each)) ?? 'unknown',
    owner: joined(all, (one) => one.owner),
    date: valuesOf(deciding, (one) => one.inventory.day).sort()[0] ?? null,
    criticality: CRITICALITIES.find((each) => all.some(({ criticality }) => criticality === each)) ?? null,
    justification: null,
    ...(system && { system }),
    ...(placed && { unit: placed.unit, writtenUnit: placed.writtenUnit }),
    ...(Object.keys(details).length > 0 && { details }),
    match: {
      status,
      version,
      reason: sentences(...distinct(deciding.map(({ reason }) => reason))),
      ...(holds && { holds }),
      source: joined(deciding, (one) => `${one.inventory.name} ${one.place}`) ?? '',
      stamps: valuesOf(deciding, (one) => one.inventory.stamp),
      purls: valuesOf(deciding, (one) => one.purl),
    },
  }
}
