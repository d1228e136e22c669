import { AppError, isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { shortened } from '@/lib/base/problems'
import { badCell, cleanCell, isBlank } from '../host-input/cells'
import {
  type Cells,
  type Column,
  checkLeftOut,
  columnsOf,
  type HostInput,
  hostOf,
} from '../host-input/columns'
import { KEY_HEADING, type RowKey, readRowKey } from './row-key'

export type Sheet = { name: string; rows: string[][] }

interface ReturnedRow {
  place: Phrase
  key: RowKey | null
  cells: Cells
  /** The sheet has a version column, so an empty cell there was left or made empty. */
  hasVersionColumn: boolean
  /** Throws if the row cannot be taken. */
  read(): HostInput
}

/** A row that has been read, as plain data. */
export type GivenOrRefused = Pick<ReturnedRow, 'place' | 'key' | 'hasVersionColumn'> &
  ({ given: HostInput } | { refusal: Phrase })

const STATUS_COLUMNS: Column[] = ['status', 'isAffected', 'isFixed', 'isMitigated']

/** -1 if there is none. */
export function headerLine(rows: string[][]): number {
  return rows.findIndex((cells) => {
    const columns = columnsOf(cells).filter(Boolean)
    return columns.length > 1 && (columns.includes('host') || columns.includes('ip'))
  })
}

export function readReturnedRows(sheets: Sheet[]): GivenOrRefused[] {
  return sheets
    .flatMap((sheet) => readRows(sheet, sheets.length > 1))
    .map(({ cells: _, read, ...row }) => {
      try {
        return { ...row, given: read() }
      } catch (error) {
        return { ...row, refusal: refusalAt(row.place, error) }
      }
    })
}

export function refusalAt(place: Phrase, error: unknown): Phrase {
  if (!isAppError(error)) throw error
  const { phrase } = error
  return shortened(
    phrase.en.startsWith(place.en) ? phrase : badCell('invalid-hosts', place, phrase).phrase,
    400,
  )
}

function readRows({ name, rows }: Sheet, isOneOfSeveral: boolean): ReturnedRow[] {
  const cleaned = rows.map((cells) => cells.map(cleanCell))
  const at = headerLine(cleaned)
  const header = cleaned[at]
  if (!header) return []
  const columns = columnsOf(header)
  const keys = cleaned.map((cells) => cells.map(readRowKey).find((each) => each !== null) ?? null)
  const isExported = keys.some(Boolean) || Object.values(KEY_HEADING).some((text) => header.includes(text))
  return cleaned.flatMap((line, number) => {
    const kept = columns.flatMap((column, index) => (column && line[index] ? [[column, line[index]]] : []))
    if (number <= at || kept.length === 0) return []
    const sheet = isOneOfSeveral ? `${name} ` : ''
    const place = { en: `${sheet}Row ${number + 1}`, zh: `${sheet}第 ${number + 1} 行` }
    const cells: Cells = Object.fromEntries(kept)
    const read = (): HostInput => {
      const host = hostOf(cells, place)
      const leftOut = header.flatMap((heading, index): [string, string][] =>
        columns[index] ? [] : [[heading || `#${index + 1}`, line[index] ?? '']],
      )
      checkLeftOut(host, leftOut, place)
      if (!isExported && !host.status) throw saysNothing(place, host)
      return host
    }
    return [{ place, key: keys[number] ?? null, cells, hasVersionColumn: columns.includes('version'), read }]
  })
}

/**
 * The tabs that answer this triage: those with row keys, or with statuses such as "fixed". An asset sheet has
 * the same headings, and would overwrite the versions on record without being matched.
 */
export function selectReturnedSheets(all: Sheet[]): { sheets: Sheet[]; problems: Phrase[] } {
  const tabs = all
    .map((sheet) => ({ sheet, rows: readRows(sheet, false) }))
    .filter(({ rows }) => rows.length > 0)
  if (tabs.length === 0) {
    throw new AppError('no-host-rows', {
      en: 'The file has no rows under headings such as Host and Status.',
      zh: '文件中没有找到“主机”“状态”等表头及其下的数据行。',
    })
  }
  const foreign = tabs.filter(({ rows }) => !isReturned(rows)).map(({ sheet }) => sheet)
  if (foreign.length === tabs.length) {
    throw new AppError('not-a-host-sheet', {
      en: 'This is not a returned host sheet: it has neither row keys nor statuses such as “fixed”. Nothing was changed. For an asset sheet, use “Compare with an inventory”.',
      zh: '该文件不是反馈的主机表：其中既没有行标识，也没有“已修复”等排查状态。本次未作修改。如为资产台账，请使用“比对资产台账”。',
    })
  }
  return {
    sheets: all.filter((sheet) => !foreign.includes(sheet)),
    problems: foreign.map(({ name }) => ({
      en: `The tab “${name}” is not a returned host sheet. For an asset sheet, use “Compare with an inventory”.`,
      zh: `工作表“${name}”不是反馈的主机表。如为资产台账，请使用“比对资产台账”。`,
    })),
  }
}

/** A ledger may have a status column too, which says "in use" or "retired". */
function isReturned(rows: ReturnedRow[]): boolean {
  if (rows.some(({ key }) => key)) return true
  const stated = rows.filter(({ cells }) => STATUS_COLUMNS.some((column) => !isBlank(cells[column] ?? '')))
  return stated.length > 0 && stated.filter(hasTriageStatus).length * 2 >= stated.length
}

function hasTriageStatus({ cells, place }: ReturnedRow): boolean {
  const statuses = Object.fromEntries(STATUS_COLUMNS.map((column) => [column, cells[column]]))
  try {
    return hostOf({ ...statuses, host: 'any' }, place).status !== undefined
  } catch (error) {
    if (isAppError(error)) return error.code === 'conflicting-status'
    throw error
  }
}

function saysNothing(place: Phrase, { host }: HostInput): AppError {
  return badCell('missing-status', place, {
    en: `${host} has neither a status nor a row key.`,
    zh: `${host} 既没有状态，也没有行标识。`,
  })
}
