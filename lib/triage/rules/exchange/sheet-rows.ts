import { AppError, isAppError } from '@/lib/base/errors'
import { addToGroup } from '@/lib/base/groups'
import { type Phrase, verbatim } from '@/lib/base/language'
import { shortened } from '@/lib/base/problems'
import { badCell, cleanCell, isBlank, wordOf } from '@/lib/base/tables/cells'
import type { Table } from '@/lib/base/tables/columns'
import type { Sheet } from '@/lib/base/tables/sheet'
import type { HostColumn } from '@/lib/evidence/model/host-words'
import { findHostTable } from '../host-input/find-table'
import { type Cells, type HostInput, readHostCells, readHostRow } from '../host-input/host-row'
import type { UnitName } from '../units'
import { OWN_PART } from '../wording/units'
import { digestOf, KEY_HEADING, type RowKey, readRowKey, scopeOf } from './row-key'

/** A row that has been read, as plain data. */
export type GivenOrRefused = {
  place: Phrase
  key: RowKey | null
  /** What its Unit column says. */
  unit: string
  /** The sheet has a version column, so an empty cell there was left or made empty. */
  hasVersionColumn: boolean
} & ({ given: HostInput } | { refusal: Phrase })

const STATUS_COLUMNS: HostColumn[] = ['status', 'isAffected', 'isFixed', 'isMitigated']

/**
 * Reads the tabs that answer this triage: those with row keys, or with statuses such as "fixed". An asset sheet
 * has the same headings, and would overwrite the versions on record without being matched.
 */
export function readReturnedRows(sheets: Sheet[]): { rows: GivenOrRefused[]; problems: Phrase[] } {
  const tabs = sheets.flatMap((sheet) => {
    const table = findHostTable(sheet)
    const rows = table?.rows.filter(({ named }) => Object.keys(named).length > 0) ?? []
    return table && rows.length > 0 ? [{ ...table, rows, name: sheet.name }] : []
  })
  if (tabs.length === 0) {
    throw new AppError('no-host-rows', {
      en: 'The file has no rows under headings such as Host and Status.',
      zh: '文件中没有找到“主机”“状态”等表头及其下的数据行。',
    })
  }
  const foreign = tabs.filter((tab) => !isReturned(tab))
  if (foreign.length === tabs.length) {
    throw new AppError('not-a-host-sheet', {
      en: 'This is not a returned host sheet: it has neither row keys nor statuses such as “fixed”. Nothing was changed. For an asset sheet, use “Compare with an inventory”.',
      zh: '该文件不是反馈的主机表：其中既没有行标识，也没有“已修复”等排查状态。本次未作修改。如为资产台账，请使用“比对资产台账”。',
    })
  }
  const isOneOfSeveral = sheets.length - foreign.length > 1
  return {
    rows: tabs.flatMap((tab) =>
      foreign.includes(tab) ? [] : readTab(tab, isOneOfSeveral ? `${tab.name} ` : ''),
    ),
    problems: foreign.map(({ name }) => ({
      en: `The tab “${name}” is not a returned host sheet. For an asset sheet, use “Compare with an inventory”.`,
      zh: `工作表“${name}”不是反馈的主机表。如为资产台账，请使用“比对资产台账”。`,
    })),
  }
}

/** A row belongs where its key says, and a new one where its Unit column says. */
export function splitByPart(
  vulnerabilityId: string,
  units: UnitName[],
  rows: GivenOrRefused[],
): { parts: { unit: UnitName | null; rows: GivenOrRefused[] }[]; problems: Phrase[] } {
  if (units.length === 0) return { parts: [{ unit: null, rows }], problems: [] }
  const byKey = new Map(units.map((unit) => [digestOf(scopeOf(vulnerabilityId, unit)), unit]))
  const byName = new Map<string, UnitName | null>([
    ...['', OWN_PART.en, OWN_PART.zh].map((name): [string, null] => [wordOf(name), null]),
    ...units.map((unit): [string, UnitName] => [wordOf(cleanCell(unit.name)), unit]),
  ])
  const parts = new Map<UnitName | null, GivenOrRefused[]>()
  const problems: Phrase[] = []
  for (const row of rows) {
    const named = byName.get(wordOf(row.unit))
    const owner = row.key ? (byKey.get(row.key.vulnerability) ?? null) : named
    if (named && row.key?.vulnerability === digestOf(vulnerabilityId)) {
      // The sheet went out before the triage was sent to the row's unit.
      const vulnerability = digestOf(scopeOf(vulnerabilityId, named))
      addToGroup(parts, named, { ...row, key: { ...row.key, vulnerability } })
    } else if (owner === undefined) {
      const problem = { en: `this triage has no unit “${row.unit}”.`, zh: `本次排查没有单位“${row.unit}”。` }
      problems.push(badCell('unknown-unit', row.place, problem).phrase)
    } else addToGroup(parts, owner, row)
  }
  return { parts: [...parts].map(([unit, own]) => ({ unit, rows: own })), problems }
}

export function refusalAt(place: Phrase, error: unknown): Phrase {
  if (!isAppError(error)) throw error
  const { phrase } = error
  return shortened(
    phrase.en.startsWith(place.en) ? phrase : badCell('invalid-hosts', place, phrase).phrase,
    400,
  )
}

function readTab({ header, columns, rows }: Table<HostColumn>, prefix: string): GivenOrRefused[] {
  const keys = rows.map(({ cells }) => cells.map(readRowKey).find(Boolean) ?? null)
  const isExported =
    keys.some(Boolean) || Object.values(KEY_HEADING).some((text) => header.cells.includes(text))
  const unitColumn = columns.indexOf('unit')
  const hasVersionColumn = columns.includes('version')
  return rows.map((row, at) => {
    const place = { en: `${prefix}Row ${row.line}`, zh: `${prefix}第 ${row.line} 行` }
    const about = { place, key: keys[at] ?? null, unit: row.cells[unitColumn] ?? '', hasVersionColumn }
    try {
      const given = readHostRow(row, place)
      if (!isExported && !given.status) throw saysNothing(place, given)
      return { ...about, given }
    } catch (error) {
      return { ...about, refusal: refusalAt(place, error) }
    }
  })
}

/** A ledger may have a status column too, which says "in use" or "retired". */
function isReturned({ rows }: Table<HostColumn>): boolean {
  if (rows.some(({ cells }) => cells.some(readRowKey))) return true
  const stated = rows.filter(({ named }) => STATUS_COLUMNS.some((column) => !isBlank(named[column] ?? '')))
  return stated.length > 0 && stated.filter(({ named }) => hasTriageStatus(named)).length * 2 >= stated.length
}

function hasTriageStatus(named: Cells): boolean {
  const statuses = Object.fromEntries(STATUS_COLUMNS.map((column) => [column, named[column]]))
  try {
    return readHostCells({ ...statuses, host: 'any' }, verbatim('')).status !== undefined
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
