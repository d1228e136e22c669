import { type CellObject, read, set_cptable, type WorkBook, type WorkSheet } from '@e965/xlsx'
import * as codePages from '@e965/xlsx/dist/cpexcel.full.mjs'
import { messageOf } from '../errors'
import { damaged } from '../xml'
import { RowFiller } from './fill-rows'
import { encryptedWorkbook, type Sheet, type SheetRow } from './sheet'
import { readStoredNumber, type StoredNumber } from './stored-number'

// Before Excel 97, text is in a code page such as GBK.
set_cptable(codePages)

/** Excel's and WPS's binary workbooks, or the text of Excel 2003's XML. `null` for another Office file. */
export function readXls(content: Buffer | string): Sheet[] | null {
  const workbook = openWorkbook(content)
  if (!workbook) return null
  const filler = new RowFiller()
  return workbook.SheetNames.map((name, at) => {
    const sheet = workbook.Sheets[name]
    if (!sheet) throw damaged(`sheet ${name} is missing`)
    const isHidden = Boolean(workbook.Workbook?.Sheets?.[at]?.Hidden)
    const from1904 = Boolean(workbook.Workbook?.WBProps?.date1904)
    return { name, separator: null, rows: readRows(sheet, { isHidden, from1904 }, filler) }
  })
}

function openWorkbook(content: Buffer | string): WorkBook | null {
  const type = typeof content === 'string' ? 'string' : 'buffer'
  try {
    // Hidden rows come only with the styles.
    return read(content, { type, dense: true, cellNF: true, cellStyles: true, cellText: false })
  } catch (error) {
    const cause = messageOf(error)
    if (/password|encrypt/i.test(cause)) throw encryptedWorkbook()
    if (/Cannot find Workbook stream/.test(cause)) return null
    throw damaged('its records cannot be read')
  }
}

function readRows(
  sheet: WorkSheet,
  { isHidden, from1904 }: { isHidden: boolean; from1904: boolean },
  filler: RowFiller,
): SheetRow[] {
  const rows: SheetRow[] = []
  const data: (CellObject | undefined)[][] = sheet['!data'] ?? []
  // Both lists have holes, which `forEach` passes over.
  data.forEach((cells, at) => {
    const row: SheetRow = {
      line: at + 1,
      cells: [],
      hidden: isHidden || Boolean(sheet['!rows']?.[at]?.hidden),
    }
    cells.forEach((cell, column) => {
      if (cell) filler.put(row, column, readCell(cell, from1904))
    })
    filler.keep(row, rows)
  })
  const merges = (sheet['!merges'] ?? []).map(({ s, e }) => ({ column: s.c, first: s.r + 1, last: e.r + 1 }))
  filler.fillMerges(rows, merges)
  return rows
}

function readCell({ t: type, v: value, z: format }: CellObject, from1904: boolean): StoredNumber {
  if (type === 'e') return { text: '#N/A' }
  if (type === 'b') return { text: value ? 'TRUE' : 'FALSE' }
  if (typeof value === 'number') return readStoredNumber(value, String(format ?? 'General'), from1904)
  return { text: String(value ?? '') }
}
