import { addToGroup } from '@/lib/base/groups'
import { ownerKey } from './unit-names'

interface Named {
  host: string
  ip: string | null
  unit?: string | null
  system?: string | null
  formerly?: { host: string; ip: string | null }[]
}

/**
 * Finds the rows that stand for a host. Units repeat each other's names and private addresses, so a row of
 * one is never a host of another. Where one side names no unit, a row with the same owner goes first.
 */
export class HostIndex<Row extends Named> {
  private readonly byOwner = new Map<string, OwnersHosts<Row>>()
  /** The owners that have a name or an address. */
  private readonly owners = new Map<string, OwnersHosts<Row>[]>()

  constructor(rows: Iterable<Row> = []) {
    for (const row of rows) this.add(row)
  }

  add(row: Row): void {
    const key = ownerKey(row)
    const owner = this.byOwner.get(key) ?? new OwnersHosts<Row>()
    this.byOwner.set(key, owner)
    owner.add(row)
    if (key === '') return
    for (const word of [row, ...(row.formerly ?? [])].flatMap(wordsOf))
      if (this.owners.get(word)?.at(-1) !== owner) addToGroup(this.owners, word, owner)
  }

  find(wanted: Named): Row[] {
    const own = this.findOwned(wanted)
    if (own.length > 0) return own
    return ownerKey(wanted) === '' ? this.findInUnits(wanted) : (this.byOwner.get('')?.find(wanted) ?? [])
  }

  /** Only among the rows with the same owner. */
  findOwned(wanted: Named): Row[] {
    return this.byOwner.get(ownerKey(wanted))?.find(wanted) ?? []
  }

  /** In whichever unit, whatever `wanted` says of its own. */
  findInUnits(wanted: Named): Row[] {
    const owners = new Set(wordsOf(wanted).flatMap((word) => this.owners.get(word) ?? []))
    return [...owners].flatMap((owner) => owner.find(wanted))
  }
}

function wordsOf({ host, ip }: Named): string[] {
  return ip ? [host.toLowerCase(), ip] : [host.toLowerCase()]
}

/** A ledger with no column of host names calls a host by its address, or by its system. */
export function hasOwnName({ host, ip, system }: Named): boolean {
  return host !== ip && host !== system
}

/**
 * Names match in any case unless the addresses differ, and a row that is known only by its address matches
 * by that. A row that was renamed is still found by its old name.
 */
class OwnersHosts<Row extends Named> {
  private readonly byName = new Map<string, Row[]>()
  private readonly byIp = new Map<string, Row[]>()

  private renamed?: OwnersHosts<Named & { row: Row }>

  add(row: Row): void {
    addToGroup(this.byName, row.host.toLowerCase(), row)
    if (row.ip) addToGroup(this.byIp, row.ip, row)
    for (const name of row.formerly ?? []) {
      this.renamed ??= new OwnersHosts()
      this.renamed.add({ ...name, row })
    }
  }

  find(wanted: Named): Row[] {
    const found = this.findCurrent(wanted)
    return found.length > 0 || !this.renamed
      ? found
      : [...new Set(this.renamed.find(wanted).map(({ row }) => row))]
  }

  private findCurrent(wanted: Named): Row[] {
    const { host, ip } = wanted
    const named = this.byName.get(host.toLowerCase()) ?? []
    const exact = named.filter((row) => row.ip === ip)
    if (exact.length > 0) return exact
    const agreeing = named.filter((row) => !row.ip || !ip)
    if (agreeing.length > 0 || !ip) return agreeing
    // Private addresses repeat across networks, so one that several hosts share settles nothing.
    const addressed = this.byIp.get(ip) ?? []
    return addressed.length === 1 ? addressed.filter((row) => !hasOwnName(wanted) || !hasOwnName(row)) : []
  }
}
