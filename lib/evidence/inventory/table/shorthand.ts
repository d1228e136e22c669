import { cleanCell, wordOf } from '@/lib/base/tables/cells'
import type { SheetRow } from '@/lib/base/tables/sheet'
import { isTelling, nameOf } from '@/lib/evidence/matching/identity/name'
import { relateAny } from '@/lib/evidence/matching/identity/relate'
import { readSoftware, type Software } from './software-cells'

// What people write to save themselves a row or a column.

const DITTO = /^\s*(同上|同前|〃|ditto|same as above)\s*$/i
const MACHINE = /^[a-z\d][\w.:-]*$/i

/** `above` has had its own ditto marks filled in. */
export function withoutDittos(row: SheetRow, above: SheetRow | undefined): SheetRow {
  if (!row.cells.some((cell) => DITTO.test(cell))) return row
  const doubts = { ...row.doubts }
  const cells = row.cells.map((cell, at) => {
    if (!DITTO.test(cell)) return cell
    doubts[at] = above?.doubts?.[at]
    return above?.cells[at] ?? ''
  })
  return { ...row, cells, doubts }
}

/** The names or addresses of a cell that lists several, or else none. */
export function machinesIn(cell: string): string[] {
  if (!/[\r\n,，;；、]/.test(cell)) return []
  const parts = cell
    .split(/[\r\n,，;；、]/)
    .map(cleanCell)
    .filter(Boolean)
  return parts.length > 1 && parts.every((part) => MACHINE.test(part) && !/^\d+$/.test(part)) ? parts : []
}

export function isSystemHeading(heading: string): boolean {
  return /^(业务|信息|应用|所属)?系统(名称)?$/.test(wordOf(heading))
}

/** 泛微OA and GitLab代码库 name a product, and 人事系统 and oa-01 do not. */
export function softwareOfSystem(cell: string, listed: (string | null | undefined)[]): Software[] {
  if (MACHINE.test(cell) && /[_.-]|\d$/.test(cell)) return []
  const known = listed.flatMap((product) => (product ? [nameOf(product, null)] : []))
  return readSoftware(cell, '').software.filter(({ product }) => {
    const name = nameOf(product ?? '', null)
    const isProduct = name.vendors.length > 0 || name.words.some((word) => word.length > 3 && isTelling(word))
    return isProduct && relateAny([name], known) === null
  })
}
