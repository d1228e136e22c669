import { cleanCell, isIp, looksLikeVersion, wordOf } from '@/lib/base/tables/cells'
import type { Sheet, SheetRow } from '@/lib/base/tables/sheet'
import { isPlainHostHeading, isSecretHeading } from '@/lib/evidence/model/host-words'
import { countHeadings, fitsAnyProduct, matchField } from './headings'

export interface Table {
  sheet: Sheet
  headerLine: number
  headings: string[]
  /** With the columns that have no heading. */
  width: number
  rows: SheetRow[]
}

interface Header {
  first: number
  last: number
  headings: string[]
}

const SEARCHED_ROWS = 50
const DOTTED_NUMBER = /\d\.\d/
/** A later header names a host, an address or a version. Looking for that first spares most rows the full test. */
const HEADER_HINT = /^\W*(host|ip\b|version)|主机名|ip ?地址|版本/i
const PART_OF_GROUP = /^(name|type|名称|类型|姓名)$/

/** A sheet's tables, and the rows above the first. A header that is repeated goes on with its table. */
export function findTables(sheet: Sheet): { tables: Table[]; above: SheetRow[] } {
  const { rows } = sheet
  const start = findFirstHeader(rows)
  if (start < 0) return { tables: [], above: rows }
  const tables = new Map<string, Table>()
  const tableUnder = ({ last, headings }: Header): Table => {
    const key = headings.map(wordOf).join('\n')
    const width = Math.max(headings.length, rows[last]?.cells.length ?? 0)
    const table = tables.get(key) ?? { sheet, headerLine: rows[last]?.line ?? 0, headings, width, rows: [] }
    tables.set(key, table)
    return table
  }
  const top = headerAt(rows, start)
  const topRow = rows[start]?.cells.join()
  let table = tableUnder(top)
  for (let at = top.last + 1; at < rows.length; at++) {
    const row = rows[at] as SheetRow
    if (!isLaterHeader(row, topRow)) {
      table.rows.push(row)
      continue
    }
    const header = headerAt(rows, at)
    if (header.first < at && table.rows.at(-1) === rows[header.first]) table.rows.pop()
    table = tableUnder(header)
    at = header.last
  }
  return { tables: [...tables.values()], above: rows.slice(0, top.first) }
}

export function holdsData({ cells }: SheetRow): boolean {
  return cells.some(
    (cell) => cell.length < 200 && [cleanCell(cell)].some((text) => isIp(text) || looksLikeVersion(text)),
  )
}

function filled({ cells }: SheetRow): number {
  return cells.filter((cell) => cell.trim() !== '').length
}

/** Failing known headings, the widest row of words above the data, whose columns the user can then map. */
function findFirstHeader(rows: SheetRow[]): number {
  const top = rows.slice(0, SEARCHED_ROWS)
  const firstData = top.findIndex((row) => holdsData(row) && filled(row) > 2)
  const counts = top.map((row) => (holdsData(row) ? 0 : countHeadings(row.cells)))
  const known = counts.findIndex((count) => count > 1)
  if (known >= 0) {
    // A form's preamble, "负责人 | 张三 | 系统名称 | OA", has headings too, but fewer than the header below it.
    const next = top.findIndex((row, at) => at > known && holdsData(row))
    const better = counts.findIndex(
      (count, at) => at < next && at > known + 1 && count > (counts[known] ?? 0),
    )
    const isPreamble = (counts[known + 1] ?? 0) > (counts[known] ?? 0)
    return better >= 0 ? better : known + Number(isPreamble)
  }
  const widths = top
    .slice(0, firstData < 0 ? undefined : firstData)
    .map((row) => (holdsData(row) ? 0 : filled(row)))
  const widest = Math.max(0, ...widths)
  const lone = widths.findIndex(
    (width, at) => counts[at] === 1 && (at === 0 || width === widest) && width > 0,
  )
  if (lone >= 0 && (widest === 1 || (widths[lone] ?? 0) > 1)) return lone
  return widest > 1 ? widths.indexOf(widest) : -1
}

function isLaterHeader(row: SheetRow, topRow: string | undefined): boolean {
  const { cells } = row
  if (cells.some((cell) => DOTTED_NUMBER.test(cell))) return false
  if (cells.join() === topRow) return true
  if (!cells.some((cell) => HEADER_HINT.test(cell))) return false
  const isPlain = (cell: string): boolean =>
    isPlainHostHeading(cleanCell(cell)) || (matchField(cell) === 'version' && fitsAnyProduct(cell))
  return (
    cells.some(isPlain) &&
    (new Set(['ignore', ...cells.map(matchField)]).size > 2 || cells.some(isSecretHeading))
  )
}

function headerAt(rows: SheetRow[], at: number): Header {
  const [above, row, below] = [rows[at - 1], rows[at] as SheetRow, rows[at + 1]]
  if (below && areOneHeader(row, below))
    return { first: at, last: at + 1, headings: joinHeadings(row, below) }
  if (above && areOneHeader(above, row))
    return { first: at - 1, last: at, headings: joinHeadings(above, row) }
  return { first: at, last: at, headings: trimEnd(Array.from(row.cells, (cell) => cleanCell(cell ?? ''))) }
}

/** The upper row groups the lower one's columns, and so has gaps above some of them. */
function areOneHeader(upper: SheetRow, lower: SheetRow): boolean {
  if (holdsData(upper) || holdsData(lower) || filled(upper) < 2) return false
  if (upper.cells.some((cell) => /[:：]|\d{2}/.test(cell))) return false
  const grouped = lower.cells.filter((cell, at) => cell.trim() && !upper.cells[at]?.trim())
  return grouped.some((cell) => matchField(cell) !== 'ignore' || isSecretHeading(cell))
}

function joinHeadings(upper: SheetRow, lower: SheetRow): string[] {
  let group = ''
  const headings = Array.from({ length: Math.max(upper.cells.length, lower.cells.length) }, (_, at) => {
    const [top, own] = [cleanCell(upper.cells[at] ?? ''), cleanCell(lower.cells[at] ?? '')]
    if (own === '' || own === top) {
      group = ''
      return top
    }
    group = top || group
    const both = `${group} ${own}`
    if (isSecretHeading(group)) return both
    if (matchField(group) === 'ignore') return own
    if (PART_OF_GROUP.test(wordOf(own)) && matchField(both) === 'ignore' && !/type|类型/i.test(own))
      return group
    return matchField(both) === 'ignore' ? own : both
  })
  return trimEnd(headings)
}

function trimEnd(headings: string[]): string[] {
  return headings.slice(0, headings.findLastIndex(Boolean) + 1)
}
