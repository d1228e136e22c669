import { wordOf } from '@/lib/base/tables/cells'
import { ownerKey } from '@/lib/evidence/model/unit-names'
import { type Cell, listIds, listProducts, nameFlaw, type Row } from './rows'

/** What a sender has written into a row to say what it is for, as `wordOf` gives it. */
export type Given = Record<'unit' | 'flawId' | 'flawName' | 'product', string | undefined>

const ID = /(?:cve|cnvd|cnnvd)\d+/g

export function readGiven(fields: (string | null)[], words: string[]): Given {
  const read = (field: keyof Given): string | undefined => words[fields.indexOf(field)] || undefined
  return { unit: read('unit'), flawId: read('flawId'), flawName: read('flawName'), product: read('product') }
}

/**
 * The rows in the table's order: those that the sender has named stay in their places, and the rest fill the
 * gaps and follow. `null` names what this notice knows nothing of, and `undefined` is a gap that is left.
 */
export function placeRows(rows: Row[], given: Given[], organisation: string): (Row | null | undefined)[] {
  const waiting = new Set(rows)
  const named = given.map((words) => {
    if (!Object.values(words).some(Boolean)) return undefined
    const fitting = [...waiting].filter(({ cells }) =>
      cells.every((cell) => fitsUnit(words, cell, organisation) && fitsFlaw(words, cell)),
    )
    const [first] = fitting
    if (!first) return null
    // One line may name several flaws, by their ids or by their product.
    const meant = words.flawId || words.product ? fitting.filter(({ key }) => key === first.key) : [first]
    for (const row of meant) waiting.delete(row)
    return joinRows(first, meant, words.flawId?.match(ID) ?? [])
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
