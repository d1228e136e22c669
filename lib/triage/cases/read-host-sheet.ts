import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { openFile } from '@/lib/base/tables/read-file'
import { readCsv } from '@/lib/base/tables/read-text'
import { type GivenOrRefused, readReturnedRows, splitByPart } from '@/lib/triage/rules/exchange/sheet-rows'
import { checkHostRows, countHostHeadings } from '@/lib/triage/rules/host-input/find-table'
import { checkHostCount } from '@/lib/triage/rules/hosts/host-table'
import type { UnitName } from '@/lib/triage/rules/units'

export interface ReturnedFile {
  parts: { unit: UnitName | null; rows: GivenOrRefused[] }[]
  problems: Phrase[]
}

const EXPECTED = { en: 'A host sheet is an xlsx or CSV file.', zh: '主机表应为 xlsx 或 CSV 文件。' }

/** A returned host sheet, by part. `known` is how many rows the triage's tables hold now. */
export async function readHostSheet(
  bytes: Uint8Array,
  { id, units, known }: { id: string; units: UnitName[]; known: number },
): Promise<ReturnedFile> {
  const content = await openFile(bytes, EXPECTED)
  const sheets = typeof content === 'string' ? [readCsv(content, countHostHeadings)] : content
  checkHostRows(sheets, known + LIMITS.hostsPerTriage)
  const returned = readReturnedRows(sheets)
  const { parts, problems } = splitByPart(id, units, returned.rows)
  for (const { rows } of parts) checkHostCount(rows.filter((row) => 'given' in row))
  return { parts, problems: [...returned.problems, ...problems] }
}
