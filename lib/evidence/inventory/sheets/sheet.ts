import { AppError } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import type { VersionDoubt } from '@/lib/evidence/model/component'

export interface SheetRow {
  /** As a spreadsheet numbers it. */
  line: number
  /** As written. May have holes. */
  cells: string[]
  /** By column, for the cells that are stored as numbers or dates. */
  doubts?: Record<number, VersionDoubt | undefined>
  /** The columns of formulas that were saved with no result. */
  uncalculated?: number[]
  hidden?: boolean
}

export interface Sheet {
  /** Empty for a text file. */
  name: string
  /** `null` for a workbook, whose cells cannot slip into another column. */
  separator: string | null
  /** Only those that hold something. */
  rows: SheetRow[]
}

/** For titles, headers and notes. */
export const SPARE_ROWS = 1_000
export const MAX_ROWS = LIMITS.inventoryComponents + SPARE_ROWS
export const MAX_CELLS = 30_000_000
export const MAX_COLUMNS = 1_000

export function tooManyCells(): AppError {
  const [columns, cells] = [MAX_COLUMNS, MAX_CELLS].map((limit) => limit.toLocaleString('en'))
  return new AppError('too-many-cells', {
    en: `A sheet may have up to ${columns} columns, and a file up to ${cells} cells. Remove the columns that are not needed.`,
    zh: `工作表最多 ${columns} 列，整个文件最多 ${cells} 个单元格。请删除不需要的列。`,
  })
}

export function placeOf(sheet: Sheet, line: number): string {
  return sheet.name ? `${sheet.name}!${line}` : `#${line}`
}
