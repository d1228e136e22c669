import { AppError } from '@/lib/base/errors'
import { verbatim } from '@/lib/base/language'
import type { Table } from '@/lib/base/tables/columns'
import type { Sheet } from '@/lib/base/tables/sheet'
import type { HostColumn } from '@/lib/evidence/model/host-words'
import { type HostInput, readHostCells, readHostRow } from '@/lib/triage/rules/host-input/host-row'
import { attempt, cellOf, type Fault, noResult } from './faults'
import { isFiller } from './words'

export type HostRow = Table<HostColumn>['rows'][number]

/** Whether it holds no more than a clerk's 无. */
export function isEmptyRow({ named, uncalculated }: HostRow): boolean {
  return Object.values(named).every(isFiller) && !uncalculated?.length
}

/** `null` if it has faults. A blank status is unknown, whatever the answer. */
export function readFormHost(
  sheet: Sheet,
  { columns }: Table<HostColumn>,
  row: HostRow,
  faults: Fault[],
): HostInput | null {
  const nowhere = verbatim('')
  const { justification, ...rest } = row.named
  const named = isFiller(justification ?? '') ? rest : row.named
  // Each cell alone first, so that all of a row's faults are named, each at its own column.
  const before = faults.length
  for (const [at, column] of columns.entries()) {
    if (!column) continue
    attempt(faults, cellOf(sheet, row, at), null, () => {
      if (row.uncalculated?.includes(at)) throw noResult()
      if (column === 'version' && row.doubts?.[at]) {
        throw new AppError('invalid-form', {
          en: 'the version is stored as a number or a date; type it again as text',
          zh: '版本被存成了数字或日期，请以文本重新填写',
        })
      }
      if (column !== 'host') readHostCells({ host: 'host', [column]: row.cells[at] }, nowhere)
    })
  }
  if (faults.length > before) return null
  let host: HostInput | null = null
  attempt(faults, cellOf(sheet, row, Math.max(0, columns.indexOf('host'))), null, () => {
    const read = readHostRow({ ...row, named }, nowhere)
    host = { ...read, status: read.status ?? 'unknown' }
  })
  return host
}
