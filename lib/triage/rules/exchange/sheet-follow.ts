import { addToGroup } from '@/lib/base/groups'
import type { Phrase } from '@/lib/base/language'
import { badCell } from '@/lib/base/tables/cells'
import { HostIndex } from '@/lib/evidence/model/host-index'
import { fitsOwner } from '@/lib/evidence/model/unit-names'
import type { Host } from '../case'
import type { HostInput } from '../host-input/host-row'
import { digestIdentity, digestOf, type Identity, type RowKey } from './row-key'

export interface GivenRow {
  place: Phrase
  key: RowKey | null
  given: HostInput
}

export interface Target {
  row: Host
  /** What the owner has corrected of its name and address. */
  corrected: Partial<Pick<Host, 'host' | 'ip'>>
}

/** Finds the row of the table that a returned row stands for, also when its name or address was corrected. */
export class RowFinder {
  private readonly index: HostIndex<Host>
  private readonly byIdentity = new Map<string, Host[]>()
  /** By name alone and by address alone. */
  private readonly byHalf = new Map<string, Host[]>()
  /** The rows that the file names as they are. No other row of the file can be a correction of these. */
  private readonly named = new Set<Host>()

  constructor(table: Host[], rows: GivenRow[]) {
    this.index = new HostIndex(table)
    for (const row of table) {
      const names = [row, ...(row.formerly ?? [])].map((each) => joinIdentity(digestIdentity(each)))
      for (const name of new Set(names)) addToGroup(this.byIdentity, name, row)
      for (const half of splitIdentity(row)) addToGroup(this.byHalf, half, row)
    }
    for (const each of rows) {
      const found = this.findAsGiven(each.given)
      for (const row of found.length > 1 ? narrow(found, each) : found) this.named.add(row)
    }
  }

  /** `null` for a new host. Throws where taking the row could double a host or change the wrong one. */
  find(returned: GivenRow): Target | null {
    const { place, key, given } = returned
    const asGiven = this.findAsGiven(given)
    if (key?.identity) return this.findByKey(returned, key.identity, asGiven)
    if (asGiven.length > 0) return { row: chooseOne(asGiven, returned), corrected: {} }
    const alike = splitIdentity(given).flatMap((half) => this.byHalf.get(half) ?? [])
    const [lookalike, ...more] = new Set(alike.filter((row) => !this.named.has(row) && fitsOwner(given, row)))
    // A key from release 0.1.0 shows that the row went out, but not under which name.
    if (key && lookalike) {
      const row = chooseOne([lookalike, ...more], returned)
      return { row, corrected: findCorrections(given, digestIdentity(row)) }
    }
    if (!lookalike) return null
    throw badCell('similar-host', place, {
      en: `${describe(given)} may be ${describe(lookalike)}, which the table has. Correct that row in the exported sheet, or add this host in the table.`,
      zh: `${describe(given)} 可能就是主机表中的 ${describe(lookalike)}。请在导出的表中更正该行，或在主机表中添加此主机。`,
    })
  }

  private findByKey(returned: GivenRow, identity: Identity, asGiven: Host[]): Target | null {
    const { place, given } = returned
    const namesakes = this.byIdentity.get(joinIdentity(identity)) ?? []
    const keyed = namesakes.filter((row) => fitsOwner(given, row))
    const corrected = findCorrections(given, identity)
    if (keyed.length === 0) {
      if (asGiven.length > 0) return { row: chooseOne(asGiven, returned), corrected: {} }
      throw badCell('row-gone', place, {
        en: `${describe(given)} was removed from the table, or renamed there, after the sheet went out.`,
        zh: `导出之后，${describe(given)} 已从主机表中删除或改名。`,
      })
    }
    const row = chooseOne(keyed, returned)
    if (Object.keys(corrected).length === 0 || asGiven.includes(row)) return { row, corrected }
    if (asGiven.length > 0) {
      throw badCell('key-of-another-host', place, {
        en: `${describe(given)} is in the table, but this row has the key of ${describe(row)}. Was a column sorted or pasted alone?`,
        zh: `主机表中已有 ${describe(given)}，但此行的行标识属于 ${describe(row)}。请检查是否单独排序或粘贴了某一列。`,
      })
    }
    // Beside its original, it is a row that was copied, key and all, to add a host.
    return this.named.has(row) ? null : { row, corrected }
  }

  private findAsGiven({ host, ip = null, unit }: HostInput): Host[] {
    return this.index.find({ host, ip, unit }).filter((row) => fitsOwner({ unit }, row))
  }
}

function findCorrections({ host, ip }: HostInput, wentOut: Identity): Target['corrected'] {
  const now = digestIdentity({ host, ip })
  // A row whose name was emptied reads as its address, which is no new name.
  const isNamed = host !== ip || wentOut.host === wentOut.ip
  return { ...(isNamed && now.host !== wentOut.host && { host }), ...(ip && now.ip !== wentOut.ip && { ip }) }
}

/** A host has several rows when it runs several versions or products. */
function narrow(candidates: Host[], { key, given }: GivenRow): Host[] {
  const version = key?.cells.version ?? digestOf(given.version)
  return candidates.filter(
    (each) => digestOf(each.version) === version && (!given.product || given.product === each.product),
  )
}

function chooseOne(candidates: Host[], returned: GivenRow): Host {
  const [row, another] = candidates.length > 1 ? narrow(candidates, returned) : candidates
  if (row && !another) return row
  const { host } = returned.given
  throw badCell('ambiguous-host', returned.place, {
    en: `the table has several rows for ${host}, and this could be any of them.`,
    zh: `主机表中有多行 ${host}，无法确定对应哪一行。`,
  })
}

function joinIdentity({ host, ip }: Identity): string {
  return host + ip
}

function splitIdentity({ host, ip }: HostInput): string[] {
  return [`name ${host.toLowerCase()}`, ...(ip ? [`address ${ip}`] : [])]
}

function describe({ host, ip }: HostInput): string {
  return ip && ip !== host ? `${host} (${ip})` : host
}
