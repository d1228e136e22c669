import { HostIndex, hasOwnName } from '@/lib/evidence/model/host-index'
import { ownerKey } from '@/lib/evidence/model/unit-names'
import type { Host } from '../case'
import { type MatchedComponent, matchedHosts } from './matched-hosts'
import { placeRows, type Tables } from './placement'
import { type Findings, type Reconciled, reconcile } from './reconcile'
import { type UnitDirectory, underUnit } from './unit-directory'

// Whose a host is, where inventories and a triage's rows do not all say the same.

type Listed = Findings['listed'][number]

/** As the inventories write their units. */
export interface Survey {
  components: MatchedComponent[]
  listed: Listed[]
}

/** Brings what inventories show into all parts of a triage. `before` and `hosts` are as `hostsByUnit` gives them. */
export function reconcileParts(
  tables: Tables,
  survey: Survey,
  directory: UnitDirectory,
): Reconciled & { before: Host[] } {
  const present = placeRows(tables, directory)
  const { components, listed } = resolveOwners(survey, present, directory)
  const [found, known] = [new HostIndex(components), new HostIndex([...listed, ...components])]
  const rows = new HostIndex(present)
  const covered = new Set(listed.map((each) => `${each.inventory.stamp} ${ownerKey(each)}`))
  const follow = (row: Host, unit = row.unit): Host => {
    const owner = findNewOwner({ ...row, unit }, { found, known, rows, covered })
    return owner ? { ...row, writtenUnit: owner } : row
  }
  const followed = {
    hosts: tables.hosts.map((row) => follow(row)),
    units: tables.units.map((unit) => ({ ...unit, hosts: unit.hosts.map((row) => follow(row, unit.name)) })),
  }
  const before = placeRows(followed, directory)
  return { ...reconcile(before, { matched: matchedHosts(components), listed }), before }
}

/** A scan names no units. Its host is a unit's if another inventory has it in that unit and in no other. */
export function resolveOwners(survey: Survey, rows: Host[], directory: UnitDirectory): Survey {
  const name = <Item extends Listed>(item: Item): Item =>
    item.unit ? underUnit(item, item.unit, directory) : item
  const [components, listed] = [survey.components.map(name), survey.listed.map(name)]
  const placed = [...listed, ...components, ...rows].filter(({ writtenUnit }) => writtenUnit)
  if (placed.length === 0) return { components, listed }
  const distinct = new Map(
    placed.toReversed().map((each) => [`${each.unit}\n${each.host}\n${each.ip}`, each]),
  )
  const index = new HostIndex(distinct.values())
  const adopt = <Item extends Listed>(item: Item): Item => {
    if (item.writtenUnit) return item
    const same = [...index.findOwned(item), ...index.findInUnits(item)]
    // Within one file, a row with no unit beside one with a unit is another host.
    const isBeside = same.some((each) => 'inventory' in each && each.inventory.stamp === item.inventory.stamp)
    const written = isBeside ? undefined : findOnlyOwner(same)
    return written ? underUnit(item, written, directory) : item
  }
  return { components: components.map(adopt), listed: listed.map(adopt) }
}

function findOnlyOwner(hosts: Pick<Host, 'unit' | 'writtenUnit'>[]): string | undefined {
  return new Set(hosts.map(ownerKey)).size === 1 ? hosts[0]?.writtenUnit : undefined
}

interface Known {
  found: HostIndex<MatchedComponent>
  known: HostIndex<Listed>
  rows: HostIndex<Host>
  /** Each inventory's stamp, with each owner that it lists. */
  covered: Set<string>
}

/** The written name of the unit that has a row's host now, if that is not where the row is. */
function findNewOwner(row: Host, { found, known, rows, covered }: Known): string | undefined {
  // What a unit typed itself is its own.
  if ((row.unit && !row.writtenUnit) || known.findOwned(row).length > 0) return undefined
  const unowned = { ...row, unit: null }
  if (!row.writtenUnit) return findOnlyOwner(known.findInUnits(unowned))
  const elsewhere = [...found.findOwned(unowned), ...found.findInUnits(unowned)]
  const [first] = elsewhere
  if (!first || !row.match || rows.findOwned(first).length > 0) return undefined
  // Only an inventory that speaks for both units can say that a host went from one to the other.
  const { stamp } = first.inventory
  const isItsOwn = row.match.stamps.some((each) => each.split(':')[0] === stamp.split(':')[0])
  const hasUnit = covered.has(`${stamp} ${ownerKey(row)}`)
  // While the unit is still listed, a private address alone does not show that it is the same machine.
  const hasMoved = hasUnit ? hasOwnName(row) && first.host.toLowerCase() === row.host.toLowerCase() : isItsOwn
  return hasMoved ? findOnlyOwner(elsewhere) : undefined
}
