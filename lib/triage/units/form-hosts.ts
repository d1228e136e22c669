import { AppError } from '@/lib/base/errors'
import { verbatim } from '@/lib/base/language'
import type { Sheet } from '@/lib/evidence/inventory/sheets/sheet'
import { headerLine } from '@/lib/triage/rules/exchange/sheet-rows'
import { cleanCell } from '@/lib/triage/rules/host-input/cells'
import {
  type Cells,
  checkLeftOut,
  columnsOf,
  type HostInput,
  hostOf,
} from '@/lib/triage/rules/host-input/columns'

import { attempt, cellOf, type Fault, noResult } from './form-faults'

/** The rows of a form's Hosts sheet. A blank status is unknown, whatever the answer. */
export function hostsOf(sheet: Sheet, faults: Fault[]): HostInput[] {
  const cleaned = sheet.rows.map(({ cells }) => Array.from(cells, (cell) => cleanCell(cell ?? '')))
  const at = headerLine(cleaned)
  const header = cleaned[at]
  if (!header) {
    const message = {
      en: 'this sheet has no headings such as Host and Status',
      zh: '该工作表有内容，但没有“主机”“状态”等表头',
    }
    if (cleaned.some((cells) => cells.some(Boolean))) faults.push({ cell: sheet.name, message })
    return []
  }
  const columns = columnsOf(header)
  const nowhere = verbatim('')
  return sheet.rows.flatMap((row, index) => {
    const cells = cleaned[index] ?? []
    const kept = columns.flatMap((column, place) => (column && cells[place] ? [[column, cells[place]]] : []))
    if (index <= at || (kept.length === 0 && !row.uncalculated?.length)) return []
    // Each cell alone first, so that all of a row's faults are named, each at its own column.
    const good = columns.map(
      (column, place) =>
        !column ||
        attempt(faults, cellOf(sheet, row, place), null, () => {
          if (row.uncalculated?.includes(place)) throw noResult()
          if (column === 'version' && row.doubts?.[place]) {
            throw new AppError('invalid-form', {
              en: 'the version is stored as a number or a date; type it again as text',
              zh: '版本被存成了数字或日期，请以文本重新填写',
            })
          }
          if (column !== 'host') hostOf({ host: 'host', [column]: cells[place] }, nowhere)
        }),
    )
    const hosts: HostInput[] = []
    if (good.every(Boolean)) {
      attempt(faults, cellOf(sheet, row, 0), null, () => {
        const host = hostOf(Object.fromEntries(kept) as Cells, nowhere)
        const leftOut = cells.flatMap((cell, place): [string, string][] =>
          columns[place] ? [] : [[header[place] || `#${place + 1}`, cell]],
        )
        checkLeftOut(host, leftOut, nowhere)
        hosts.push({ ...host, status: host.status ?? 'unknown' })
      })
    }
    return hosts
  })
}
