import { cleanCell, wordOf } from './cells'
import type { SheetRow } from './sheet'

/** A caller's columns, each with its headings as `wordOf` leaves them. Of two for one column, the first wins. */
export type Headings<Column> = [Column, RegExp][]

export interface NamedCells<Column extends string> {
  /** Without the empty ones. */
  named: Partial<Record<Column, string>>
  /** The filled cells under other headings. A column with no heading is called `#3`. */
  leftOut: [heading: string, cell: string][]
}

export interface Table<Column extends string> {
  header: SheetRow
  /** What each of the header's cells is read as, or `null`. */
  columns: (Column | null)[]
  rows: (SheetRow & NamedCells<Column>)[]
}

/** Its place in `known`, or -1. */
export function rankHeading<Column>(heading: string, known: Headings<Column>): number {
  const word = headingWord(heading)
  return known.findIndex(([, words]) => words.test(word))
}

function headingWord(heading: string): string {
  return wordOf(heading).replace(/\([^()]*\)$|[*:?]/g, '')
}

export function matchColumns<Column>(headings: string[], known: Headings<Column>): (Column | null)[] {
  const columns: (Column | null)[] = headings.map(() => null)
  const ranked = headings.map((heading, index) => ({ index, rank: rankHeading(heading, known) }))
  for (const { index, rank } of ranked.sort((a, b) => a.rank - b.rank)) {
    if (rank < 0) continue
    // A heading whose column is taken may fit another.
    const word = headingWord(headings[index] ?? '')
    columns[index] =
      known.find(([column, words]) => !columns.includes(column) && words.test(word))?.[0] ?? null
  }
  return columns
}

export function cleanRow(row: SheetRow): SheetRow {
  return { ...row, cells: Array.from(row.cells, (cell) => cleanCell(cell ?? '')) }
}

/** Names each row's cells by the header above them. */
export function nameColumns<Column extends string>(
  header: SheetRow,
  rows: SheetRow[],
  known: Headings<Column>,
): Table<Column> {
  const columns = matchColumns(header.cells, known)
  return {
    header,
    columns,
    rows: rows.map((row) => ({ ...row, ...nameCells(row.cells, header.cells, columns) })),
  }
}

export function nameCells<Column extends string>(
  cells: string[],
  headings: string[],
  columns: (Column | null)[],
): NamedCells<Column> {
  const row: NamedCells<Column> = { named: {}, leftOut: [] }
  for (const [at, cell] of cells.entries()) {
    const column = columns[at]
    if (cell === '') continue
    if (column) row.named[column] = cell
    else row.leftOut.push([headings[at] || `#${at + 1}`, cell])
  }
  return row
}
