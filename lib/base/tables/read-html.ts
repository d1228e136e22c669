import { Parser } from 'htmlparser2'
import { damaged, MAX_DEPTH, tooDeep } from '../xml'
import { type Merge, RowFiller } from './fill-rows'
import { MAX_COLUMNS, type Sheet, type SheetRow, tooManyCells } from './sheet'

const UNSEEN = new Set(['script', 'style', 'title', 'xml', 'template'])
const BLOCK = /^(br|p|div|li|h\d|caption)$/

interface OpenTable {
  /** By column, the last line that a cell from above reaches down to. */
  spannedTo: number[]
  merges: Merge[]
  row: SheetRow | null
  column: number
  isInCell: boolean
}

/** A web page as a spreadsheet opens it: one sheet, with any text outside the tables on rows of its own. */
export function readHtml(html: string): Sheet {
  const filler = new RowFiller()
  const rows: SheetRow[] = []
  const merges: Merge[] = []
  const tables: OpenTable[] = []
  let [text, line, unseen, depth, width, isAtEnd] = ['', 0, 0, 0, 1, false]

  function takeText(): { text: string } {
    const taken = text.replace(/ *\n[\n ]*/g, '\n').trim()
    text = ''
    return { text: taken }
  }

  function endLooseText(): void {
    if (text.trim() === '') return
    const row: SheetRow = { line: ++line, cells: [] }
    filler.put(row, 0, takeText())
    filler.keep(row, rows)
  }

  function endCell(table: OpenTable): void {
    if (!table.isInCell || !table.row) return
    filler.put(table.row, table.column, takeText())
    table.column += width
    table.isInCell = false
  }

  function endRow(table: OpenTable): void {
    endCell(table)
    if (table.row) filler.keep(table.row, rows)
    table.row = null
  }

  function startRow(table: OpenTable): SheetRow {
    endRow(table)
    endLooseText()
    table.column = 0
    table.row = { line: ++line, cells: [] }
    return table.row
  }

  function startCell(table: OpenTable, { rowspan, colspan }: Record<string, string>): void {
    endCell(table)
    const { line: first } = table.row ?? startRow(table)
    while ((table.spannedTo[table.column] ?? 0) >= first) table.column++
    const [{ column }, last] = [table, first + spanOf(rowspan) - 1]
    width = Math.min(spanOf(colspan), MAX_COLUMNS)
    table.isInCell = true
    if (last === first) return
    if (column >= MAX_COLUMNS) throw tooManyCells()
    for (let at = column; at < column + width; at++) table.spannedTo[at] = last
    table.merges.push({ column, first, last })
  }

  const parser = new Parser({
    onopentag(name, attributes) {
      const table = tables.at(-1)
      // Tags that are never closed count too, as in a browser, which also stops at some depth.
      if (++depth > 10 * MAX_DEPTH) throw tooDeep()
      if (UNSEEN.has(name)) unseen++
      else if (name === 'table') {
        if (table) endRow(table)
        endLooseText()
        tables.push({ spannedTo: [], merges: [], row: null, column: 0, isInCell: false })
      } else if (table && name === 'tr') startRow(table)
      else if (table && (name === 'td' || name === 'th')) startCell(table, attributes)
      else if (BLOCK.test(name)) text += '\n'
    },
    ontext(data) {
      if (unseen === 0) text += data.replace(/\s+/g, ' ')
    },
    onclosetag(name) {
      const table = tables.at(-1)
      depth--
      if (UNSEEN.has(name)) unseen--
      else if (table && (name === 'td' || name === 'th')) endCell(table)
      else if (table && name === 'tr') endRow(table)
      else if (table && name === 'table') {
        if (isAtEnd) throw damaged('a table is not closed')
        endRow(table)
        tables.pop()
        // A span never reaches into the next table.
        for (const merge of table.merges) merges.push({ ...merge, last: Math.min(merge.last, line) })
      } else if (BLOCK.test(name)) text += '\n'
    },
  })
  parser.write(html)
  isAtEnd = true
  parser.end()
  endLooseText()
  filler.fillMerges(rows, merges)
  return { name: '', separator: null, rows }
}

function spanOf(attribute: string | undefined): number {
  return Math.max(1, Number.parseInt(attribute ?? '', 10) || 1)
}
