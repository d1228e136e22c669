import { AppError } from '@/lib/base/errors'
import { groupBy } from '@/lib/base/groups'
import { isIp } from '@/lib/base/tables/cells'
import { hasOwnName } from '@/lib/evidence/model/host-index'
import { fitsOwner, ownerKey } from '@/lib/evidence/model/unit-names'
import type { Host } from '../case'
import type { HostInput } from '../host-input/host-row'

const nameOf = ({ host }: HostInput): string => host.toLowerCase()
const addressOf = ({ host, ip }: HostInput): string | null => ip ?? (isIp(host) ? host : null)

/**
 * Returns what gives each of `rows` the places in the table that it speaks of, each place once. `clears` says
 * whether the row would call a host not affected.
 */
export function createClaimer(
  table: Host[],
  rows: HostInput[],
): (row: HostInput, clears: (host: Host) => boolean) => number[] {
  const at = (index: number): Host => table[index] as Host
  const byName = groupBy([...table.keys()], (index) => nameOf(at(index)))
  const byAddress = groupBy([...table.keys()], (index) => addressOf(at(index)))
  const [givenNames, givenAt] = [new Set(rows.map(nameOf)), groupBy(rows, addressOf)]
  const claimed = new Set<number>()

  /** A row that names no unit means the organisation's own host, if there is one. */
  function ofOneOwner(row: HostInput, indexes: number[]): number[] {
    const address = addressOf(row)
    const fitting = indexes.filter((index) => {
      const { ip } = at(index)
      return fitsOwner(row, at(index)) && (!address || !ip || ip.toLowerCase() === address.toLowerCase())
    })
    const byOwner = groupBy(fitting, (index) => ownerKey(at(index)))
    const own = byOwner.get(ownerKey(row))
    if (!own && byOwner.size > 1) throw inSeveralUnits(row)
    return own ?? fitting
  }

  /** People know a host by its address, or by another name than its inventory does. */
  function findByAddress(row: HostInput, clears: (host: Host) => boolean): number[] {
    const address = addressOf(row)
    if (!address || new Set(givenAt.get(address)?.map(nameOf)).size > 1) return []
    const found = ofOneOwner(row, byAddress.get(address) ?? [])
    const [host] = found.map(at)
    if (!host || givenNames.has(nameOf(host)) || found.some((index) => nameOf(at(index)) !== nameOf(host)))
      return []
    const isUnnamed = isIp(row.host) || isIp(host.host) || !hasOwnName(host)
    // Several hosts can share an address, so under another name nothing is cleared.
    return isUnnamed || (host.writtenUnit && (host.status === 'not_affected' || !clears(host))) ? found : []
  }

  return (row, clears) => {
    const named = ofOneOwner(row, byName.get(nameOf(row)) ?? [])
    const candidates = named.length > 0 ? named : findByAddress(row, clears)
    const matches = matchesOf(
      row,
      candidates.filter((index) => !claimed.has(index)),
      table,
    )
    for (const index of matches) claimed.add(index)
    return matches
  }
}

function matchesOf(row: HostInput, candidates: number[], table: Host[]): number[] {
  // A matched row stands for the whole host, under whatever name a person gives the product.
  const possible = candidates.filter((index) => {
    const { product, match } = table[index] as Host
    const isOnly = candidates.length === 1 && match !== undefined
    return isOnly || !row.product || !product || row.product.toLowerCase() === product.toLowerCase()
  })
  if (!row.version) return possible
  const sameVersion = possible.filter((index) => table[index]?.version === row.version)
  return sameVersion.length > 0 || possible.length > 1 ? sameVersion.slice(0, 1) : possible
}

function inSeveralUnits({ host }: HostInput): AppError {
  return new AppError('ambiguous-host', {
    en: `Several units have a host ${host}. Say which in a column named “unit”.`,
    zh: `多个单位都有主机 ${host}。请增加“单位”列，注明所属单位。`,
  })
}
