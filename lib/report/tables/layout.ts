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

/** Where a table is on its sheet. Rows are numbered as a spreadsheet does. */
const layoutSchema = z.object({
  sheet: z.string(),
  columns: z.array(columnSchema),
  /** How many rows under the headings hold an example or other content. They stay as they are. */
  kept: z.int(),
  /** The first row to fill, and how many there are from it on. */
  start: z.int(),
  room: z.int(),
})
export type Layout = z.infer<typeof layoutSchema>

/** For each sheet and each of its columns a field, or `null` to leave it alone. */
export const mappingSchema = z.array(z.array(z.string().nullable()))
export type Mapping = z.infer<typeof mappingSchema>

export const storedTable = {
  layouts: jsonColumn('NoticeTable.layoutJson', z.array(layoutSchema)),
  mapping: jsonColumn('NoticeTable.mappingJson', mappingSchema),
}
