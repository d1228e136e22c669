import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { badCell, cleanCell, isIp, linePlace, looksLikeVersion } from '@/lib/base/tables/cells'
import { cleanRow, matchColumns, nameColumns, rankHeading, type Table } from '@/lib/base/tables/columns'
import { LINE_END, readPasted } from '@/lib/base/tables/read-text'
import { type Sheet, type SheetRow, SPARE_ROWS } from '@/lib/base/tables/sheet'
import {
  HOST_HEADINGS,
  type HostColumn,
  isPlainHostHeading,
  isSecretHeading,
  matchExposure,
  matchStatus,
} from '@/lib/evidence/model/host-words'

export interface PastedTable {
  header: SheetRow | null
  /** With a header, those below it. */
  rows: SheetRow[]
  /** Cells are parted by spaces, so an empty one leaves no trace and a long one falls apart. */
  bySpaces: boolean
}

const SEARCHED_ROWS = 40
/** A name and an address for each host. */
const MOST_WORDS_A_LINE = 2 * LIMITS.hostsPerTriage

/** A returned sheet's table: what stands under the first row that names a host and one more column. */
export function findHostTable(sheet: Sheet): Table<HostColumn> | null {
  const rows = sheet.rows.map(cleanRow)
  const at = rows.findIndex(({ cells }) => {
    const columns = matchColumns(cells, HOST_HEADINGS).filter(Boolean)
    return columns.length > 1 && (columns.includes('host') || columns.includes('ip'))
  })
  const header = rows[at]
  return header ? nameColumns(header, rows.slice(at + 1), HOST_HEADINGS) : null
}

/** Pasted text may have a header of one column, or none. */
export function readPastedTable(text: string): PastedTable {
  refuseLongText(text)
  const { rows, separator } = readPasted(text, countHostHeadings)
  const bySpaces = separator === ' '
  // Cut at its spaces, a title such as "Host list" must not pass for a header.
  const isProse = (cells: string[]): boolean =>
    bySpaces && cells.filter(isHeading).length < 2 && cells.length > 1 && !cells.some(isSecretHeading)
  const at = rows
    .slice(0, SEARCHED_ROWS)
    .findIndex(({ cells }, index) => isHeader(cells, index === 0) && !isProse(cells))
  const above = rows.slice(0, Math.max(at, 0)).find((row) => row.cells.some(isIp))
  if (above) {
    throw badCell('row-above-header', linePlace(above.line), {
      en: 'this looks like a host but stands above the header. Move the header to the top.',
      zh: '该行像是主机，却位于表头之前。请把表头移到最前。',
    })
  }
  return { header: rows[at] ?? null, rows: rows.slice(at + 1), bySpaces }
}

export function countHostHeadings(written: string[]): number {
  const cells = written.map(cleanCell)
  return isHeader(cells, false) ? cells.filter(isHeading).length : 0
}

/** For a file of hosts, before any of its cells is read as one. */
export function checkHostRows(sheets: Sheet[], most: number): void {
  const count = sheets.reduce((sum, { rows }) => sum + rows.length, 0)
  if (count <= most + SPARE_ROWS) return
  throw new AppError('too-many-hosts', {
    en: `The file has ${count} rows, and a host table holds up to ${LIMITS.hostsPerTriage}.`,
    zh: `文件有 ${count} 行，主机表上限为 ${LIMITS.hostsPerTriage} 行。`,
  })
}

/** Counting is far quicker than reading. */
export function refuseLongText(text: string): void {
  const lines = text.trimEnd().split(LINE_END, LIMITS.pastedHostLines + 1)
  const isWide = (line: string): boolean =>
    line.length > MOST_WORDS_A_LINE &&
    line.trim().split(/[\s|,，;；、]+/, MOST_WORDS_A_LINE + 2).length > MOST_WORDS_A_LINE + 1
  if (lines.length <= LIMITS.pastedHostLines && !lines.some(isWide)) return
  const limit = LIMITS.hostsPerTriage.toLocaleString('en')
  throw new AppError('too-many-hosts', {
    en: `A triage holds up to ${limit} hosts, and this text is far longer than a list of that many.`,
    zh: `一次排查最多记录 ${limit} 台主机，该文本远超此规模。`,
  })
}

function isHeading(cell: string): boolean {
  return rankHeading(cell, HOST_HEADINGS) >= 0
}

function isHeader(cells: string[], isFirst: boolean): boolean {
  if (cells.some((cell) => isIp(cell) || looksLikeVersion(cell))) return false
  // "affected" and "exposed" are headings and values alike, so they prove nothing.
  const [heading, another] = cells.filter(
    (cell) => isHeading(cell) && !matchStatus(cell) && !matchExposure(cell),
  )
  if (heading === undefined || another !== undefined) return another !== undefined
  const isAlone = cells.filter((cell) => cell !== '').length === 1
  // A host may be called "server", and a title may hold the word "host".
  if (isPlainHostHeading(heading)) return isFirst || !isAlone || !/^hosts?$/i.test(heading)
  return isFirst && (isAlone || !/^(server|system|computer|device|machine|domain)$/i.test(heading))
}
