import { wordOf } from '@/lib/base/tables/cells'
import { ownerKey } from '@/lib/evidence/model/unit-names'
import { type Cell, type Listed, listIds, listProducts, nameFlaw, type Row } from './rows'

/** What a sender has written into a row to say what it is for. Names are as `wordOf` gives them. */
export type Given = Record<'unit' | 'system' | 'host' | 'ip' | 'flawId' | 'flawName' | 'product', string>

const ID = /(?:cve|cnvd|cnnvd)\d+/g

export function readGiven(fields: (string | null)[], texts: string[]): Given {
  const text = (field: keyof Given): string => texts[fields.indexOf(field)] ?? ''
  const word = (field: keyof Given): string => wordOf(text(field))
  return {
    unit: word('unit'),
    system: word('system'),
    // Without their dots, 10.0.1.11 and 10.0.11.1 would be one.
    host: text('host').toLowerCase(),
    ip: text('ip').toLowerCase(),
    flawId: word('flawId'),
    flawName: word('flawName'),
    product: word('product'),
  }
}

/**
 * The rows in the table's order: those that the sender has named stay in their places, and the rest fill the
 * gaps and follow. `null` names what this notice knows nothing of, and `undefined` is a gap that is left.
 */
export function placeRows(rows: Row[], given: Given[], organisation: string): (Row | null | undefined)[] {
  const waiting = new Set(rows)
  const named = given.map((words) => {
    if (!Object.values(words).some(Boolean)) return undefined
    const fitting = [...waiting].filter((row) => fitsRow(words, row, organisation))
    const [first] = fitting
    if (
      !first ||
      isAmbiguous(
        words,
        rows.filter((row) => fitsRow(words, row, organisation)),
      )
    )
      return null
    // One line may name several flaws, by their ids or by their product.
    const meant = words.flawId || words.product ? fitting.filter(({ key }) => key === first.key) : [first]
    for (const row of meant) waiting.delete(row)
    return joinRows(first, meant, words.flawId.match(ID) ?? [])
  })
  const rest = [...waiting]
  const placed = [...named.map((row) => (row === undefined ? rest.shift() : row)), ...rest]
  return placed.slice(0, placed.findLastIndex((row) => row !== undefined) + 1)
}

function joinRows(first: Row, rows: Row[], ids: string[]): Row {
  const cells = rows.flatMap((row) => row.cells)
  const covered = cells.flatMap(listIds).map(wordOf)
  return {
    ...first,
    cells,
    hosts: rows.flatMap(({ hosts }) => hosts),
    hasGap: rows.some(({ hasGap }) => hasGap) || ids.some((id) => !covered.includes(id)),
  }
}

function fitsRow(given: Given, row: Row, organisation: string): boolean {
  return (
    fitsHost(given, row) &&
    row.cells.every((cell) => fitsUnit(given, cell, organisation) && fitsFlaw(given, cell))
  )
}

/** Units repeat each other's private addresses and names. */
function isAmbiguous({ host, ip, system }: Given, fitting: Row[]): boolean {
  if (host || ip) return new Set(fitting.map(({ key }) => key)).size > 1
  return system !== '' && new Set(fitting.map(({ cells }) => cells[0]?.unit)).size > 1
}

/** By the most exact of what is given. */
function fitsHost({ system, host, ip }: Given, { hosts, isOfHosts }: Row): boolean {
  if (!system && !host && !ip) return true
  const fits = ({ host: row, identity }: Listed): boolean => {
    if (ip) return (identity.ip ?? identity.host).toLowerCase() === ip
    return host ? identity.host.toLowerCase() === host : wordOf(row.system ?? '') === system
  }
  return isOfHosts && hosts.some(fits)
}

function fitsUnit({ unit }: Given, cell: Cell, organisation: string): boolean {
  if (!unit) return true
  return cell.unit ? wordOf(cell.unit) === unit : wordOf(organisation) === unit || ownerKey({ unit }) === ''
}

/** By the most exact of what is given. */
function fitsFlaw({ flawId, flawName, product }: Given, cell: Cell): boolean {
  if (flawId) {
    const ids = flawId.split(/(?=cve|cnvd|cnnvd)|[^a-z\d]/)
    return listIds(cell).some((id) => ids.includes(wordOf(id)))
  }
  if (flawName) return Object.values(nameFlaw(cell)).some((name) => wordOf(name) === flawName)
  return !product || listProducts(cell).some((name) => wordOf(name) === product)
}
