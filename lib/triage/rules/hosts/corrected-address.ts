import { HostIndex } from '@/lib/evidence/model/host-index'
import { fitsOwner } from '@/lib/evidence/model/unit-names'
import type { Host } from '../case'
import type { HostInput } from '../host-input/host-row'

const nameOf = ({ host }: Pick<Host, 'host'>): string => host.toLowerCase()

/**
 * Gives a row the address that an answer's new version gives it. Two hosts may share a name, so each version
 * must have that name once, and a row that also reports better news is taken for another host.
 */
export function followAddresses(table: Host[], earlier: HostInput[], later: HostInput[]): Host[] {
  const [was, now, index] = [withOneAddress(earlier), withOneAddress(later), new HostIndex(table)]
  return table.map((row) => {
    const [from, to] = [was.get(nameOf(row)), now.get(nameOf(row))]
    if (!from?.ip || !fitsOwner(from, row) || !to?.ip || row.ip !== from.ip || to.ip === from.ip) return row
    const isBetter = to.status !== from.status && !['affected', 'unknown'].includes(to.status ?? 'unknown')
    const isTaken = index
      .findOwned({ host: to.host, ip: to.ip, unit: row.unit })
      .some(({ ip }) => ip === to.ip)
    if (isBetter || isTaken) return row
    return { ...row, ip: to.ip, formerly: [...(row.formerly ?? []), { host: row.host, ip: row.ip }] }
  })
}

/** By name. `null` for a name that comes with several addresses. */
function withOneAddress(rows: HostInput[]): Map<string, HostInput | null> {
  const found = new Map<string, HostInput | null>()
  for (const row of rows) {
    const seen = found.get(nameOf(row))
    found.set(nameOf(row), seen === undefined || (seen && seen.ip === row.ip) ? row : null)
  }
  return found
}

/** A row that goes by a name or an address that the table has since corrected gets today's. */
export function underCurrentNames(table: Host[], rows: HostInput[]): HostInput[] {
  const index = new HostIndex(table)
  return rows.map((row) => {
    const [first, ...others] = index.find({ host: row.host, ip: row.ip ?? null, unit: row.unit })
    const isOneHost =
      first?.formerly && others.every(({ host, ip }) => host === first.host && ip === first.ip)
    return isOneHost ? { ...row, host: first.host, ip: first.ip ?? row.ip } : row
  })
}
