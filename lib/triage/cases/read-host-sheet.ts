import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { readSheets } from '@/lib/evidence/inventory/sheets/read-sheets'
import { splitByPart } from '@/lib/triage/rules/exchange/sheet-parts'
import {
  type GivenOrRefused,
  readReturnedRows,
  selectReturnedSheets,
} from '@/lib/triage/rules/exchange/sheet-rows'
import { checkHostCount } from '@/lib/triage/rules/host-table'
import type { UnitName } from '@/lib/triage/rules/units'

export interface ReturnedFile {
  parts: { unit: UnitName | null; rows: GivenOrRefused[] }[]
  problems: Phrase[]
}

/** A returned host sheet, by part. `known` is how many rows the triage's tables hold now. */
export async function readHostSheet(
  bytes: Uint8Array,
  { id, units, known }: { id: string; units: UnitName[]; known: number },
): Promise<ReturnedFile> {
  const returned = selectReturnedSheets(await readSheets(bytes, known + LIMITS.hostsPerTriage))
  const split = splitByPart(id, units, returned.sheets)
  const parts = split.parts.map(({ unit, sheets }) => ({ unit, rows: readReturnedRows(sheets) }))
  for (const { rows } of parts) checkHostCount(rows.filter((row) => 'given' in row))
  return { parts, problems: [...returned.problems, ...split.problems] }
}
