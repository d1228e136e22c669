import { addToGroup, groupBy } from '@/lib/base/groups'
import { HostIndex } from '@/lib/evidence/model/host-index'
import { ownerKey } from '@/lib/evidence/model/unit-names'
import type { Host, HostStatus } from '../case'
import type { UnitTable } from '../units'
import type { MatchedHost } from './matched-hosts'
import { withoutClearance } from './overrule'
import { updated } from './reconcile'
import { type UnitDirectory, underUnit } from './unit-directory'

// A host is in its unit's table once the triage has been sent there, and in the organisation's until then.

export interface Tables {
  hosts: Host[]
  units: UnitTable[]
}

interface Circumstances {
  /** The tables of the units that were taken off. */
  leaving?: UnitTable[]
  /** The justifications of the organisation's own answers, which cleared every row that it had then. */
  sweeping?: string[]
}

/**
 * Puts each row under the unit that its written name means today. Where that unit already has the host,
 * the two rows become one. Takes and returns all parts' rows as one table, as `hostsByUnit` gives them.
 */
export function placeRows(
  tables: Tables,
  directory: UnitDirectory,
  { leaving = [], sweeping = [] }: Circumstances = {},
): Host[] {
  const staying: Host[] = []
  const arrivals = new Map<string, Host[]>()
  const sent = new Set(tables.units.map(({ name }) => ownerKey({ unit: name })).filter(Boolean))
  const sort = (row: Host, from: UnitTable | null, isLeaving = false): void => {
    const before = from ? { ...row, unit: from.name } : row
    const written = row.writtenUnit ?? row.unit
    const after = written ? underUnit(before, written, directory) : before
    const [was, now] = [ownerKey(before), ownerKey(after)]
    // Someone else's "we do not run it" clears nothing for the unit that has the host.
    const wasOthersWord = from ? was !== now : sent.has(now) && sweeping.includes(row.justification ?? '')
    if (was === now && (from ? !isLeaving : !sent.has(now))) staying.push(after)
    else addToGroup(arrivals, `${from?.id} ${was}`, wasOthersWord ? withoutClearance(after) : after)
  }
  for (const row of tables.hosts) sort(row, null)
  for (const unit of tables.units) for (const row of unit.hosts) sort(row, unit)
  for (const unit of leaving) for (const row of unit.hosts) if (row.writtenUnit) sort(row, unit, true)
  return joinArrivals(staying, [...arrivals.values()])
}

/** Rows that come from one place never join each other: a host may run two versions. */
function joinArrivals(table: Host[], groups: Host[][]): Host[] {
  if (groups.length === 0) return table
  const rows = [...table]
  const index = new HostIndex(table)
  const joined = new Map<Host, Host>()
  for (const group of groups) {
    const [claimed, added] = [new Set<Host>(), [] as Host[]]
    for (const row of group) {
      const free = index.findOwned(row).filter((each) => !claimed.has(each))
      const same = free.find(({ version }) => version === row.version) ?? free[0]
      if (same) {
        claimed.add(same)
        joined.set(same, joinRows(joined.get(same) ?? same, row))
      } else added.push(row)
    }
    for (const row of added) {
      index.add(row)
      rows.push(row)
    }
  }
  return rows.map((row) => joined.get(row) ?? row)
}

const WORST_FIRST: HostStatus[] = ['affected', 'unknown', 'mitigated', 'fixed', 'not_affected']

function isAsMatched(row: Host): row is MatchedHost {
  return row.match?.status === row.status && row.match.version === row.version && !row.justification
}

/** A bare match counts as it does when an inventory is compared. Of two people's words, the worse stands. */
function joinRows(present: Host, arriving: Host): Host {
  if (isAsMatched(arriving)) return updated(present, arriving)
  if (isAsMatched(present)) return updated(arriving, present)
  const isWorse = WORST_FIRST.indexOf(arriving.status) < WORST_FIRST.indexOf(present.status)
  const [worse, better] = isWorse ? [arriving, present] : [present, arriving]
  const stated = Object.entries(worse).filter(([, value]) => value != null)
  const { justification, repair, measure, retestDate, ...lasting } = better
  const exposure = better.exposure === 'yes' ? 'yes' : worse.exposure
  return { ...lasting, ...Object.fromEntries(stated), exposure }
}

/** Undoes `hostsByUnit`. In a unit's own table a row needs no `unit`. */
export function splitRows(rows: Host[], units: UnitTable[]): Tables {
  const sent = new Set(units.map(({ name }) => ownerKey({ unit: name })).filter(Boolean))
  const byOwner = groupBy(rows, (row) => (sent.has(ownerKey(row)) ? ownerKey(row) : null))
  return {
    hosts: byOwner.get(null) ?? [],
    units: units.map(({ id, name }) => ({
      id,
      name,
      hosts: (byOwner.get(ownerKey({ unit: name })) ?? []).map(({ unit: _, ...row }) => row),
    })),
  }
}
