import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { cleanCell, wordOf } from '@/lib/base/tables/cells'
import { describePlace, type Sheet, type SheetRow } from '@/lib/base/tables/sheet'
import { isSecretHeading } from '@/lib/evidence/model/host-words'
import { findReader } from '../formats/list'
import { idsIn } from '../identifiers'
import { type Listing, ONLY_FINDINGS } from '../listing'
import type { ColumnPreview, Corrections, Field, Format, Mapping, TablePreview } from '../model'
import { areNamedAfterUnits, giveToSheet, namesUnit } from './belonging'
import { findTables, holdsData, type Table } from './find-tables'
import { guessFields, warningOfPairing } from './headings'
import { isSerialHeading, readRows } from './read-rows'
import { REMARKS } from './remarks'
import { isSystemHeading } from './shorthand'

const SAMPLES = { count: 3, length: 60, rows: 200 }
const ONLY_IDS = /^\s*(?:(?:(?:CVE|CNN?VD)-\d{4,6}-\d{3,19}|GHSA(?:-\w{4}){3})(?:[\s,;，；、|]+|$))+$/i
const DEALT_WITH =
  /fix|patch|resolv|ignor|exclu|accept|false|remark|note|comment|修复|整改|处置|忽略|排除|误报|不受|备注/i
const FLAW_NAME = /^((漏洞|风险|弱点|脆弱性)(名称?|标题)|漏洞|(vuln(erability)?|nvt|finding)(name|title))$/
const NAMING_FIELDS: Field[] = ['host', 'ip', 'product', 'purl', 'cpe']

export interface TablesRead {
  /** Those whose columns can be mapped, which those of a scanner's export cannot. */
  tables: TablePreview[]
  /** The scanner whose export it is. */
  exportOf: Format | null
  /** Some table has a column for hosts or software. */
  isUsable: boolean
}

export interface Choices {
  mapping: Mapping
  corrections: Corrections
}

export function readTables(sheets: Sheet[], choices: Choices, listing: Listing): TablesRead {
  const { mapping } = choices
  const read: TablesRead = { tables: [], exportOf: null, isUsable: false }
  const isOneAUnit = areNamedAfterUnits(sheets)
  for (const sheet of sheets) {
    const { tables, above } = findTables(sheet)
    leaveOut(sheet, above, tables.length === 0, listing)
    for (const table of tables) {
      const reader = findReader((each) => each.table?.recognises(table))
      if (reader) {
        reader.table?.read(table, listing)
        Object.assign(read, { exportOf: reader.format, isUsable: true })
        continue
      }
      const corrections = withEarlier(mapping[read.tables.length + 1] ?? {}, table, choices.corrections)
      const preview = previewOf(table, corrections)
      read.tables.push(preview)
      const fields = preview.columns.map(({ field }) => field)
      if (preview.skip) listing.warn(skipped(table))
      else if (!fields.some((field) => NAMING_FIELDS.includes(field)))
        leaveOut(sheet, table.rows, true, listing)
      else {
        read.isUsable = true
        warnOfColumns(preview.columns, listing)
        const pairing = warningOfPairing(table.headings, fields)
        if (pairing) listing.warn(pairing)
        const systems = table.headings.flatMap((heading, at) => {
          const isLeft = fields[at] === 'ignore' && !corrections.columns?.[at + 1]
          return isSystemHeading(heading) && (['host', 'system'].includes(fields[at] ?? '') || isLeft)
            ? [at]
            : []
        })
        const label = sheets.length > 1 ? `${listing.label} ${sheet.name}` : listing.label
        const first = listing.components.length
        readRows(table, fields, systems, label, listing)
        if (isOneAUnit && !namesUnit(preview.columns)) giveToSheet(sheet, first, listing)
      }
    }
  }
  checkMapping(mapping, read.tables)
  return read
}

function withEarlier(chosen: Mapping[string], { headings }: Table, earlier: Corrections): Mapping[string] {
  const columns = headings.flatMap((heading, at) => {
    const known = earlier.find((each) => wordOf(each.heading) === wordOf(heading))
    return known ? [[at + 1, known.field]] : []
  })
  return { ...chosen, columns: { ...Object.fromEntries(columns), ...chosen.columns } }
}

function previewOf({ sheet, headerLine, headings, rows }: Table, corrections: Mapping[string]): TablePreview {
  const guessed = guessFields(headings).map((field, at) =>
    field === 'ignore' && holdsFindings(headings[at] ?? '', rows, at) ? 'findings' : field,
  )
  // A row of another width may have shifted, and would show a password under another heading.
  const top = rows.slice(0, SAMPLES.rows)
  const hasSecret = headings.some(isSecretHeading)
  const sound = top.filter(
    ({ cells }) =>
      !hasSecret ||
      !sheet.separator ||
      (cells.length === headings.length && !cells.some((cell) => cell.includes('\n'))),
  )
  const columns = headings.map((heading, at): ColumnPreview => {
    // A heading that spans two columns stands only above the first.
    if (isSecretHeading(headings.findLast((each, before) => before <= at && each !== '') ?? '')) {
      return { heading, field: 'ignore', secret: true, samples: [] }
    }
    const values = sound.map(({ cells }) => cleanCell((cells[at] ?? '').slice(0, SAMPLES.length)))
    const samples = [...new Set(values.filter(Boolean))].slice(0, SAMPLES.count)
    return {
      heading,
      field: corrections.columns?.[at + 1] ?? guessed[at] ?? 'ignore',
      secret: false,
      samples,
    }
  })
  return {
    sheet: sheet.name,
    headerRow: headerLine,
    rows: rows.length,
    skip: corrections.skip ?? false,
    columns,
  }
}

/**
 * Scanners put ids under "Name" or "NVT OID" too, or inside a flaw's name.
 * A column of flaws that were dealt with is no finding.
 */
function holdsFindings(heading: string, rows: SheetRow[], at: number): boolean {
  if (DEALT_WITH.test(heading)) return false
  if (FLAW_NAME.test(wordOf(heading).replace(/\(.*\)$|\*/g, '')))
    return rows.some(({ cells }) => idsIn(cells[at] ?? '').length > 0)
  return rows.some(({ cells }) => ONLY_IDS.test(cells[at] ?? ''))
}

function warnOfColumns(columns: ColumnPreview[], listing: Listing): void {
  const named = (keep: (column: ColumnPreview) => boolean): string[] =>
    columns
      .filter((column) => column.heading && keep(column))
      .map(({ heading }) => heading.slice(0, SAMPLES.length))
  const secret = named((column) => column.secret)
  const unused = named(
    ({ field, samples, heading }) => field === 'ignore' && samples.length > 0 && !isSerialHeading(heading),
  )
  if (secret.length > 0) {
    listing.warn({
      en: `Columns of passwords or keys are never read or stored: ${secret.join(', ')}.`,
      zh: `密码、密钥列一律不读取、不保存：${secret.join('、')}。`,
    })
  }
  if (unused.length > 0) {
    listing.warn({
      en: `Columns that were not read: ${unused.join(', ')}.`,
      zh: `未读取的列：${unused.join('、')}。`,
    })
  }
  if (columns.some(({ field }) => field === 'findings')) listing.warn(ONLY_FINDINGS)
}

/** Titles and instructions are no loss, but a row with an address or a version is. */
function leaveOut(sheet: Sheet, rows: SheetRow[], isWholeTable: boolean, listing: Listing): void {
  const lost = isWholeTable && rows.some(holdsData) ? rows : rows.filter(holdsData)
  for (const { line } of lost) listing.unread(REMARKS.noHeader, describePlace(sheet, line))
  if (!isWholeTable || rows.length === 0 || !sheet.name) return
  listing.warn({
    en: `The sheet “${sheet.name}” was left out: no column for hosts or software was found.`,
    zh: `工作表“${sheet.name}”未导入：没有找到主机列或软件列。`,
  })
}

function skipped({ sheet, headerLine, rows }: Table): Phrase {
  const place = describePlace(sheet, headerLine)
  return {
    en: `The table at ${place} was left out on request (rows: ${rows.length}).`,
    zh: `已按要求跳过 ${place} 处的表格（共 ${rows.length} 行）。`,
  }
}

function checkMapping(mapping: Mapping, tables: TablePreview[]): void {
  for (const [number, { columns = {} }] of Object.entries(mapping)) {
    const width = tables[Number(number) - 1]?.columns.length
    if (width !== undefined && Object.keys(columns).every((column) => Number(column) <= width)) continue
    throw new AppError('invalid-mapping', {
      en: `The mapping for table ${number} names a table or a column that the file does not have. See the preview.`,
      zh: `列映射中表格 ${number} 所指的表格或列在文件中不存在，请对照预览。`,
    })
  }
}
