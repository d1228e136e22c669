import { z } from 'zod'
import { AppError } from '../errors'
import { LIMITS } from '../limits'

/** A spreadsheet stored the cell as a number or a date, so 2.10 may have become 2.1. */
export const versionDoubtSchema = z.object({
  cause: z.enum(['number', 'date']),
  /** Every version that the cell may have held. Empty when that cannot be told. */
  readings: z.array(z.string()),
})
export type VersionDoubt = z.infer<typeof versionDoubtSchema>

export interface SheetRow {
  /** As a spreadsheet numbers it. */
  line: number
  /** As written. May have holes. */
  cells: string[]
  /** By column, for the cells that are stored as numbers or dates. */
  doubts?: Record<number, VersionDoubt | undefined>
  /** By column, the whole value of the dates that have a time of day. */
  moments?: Record<number, string | undefined>
  /** The columns of formulas that were saved with no result. */
  uncalculated?: number[]
  hidden?: boolean
}

export interface Sheet {
  /** Empty for a text file. */
  name: string
  /** `null` for a workbook, whose cells cannot slip into another column. With a space, an empty cell leaves no trace. */
  separator: string | null
  /** Only those that hold something. */
  rows: SheetRow[]
}

/** For titles, headers and notes. */
export const SPARE_ROWS = 1_000
export const MAX_ROWS = LIMITS.inventoryComponents + SPARE_ROWS
export const MAX_CELLS = 30_000_000
export const MAX_COLUMNS = 1_000

export function tooManyComponents(): AppError {
  const limit = LIMITS.inventoryComponents.toLocaleString('en')
  return new AppError('too-many-components', {
    en: `An inventory holds up to ${limit} components, and this file has more. Split it.`,
    zh: `一份资产台账最多包含 ${limit} 个组件，该文件已超出。请拆分后导入。`,
  })
}

export function tooManyCells(): AppError {
  const [columns, cells] = [MAX_COLUMNS, MAX_CELLS].map((limit) => limit.toLocaleString('en'))
  return new AppError('too-many-cells', {
    en: `A sheet may have up to ${columns} columns, and a file up to ${cells} cells. Remove the columns that are not needed.`,
    zh: `工作表最多 ${columns} 列，整个文件最多 ${cells} 个单元格。请删除不需要的列。`,
  })
}

export function encryptedWorkbook(): AppError {
  return new AppError('encrypted-file', {
    en: 'The workbook has a password. Open it and save a copy without one.',
    zh: '工作簿设有密码。请打开后另存一份不带密码的副本。',
  })
}

export function describePlace(sheet: Sheet, line: number): string {
  return sheet.name ? `${sheet.name}!${line}` : `#${line}`
}
