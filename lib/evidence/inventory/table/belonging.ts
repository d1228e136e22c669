import { cleanCell, wordOf } from '@/lib/base/tables/cells'
import type { Sheet, SheetRow } from '@/lib/base/tables/sheet'
import { remembered } from '@/lib/evidence/matching/remembered'
import { holdsSecret, SYSTEM_HEADING } from '@/lib/evidence/model/host-words'
import { given } from '../identifiers'
import type { Entry, Listing } from '../listing'
import type { ColumnPreview, Field } from '../model'
import type { Table } from './find-tables'
import { columnsWith, isDepartment } from './headings'
import { REMARKS } from './remarks'

// Whose a row's host is, and what else the user keeps of it.

export type Belonging = Pick<Entry, 'unit' | 'system' | 'details'>

const LONGEST_NAME = 200

/** Returns the reader of one table's rows, which takes them in their order. */
export function createBelongingReader(
  { headings, rows }: Table,
  fields: Field[],
  listing: Listing,
): (row: SheetRow, place: string) => Belonging {
  const valueIn = remembered((cell) => given(cleanCell(cell)) ?? undefined)
  const [units, details] = [columnsWith(fields, 'unit'), columnsWith(fields, 'detail')]
  const named = columnsWith(fields, 'host').filter((at) => SYSTEM_HEADING.test(wordOf(headings[at] ?? '')))
  const systems = [...columnsWith(fields, 'system'), ...named]
  const wasMerged = units.length === 1 && headsGroups(rows, units[0] ?? -1)
  let above: Belonging = {}

  function readDetails({ cells }: SheetRow, place: string): Belonging['details'] {
    const kept = new Map<string, string>()
    for (const at of details) {
      const [heading, value] = [headings[at] || `#${at + 1}`, valueIn(cells[at] ?? '')]
      if (value && holdsSecret(value)) listing.note(REMARKS.secretDetail, place)
      else if (value) kept.set(kept.has(heading) ? `${heading} #${at + 1}` : heading, value)
    }
    return kept.size > 0 ? Object.fromEntries(kept) : undefined
  }

  return (row, place) => {
    const first = (columns: number[]): string | undefined =>
      columns.map((at) => valueIn(row.cells[at] ?? '')).find(Boolean)
    const isBlank = (columns: number[]): boolean => columns.every((at) => !row.cells[at]?.trim())
    const own = { unit: first(units), system: first(systems), details: readDetails(row, place) }
    if (own.unit && own.unit.length > LONGEST_NAME) {
      listing.note(REMARKS.longUnit, place)
      own.unit = undefined
    }
    if (wasMerged && isBlank(units) && above.unit) {
      listing.note(REMARKS.merged, place)
      own.unit = above.unit
      if (isBlank(systems)) own.system = above.system
    }
    above = own
    return own
  }
}

/**
 * Whether the column was merged before the file was saved as text: it starts filled, no name stands twice in a
 * row, and several have blanks below. Elsewhere a blank may be a host that nobody has claimed.
 */
function headsGroups(rows: SheetRow[], column: number): boolean {
  const cells = rows
    .filter((row) => row.cells.filter((cell) => cell.trim()).length > 1)
    .map((row) => row.cells[column]?.trim() ?? '')
  if (!cells[0] || cells.some((cell, at) => cell !== '' && cell === cells[at - 1])) return false
  return cells.filter((cell, at) => cell !== '' && cells[at + 1] === '').length > 1
}

const ORGANISATION =
  /(局|院|校|所|站|委|馆|中心|公司|大学|中学|小学|本级|机关|hospital|office|school|branch)$/i

/** A wrong guess loses nothing: a name that is no unit's is shown, and its hosts count in the whole. */
export function areNamedAfterUnits(sheets: Sheet[]): boolean {
  const named = sheets.filter(({ name }) => ORGANISATION.test(name.trim())).length
  return named > 1 && named * 2 >= sheets.length
}

/** A department does not: on a unit's own sheet it is a part of that unit. */
export function namesUnit(columns: ColumnPreview[]): boolean {
  return columns.some(({ field, heading }) => field === 'unit' && !isDepartment(heading))
}

/** The components from `first` on are those of the sheet. */
export function giveToSheet({ name }: Sheet, first: number, listing: Listing): void {
  for (const component of listing.components.slice(first)) component.unit = cleanCell(name)
  listing.warn({
    en: 'The sheets seem to be named after units, so each sheet’s name was taken as the unit of its hosts.',
    zh: '各工作表似以单位命名，已将工作表名作为其中主机的所属单位。',
  })
}
