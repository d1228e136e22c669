import { AppError, hasCode, isAppError } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { readUpTo } from '@/lib/base/read-up-to'
import { cleanCell, linePlace, looksLikeDate, readDate } from '@/lib/base/tables/cells'
import { openFile } from '@/lib/base/tables/read-file'
import { hasHeader, readCsv } from '@/lib/base/tables/read-text'
import { MAX_ROWS, type Sheet, type SheetRow } from '@/lib/base/tables/sheet'
import { DAY_MS } from '@/lib/base/time'
import type { Content } from '@/lib/evidence/intel/import/unpack'
import { type LogRecord, unreadLine } from '../record'
import { EXPECTED, NO_COLUMNS, notALog } from '../refusals'
import type { TimeReader } from '../times'
import { type Cells, type Column, findColumns, nameValues, recordOfCells } from './columns'

// A WAF's or a sensor's export, as CSV or a workbook.

/** Titles and filters stand above the header. */
const HEADER_ROWS = 30
const FOOTER = /^\s*(共|合计|总计|总数|导出|制表|total\b|exported\b|generated\b)/i
const COUNT = /^[\d\s.,:条/-]*$/
const ZONE_IN_HEADING = /(?:UTC|GMT)(?:[+-]\d\d?(?::?\d\d)?)?/i
const YEAR_LAST = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})/
const EXCEL_EPOCH = Date.UTC(1899, 11, 30)

export function startsAsTable(head: string): boolean {
  return !/^\s*(#Software|#Version|#Fields|\{)/.test(head) && hasHeader(head, countHeadings)
}

function countHeadings(cells: string[]): number {
  return findColumns(cells.map(cleanCell))?.filter(Boolean).length ?? 0
}

export async function readTable(
  content: Content,
  readTime: TimeReader,
  take: (record: LogRecord) => void,
): Promise<void> {
  const sheets = await openSheets(content)
  const headers = sheets.map(({ rows }) => rows.slice(0, HEADER_ROWS).findIndex((row) => columnsOf(row)))
  if (headers.every((at) => at < 0)) throw notALog(NO_COLUMNS)
  for (const [index, { rows }] of sheets.entries()) {
    const at = headers[index] ?? -1
    const header = rows[at]
    const read = header ? rowReader(header, rows, readTime) : () => null
    for (const row of rows.slice(at + 1)) {
      const filled = row.cells.filter((cell) => cell.trim())
      if (FOOTER.test(filled[0] ?? '') && filled.slice(1).every((cell) => COUNT.test(cell))) continue
      if (row.cells.join() !== header?.cells.join()) take(read(row) ?? unreadLine(filled.join('\t')))
    }
  }
}

async function openSheets({ bytes }: Content): Promise<Sheet[]> {
  const whole = await readUpTo(bytes, LIMITS.uploadBytes)
  if (!whole) throw tooLarge()
  try {
    const opened = await openFile(whole, EXPECTED)
    return typeof opened === 'string' ? [readCsv(opened, countHeadings)] : opened
  } catch (error) {
    if (!isAppError(error)) throw error
    if (hasCode(error, 'too-many-components')) throw tooLarge()
    throw hasCode(error, 'not-an-inventory') ? new AppError('not-a-log', error.phrase) : error
  }
}

function columnsOf({ cells }: SheetRow): (Column | null)[] | null {
  return findColumns(Array.from(cells, (cell) => cleanCell(cell ?? '')))
}

function rowReader(
  header: SheetRow,
  rows: SheetRow[],
  readTime: TimeReader,
): (row: SheetRow) => LogRecord | null {
  const columns = columnsOf(header) ?? []
  const timed = (['date', 'time'] as const).map((column) => columns.indexOf(column)).filter((at) => at >= 0)
  const zone = ZONE_IN_HEADING.exec(timed.map((at) => header.cells[at]).join())?.[0]
  const order = findOrder(rows.map(({ cells }) => cells[timed[0] ?? 0] ?? ''))
  return (row) => {
    const values = Array.from(row.cells, (cell) => cell ?? '')
    const cells: Cells = nameValues(values, columns)
    for (const column of ['source', 'target', 'host', 'alert', 'method', 'status', 'result'] as const) {
      if (cells[column]) cells[column] = cleanCell(cells[column])
    }
    const parts = timed.map((at) => row.moments?.[at] ?? spellStored(cleanCell(values[at] ?? '')))
    // Beside a date, a time may have its own.
    const written = spellDate(
      /\d{4}/.test(parts[1] ?? '') ? (parts[1] ?? '') : parts.join(' ').trim(),
      order,
      row,
    )
    const time = (zone ? readTime(`${written} ${zone}`) : null) ?? readTime(written)
    // Cleaning may have changed them, and the text must hold every field.
    const cleaned = [cells.source, cells.host, cells.method, cells.status, cells.alert].filter(
      (cell): cell is string => cell !== undefined && !values.includes(cell),
    )
    return recordOfCells(cells, [...values, ...cleaned], time)
  }
}

/** A spreadsheet counts days, and a cell that lost its format shows the count. */
function spellStored(cell: string): string {
  if (!/^([3-7]\d{4}(\.\d+)?|0(\.\d+)?)$/.test(cell)) return cell
  const moment = new Date(EXCEL_EPOCH + Math.round((Number(cell) * DAY_MS) / 1000) * 1000).toISOString()
  return moment.slice(cell[0] === '0' ? 11 : 0, /^\d{5}$/.test(cell) ? 10 : 19)
}

/** How to put the year first, if one date such as 12/25/2026 shows which number is the day. */
function findOrder(cells: string[]): string | undefined {
  const orders = new Set<string>()
  for (const cell of cells) {
    const [, first, second] = YEAR_LAST.exec(cell.trim()) ?? []
    if (Number(first) > 12) orders.add('$3-$2-$1')
    if (Number(second) > 12) orders.add('$3-$1-$2')
  }
  return orders.size === 1 ? [...orders][0] : undefined
}

/** Puts the year first. A date that could be read two ways is refused, since it would move the period. */
function spellDate(cell: string, order: string | undefined, { line }: SheetRow): string {
  if (order && YEAR_LAST.test(cell)) return cell.replace(YEAR_LAST, order).replace(', ', ' ')
  const [, day = '', clock = ''] = /^(.*?)(?:,? (?:@ )?(\d\d?:\d\d.*))?$/.exec(cell) ?? []
  if (/^\d{4}/.test(day) || !(looksLikeDate(day) || YEAR_LAST.test(day))) return cell
  return `${readDate(day, linePlace(line))} ${clock}`.trim()
}

function tooLarge(): AppError {
  const [size, rows] = [formatBytes(LIMITS.uploadBytes), MAX_ROWS.toLocaleString('en')]
  return new AppError('too-large', {
    en: `An export may have up to ${size} and ${rows} rows. Export a shorter period at a time.`,
    zh: `告警导出文件不得超过 ${size} 或 ${rows} 行。请缩短时间范围，分次导出。`,
  })
}
