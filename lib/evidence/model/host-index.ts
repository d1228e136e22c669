import { addToGroup } from '@/lib/base/groups'

interface Named {
  host: string
  ip: string | null
  formerly?: { host: string; ip: string | null }[]
}

/**
 * Finds the rows that stand for a host. Names match in any case unless the addresses differ, and a row
 * that is known only by its address matches by that. A row that was renamed is still found by its old name.
 */
export class HostIndex<Row extends Named> {
  private readonly byName = new Map<string, Row[]>()
  private readonly byIp = new Map<string, Row[]>()

  private renamed?: HostIndex<Named & { row: Row }>

  constructor(rows: Iterable<Row> = []) {
    for (const row of rows) this.add(row)
  }

  add(row: Row): void {
    addToGroup(this.byName, row.host.toLowerCase(), row)
    if (row.ip) addToGroup(this.byIp, row.ip, row)
    for (const name of row.formerly ?? []) {
      this.renamed ??= new HostIndex()
      this.renamed.add({ ...name, row })
    }
  }

  find(wanted: Named): Row[] {
    const found = this.findCurrent(wanted)
    return found.length > 0 || !this.renamed
      ? found
      : [...new Set(this.renamed.find(wanted).map(({ row }) => row))]
  }

  private findCurrent({ host, ip }: Named): Row[] {
    const named = this.byName.get(host.toLowerCase()) ?? []
    const exact = named.filter((row) => row.ip === ip)
    if (exact.length > 0) return exact
    const agreeing = named.filter((row) => !row.ip || !ip)
    if (agreeing.length > 0 || !ip) return agreeing
    // Private addresses repeat across networks, so one that several hosts share settles nothing.
    const addressed = this.byIp.get(ip) ?? []
    return addressed.length === 1 ? addressed.filter((row) => host === ip || row.host === ip) : []
  }
}
