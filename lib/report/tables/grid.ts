import { type Element, listBelow, listChildren } from './xml-tree'

// A worksheet's rows, cells and ranges. Rows count from 1 and columns from 0.

export interface Range {
  top: number
  left: number
  bottom: number
  right: number
}

const LAST = { row: 1_048_576, column: 16_383 }

export function nameCell(column: number, line: number): string {
  let letters = ''
  for (let rest = column + 1; rest > 0; rest = Math.floor((rest - 1) / 26))
    letters = String.fromCharCode(65 + ((rest - 1) % 26)) + letters
  return `${letters}${line}`
}

/** `B2`, `$B$2:$C$9` or `B:B`. */
export function readRange(reference = ''): Range {
  const [first = '', last = first] = reference.replaceAll('$', '').split(':')
  const column = (cell: string): number =>
    [...cell.replace(/\d/g, '')].reduce((sum, letter) => sum * 26 + (letter.charCodeAt(0) % 32), 0) - 1
  const line = (cell: string): number => Number(cell.replace(/\D/g, ''))
  return {
    top: line(first) || 1,
    bottom: line(last) || LAST.row,
    left: Math.max(0, column(first)),
    right: column(last) < 0 ? LAST.column : column(last),
  }
}

export function holds({ top, left, bottom, right }: Range, line: number, column: number): boolean {
  return line >= top && line <= bottom && column >= left && column <= right
}

export function listMerges(sheet: Element): Range[] {
  return listChildren(listChildren(sheet, 'mergeCells')[0]).map(({ attributes }) => readRange(attributes.ref))
}

/** By number. A file may leave places to be counted, so each row and cell is given its own here. */
export function numberRows(sheet: Element): Map<number, Element> {
  const rows = new Map<number, Element>()
  let line = 0
  for (const row of listChildren(listChildren(sheet, 'sheetData')[0], 'row')) {
    line = Number(row.attributes.r ?? line + 1)
    row.attributes.r = String(line)
    let column = -1
    for (const cell of listChildren(row, 'c')) {
      column = cell.attributes.r ? readRange(cell.attributes.r).left : column + 1
      cell.attributes.r = nameCell(column, line)
    }
    rows.set(line, row)
  }
  return rows
}

export function mapCells(row: Element | undefined): Map<number, Element> {
  return new Map(listChildren(row, 'c').map((cell) => [readRange(cell.attributes.r).left, cell]))
}

/** The `col` element that sets a column's width and style. */
export function findColumn(sheet: Element, column: number): Element | undefined {
  return listChildren(sheet, 'cols')
    .flatMap((columns) => listBelow(columns, 'col'))
    .find(({ attributes: { min, max } }) => column + 1 >= Number(min) && column + 1 <= Number(max))
}
