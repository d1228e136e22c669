import { z } from 'zod'
import { jsonColumn } from '@/lib/platform/db/json-column'

const columnSchema = z.object({
  /** Counted from 0. */
  index: z.int(),
  /** The headings above it, from the top, joined by " / ". */
  heading: z.string(),
  /** Those of its drop-down list. */
  choices: z.array(z.string()),
})
export type Column = z.infer<typeof columnSchema>

/** Where a table is in a workbook. Rows are numbered as a spreadsheet does. */
const layoutSchema = z.object({
  sheet: z.string(),
  columns: z.array(columnSchema),
  /** The first row to fill, and how many empty ones there are from it on. */
  start: z.int(),
  room: z.int(),
})
export type Layout = z.infer<typeof layoutSchema>

export const storedTable = {
  layout: jsonColumn('NoticeTable.layoutJson', layoutSchema),
  /** For each column a field, or `null` to leave it alone. */
  mapping: jsonColumn('NoticeTable.mappingJson', z.array(z.string().nullable())),
}
