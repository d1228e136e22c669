import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { badCell, cleanCell, isIp, linePlace } from '@/lib/base/tables/cells'
import { matchColumns, nameCells, nameColumns } from '@/lib/base/tables/columns'
import type { SheetRow } from '@/lib/base/tables/sheet'
import { HOST_HEADINGS, isFooter } from '@/lib/evidence/model/host-words'
import { hasDetails, readByLook } from './by-look'
import { type PastedTable, readPastedTable, refuseLongText } from './find-table'
import { type HostInput, readHostCells, readHostRow } from './host-row'
import { checkPackageCount, listsPackages, readListedMembers, readPastedPackages } from './pasted-packages'

/** For titles, repeated headers and a form's unused rows. */
const SPARE_ROWS = 5_000

/** Reads hosts from pasted text, a list of names or a list of objects. */
export function readHosts(input: unknown): HostInput[] {
  if (input === undefined || input === null) return []
  if (typeof input === 'string') return readHostText(input).hosts
  if (!Array.isArray(input)) {
    throw new AppError('invalid-hosts', {
      en: 'Hosts must be text, a list of names or a list of objects.',
      zh: '主机须为文本、名称列表或对象列表。',
    })
  }
  checkCount(input.length)
  const hosts: HostInput[] = []
  for (const [index, item] of input.entries()) {
    const place = { en: `Host ${index + 1}`, zh: `第 ${index + 1} 台主机` }
    if (!isObject(item) && typeof item !== 'string') {
      throw badCell('invalid-hosts', place, {
        en: `${JSON.stringify(item)} is neither a name nor an object.`,
        zh: `${JSON.stringify(item)} 既不是名称也不是对象。`,
      })
    }
    // One text may list many.
    const read = isObject(item) ? [readObject(item, place)] : readItem(item, index + 1)
    checkCount(hosts.length + read.length)
    hosts.push(...read)
  }
  checkPackageCount(hosts)
  return hosts
}

export interface ReadHosts {
  hosts: HostInput[]
  /** The headings that were left out, or `#3` for a column that has none. */
  ignoredColumns: string[]
  /** Of a list of packages, the lines that name none. */
  ignoredLines?: number[]
}

export function readHostText(text: string, evidentHost?: string): ReadHosts {
  refuseLongText(text)
  if (listsPackages(text)) {
    const read = readPastedPackages(text, evidentHost)
    checkCount(read.hosts.length)
    return { ...read, ignoredColumns: [] }
  }
  const table = readPastedTable(text)
  if (table.rows.length > LIMITS.hostsPerTriage + SPARE_ROWS) checkCount(table.rows.length)
  const rows = table.rows.filter((row) => !isFooter(row))
  const ignored = new Set<string>()
  const hosts = table.header
    ? readUnderHeader({ ...table, rows }, table.header, ignored)
    : readByLook({ ...table, rows }, ignored)
  checkCount(hosts.length)
  return { hosts, ignoredColumns: [...ignored] }
}

function readUnderHeader(table: PastedTable, header: SheetRow, ignored: Set<string>): HostInput[] {
  const { columns, rows } = nameColumns(header, table.rows, HOST_HEADINGS)
  if (!columns.includes('host') && !columns.includes('ip')) {
    throw badCell('missing-host-column', linePlace(header.line), {
      en: 'the header has no column for the host. Name one "host" or "ip".',
      zh: '表头中没有主机列。请将其中一列命名为“主机”或“IP”。',
    })
  }
  for (const [at, heading] of header.cells.entries()) {
    if (!columns[at] && table.rows.some((row) => row.cells[at])) ignored.add(heading || `#${at + 1}`)
  }
  const isList = header.cells.length === 1
  return rows.flatMap((row) => {
    const { line, cells, named } = row
    if (cells.join().toLowerCase() === header.cells.join().toLowerCase()) return []
    if (isList)
      return table.bySpaces ? readItem(cells.join(' '), line) : readByLook({ ...table, rows: [row] }, ignored)
    const width = cells.findLastIndex((cell) => cell !== '') + 1
    if (width > columns.length || (table.bySpaces && width > 1 && width < columns.length)) {
      throw badCell('ragged-row', linePlace(line), {
        en: `there are ${width} cells under ${columns.length} headings. Write - for an empty cell, and quote one that holds a separator.`,
        zh: `表头有 ${columns.length} 列，该行却有 ${width} 列。空单元格请填 -，含分隔符的单元格请加引号。`,
      })
    }
    // A form's unused rows hold nothing but their number.
    const isUnused = Object.keys(named).length === 0 && cells.every((cell) => /^\d*$/.test(cell))
    return isUnused ? [] : [readHostRow(row, linePlace(line))]
  })
}

/** One item of a list is one name, spaces and all, unless it plainly says more. */
function readItem(text: string, line: number): HostInput[] {
  const name = cleanCell(text)
  if (name === '') return []
  if (text.includes('\n') && listsPackages(text)) return readPastedPackages(text).hosts
  const table = /[\s,;|，；、]/.test(text.trim()) ? readPastedTable(text) : null
  const isLine = table?.rows.some((row) => hasDetails(row.cells) || (!table.bySpaces && row.cells.length > 1))
  if (!table || !isLine) return [readHostCells(isIp(name) ? { ip: name } : { host: name }, linePlace(line))]
  return readByLook({ ...table, rows: table.rows.map((row) => ({ ...row, line })) }, new Set())
}

function readObject({ packages, purl, ...item }: JsonObject, place: Phrase): HostInput {
  const members = Object.entries(item).filter(
    ([, value]) => value !== null && value !== undefined && value !== '',
  )
  const keys = members.map(([key]) => key)
  const columns = matchColumns(keys, HOST_HEADINGS)
  const cells = members.map(([key, value], at) => {
    // As a number, 2.10 has already become 2.1.
    if (
      columns[at] &&
      (typeof value === 'object' || (typeof value === 'number' && !Number.isInteger(value)))
    ) {
      throw badCell('invalid-hosts', place, {
        en: `"${key}" must be text in quotes, not ${JSON.stringify(value)}.`,
        zh: `“${key}”须为带引号的文本，而不是 ${JSON.stringify(value)}。`,
      })
    }
    return typeof value === 'object' ? '' : cleanCell(String(value))
  })
  return {
    ...readHostRow(nameCells(cells, keys, columns), place),
    ...readListedMembers(packages, purl, place),
  }
}

function checkCount(count: number): void {
  if (count <= LIMITS.hostsPerTriage) return
  throw new AppError('too-many-hosts', {
    en: `A triage holds up to ${LIMITS.hostsPerTriage} hosts, and this is ${count}.`,
    zh: `一次排查最多记录 ${LIMITS.hostsPerTriage} 台主机，本次有 ${count} 台。`,
  })
}
