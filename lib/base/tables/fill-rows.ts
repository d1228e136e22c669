import { MAX_CELLS, MAX_COLUMNS, MAX_ROWS, type SheetRow, tooManyCells, tooManyComponents } from './sheet'
import type { StoredNumber } from './stored-number'

/** From a line down to a later one. */
export interface Merge {
  column: number
  first: number
  last: number
}

/** Fills the rows of one workbook, whatever its format, and holds them to the limits together. */
export class RowFiller {
  private rows = 0
  private cells = 0

  put(row: SheetRow, column: number, { text, doubt, moment }: StoredNumber): void {
    if (text.trim() === '') return
    this.cells += Math.max(1, column + 1 - row.cells.length)
    if (column >= MAX_COLUMNS || this.cells > MAX_CELLS) throw tooManyCells()
    row.cells[column] = text
    if (moment) row.moments = Object.assign(row.moments ?? {}, { [column]: moment })
    if (!doubt) return
    row.doubts ??= {}
    row.doubts[column] = doubt
  }

  /** Unless it is empty. */
  keep(row: SheetRow, rows: SheetRow[]): void {
    if (row.cells.length === 0) return
    if (++this.rows > MAX_ROWS) throw tooManyComponents()
    rows.push(row)
  }

  /** Downwards only: what spans columns is a title or a group's heading, not a value of each. */
  fillMerges(rows: SheetRow[], merges: Merge[]): void {
    const indexOfLine = new Map(rows.map(({ line }, index) => [line, index]))
    for (const { column, first, last } of merges) {
      const start = indexOfLine.get(first) ?? rows.length
      const [text, doubt] = [rows[start]?.cells[column], rows[start]?.doubts?.[column]]
      for (let at = start + 1; text; at++) {
        const row = rows[at]
        if (!row || row.line > last) break
        this.put(row, column, { text, doubt, moment: rows[start]?.moments?.[column] })
      }
    }
  }
}
