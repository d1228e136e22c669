import { HostIndex, hasOwnName } from '@/lib/evidence/model/host-index'
import type { Host } from '@/lib/triage/rules/case'

type Named = Pick<Host, 'host' | 'ip' | 'system' | 'formerly'>

/** A host's row under one flaw. `place` is its unit, and `null` for the organisation itself. */
export interface Placed {
  host: Named
  place: string | null
}

/**
 * Gives all rows of one host the same `identity`: the one of them that names it best. The report, a
 * regulator's table and the register all count hosts by it.
 */
export function identifyHosts<Row extends Placed>(rows: Row[]): (Row & { identity: Row['host'] })[] {
  const index = new HostIndex<Named & { unit: string | null; first: Row['host'] }>()
  const identified = rows.map((row) => ({ ...row, identity: row.host }))
  // A row with no address, or no name, fits several hosts, and would join them if it came first.
  const vagueness = ({ host }: Placed): number => (host.ip ? Number(!hasOwnName(host)) : 2)
  for (const row of identified.toSorted((a, b) => vagueness(a) - vagueness(b))) {
    const { host, ip, system, formerly } = row.host
    const named = { host, ip, system, formerly, unit: row.place, first: row.host }
    const [known] = index.findOwned(named)
    if (known) row.identity = known.first
    else index.add(named)
  }
  return identified
}
