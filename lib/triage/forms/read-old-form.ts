import { cleanCell } from '@/lib/base/tables/cells'
import type { Sheet } from '@/lib/base/tables/sheet'
import { findHostTable } from '@/lib/triage/rules/host-input/find-table'
import { cellOf, type Fault, NO_HEADINGS, noResult, notAForm } from './faults'
import { isEmptyRow, readFormHost } from './read-host-rows'
import type { FormCell, ReturnedForm, ReturnedHost } from './returned'

// The form of release 0.1.0: one flaw, a field a row, and each row's key in column D.

const [ANSWER_COLUMN, KEY_COLUMN] = [1, 3]
const MARK = /^paicha-form\/([\w-]+)\/([\w-]+)$/

export function readOldForm(sheets: Sheet[]): ReturnedForm {
  const findMark = ({ rows }: Sheet): RegExpExecArray | null | undefined =>
    rows.map(({ cells }) => MARK.exec(cells[KEY_COLUMN] ?? '')).find(Boolean)
  const [sheet, another] = sheets.filter(findMark)
  if (!sheet || another) throw notAForm()
  const [, runId = '', unitId = ''] = findMark(sheet) ?? []
  const faults: Fault[] = []
  const hosts = sheets.filter((each) => each !== sheet).flatMap((each) => readHosts(each, faults))
  const cells = new Map<string, FormCell>()
  for (const row of sheet.rows) {
    const place = cellOf(sheet, row, ANSWER_COLUMN)
    const key = row.cells[KEY_COLUMN] ?? place
    if (row.uncalculated?.includes(ANSWER_COLUMN)) faults.push({ cell: place, message: noResult().phrase })
    if (cells.has(key)) {
      const message = {
        en: 'this row is there more than once; keep one',
        zh: '该行出现了不止一次，请只保留一行',
      }
      faults.push({ cell: place, message })
    }
    cells.set(key, { text: row.cells[ANSWER_COLUMN] ?? '', place })
  }
  return {
    noticeId: null,
    unitId,
    madeAt: null,
    respondent: { name: null, phone: null },
    flaws: [{ runId, basis: null, name: null, cells, hosts }],
    places: { answers: sheet.name, hosts: sheets.at(-1)?.name ?? '' },
    faults,
    unlisted: 0,
    notes: [],
  }
}

function readHosts(sheet: Sheet, faults: Fault[]): ReturnedHost[] {
  const table = findHostTable(sheet)
  if (!table) {
    if (sheet.rows.some(({ cells }) => cells.some(cleanCell)))
      faults.push({ cell: sheet.name, message: NO_HEADINGS })
    return []
  }
  return table.rows.flatMap((each) => {
    const row = isEmptyRow(each) ? null : readFormHost(sheet, table, each, faults)
    return row ? { row, isUntouched: false } : []
  })
}
