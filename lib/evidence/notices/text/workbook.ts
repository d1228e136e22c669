import { isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { cleanCell } from '@/lib/base/tables/cells'
import { openFile } from '@/lib/base/tables/read-file'
import { LINE_END, readCsv } from '@/lib/base/tables/read-text'
import { describePlace, type Sheet } from '@/lib/base/tables/sheet'
import { matchField } from '@/lib/evidence/inventory/table/headings'
import { fieldOf } from '../read/labels'
import { type NoticeText, PICTURES } from './notice-text'
import { assetFile, damaged } from './refusals'

const SEARCHED_ROWS = 50
const SAYS_FLAW = /漏洞|隐患|CVE|CNN?VD|vulnerab/i
const SAYS_AFFECTED = /影响|涉及|范围|修复|安全|affected|vulnerable|impacted|fixed|patched/i

/** A list of flaws. Any other workbook is refused as an inventory. `hasDrawings` counts comments too. */
export async function workbookText(bytes: Buffer, hasDrawings: boolean): Promise<NoticeText> {
  const sheets = await openFile(bytes, { en: '', zh: '' }).catch((cause: unknown) => {
    if (!isAppError(cause)) throw cause
    throw cause.code === 'damaged-file' ? damaged('Excel', cause) : assetFile()
  })
  if (typeof sheets === 'string') throw assetFile()
  return sheetsText(sheets, hasDrawings)
}

/** The same list saved as CSV. `null` for a text that does not start with its headings. */
export function csvText(text: string): NoticeText | null {
  const countHeadings = (cells: string[]): number => cells.filter((cell) => fieldOf(cleanCell(cell))).length
  const isHeader = (line: string): boolean => {
    const cells = line.replaceAll('"', '').split(/[,;]/)
    return countHeadings(cells) > 1 && cells.map(cleanCell).some(namesFlaw)
  }
  const start = text.slice(0, 5000).split(LINE_END, 5)
  return start.some(isHeader) ? sheetsText([readCsv(text, countHeadings)], false) : null
}

function sheetsText(sheets: Sheet[], hasDrawings: boolean): NoticeText {
  if (!sheets.some(listsFlaws) || sheets.some(listsInstalled)) throw assetFile()
  const lines = sheets.flatMap(({ rows }) =>
    rows.map(({ cells }) =>
      cells.filter(Boolean).length === 1 && cells[0] ? cells[0] : Array.from(cells, joinLines).join('\t'),
    ),
  )
  const doubtful = sheets.flatMap(findDoubtful)
  const gaps = [...(hasDrawings ? [PICTURES] : []), ...(doubtful.length > 0 ? [doubtfulCells(doubtful)] : [])]
  return { format: 'workbook', text: lines.join('\n'), gaps }
}

function joinLines(cell = ''): string {
  return cell
    .trim()
    .replace(/\s*[\r\n]\s*/g, '；')
    .replace(/([。；;：:，、])；/g, '$1')
    .replaceAll('\t', ' ')
}

/** The columns under the headings that pass a test, as the rows below that have something in them. */
function rowsUnder({ rows }: Sheet, isWanted: (heading: string) => boolean): [Sheet['rows'][0], number][] {
  for (const [place, { cells }] of rows.slice(0, SEARCHED_ROWS).entries()) {
    const columns = cells.flatMap((cell, column) => (isWanted(cleanCell(cell)) ? [column] : []))
    if (columns.length === 0) continue
    return rows.slice(place + 1).flatMap((row) => {
      const column = columns.find((each) => row.cells[each])
      return column === undefined ? [] : [[row, column]]
    })
  }
  return []
}

function namesFlaw(heading: string): boolean {
  return SAYS_FLAW.test(heading) && ['id', 'name'].includes(fieldOf(heading) ?? '')
}

function listsFlaws(sheet: Sheet): boolean {
  return rowsUnder(sheet, namesFlaw).length > 0
}

/** A scanner's export names flaws too, but beside hosts or the versions that it found. */
function listsInstalled(sheet: Sheet): boolean {
  const isInstalled = (heading: string): boolean => {
    const field = matchField(heading)
    if (field === 'version') return !SAYS_AFFECTED.test(heading)
    return ['host', 'ip', 'purl'].includes(field) || /^受?影响的?(主机|资产|IP)/i.test(heading)
  }
  return rowsUnder(sheet, isInstalled).length > 0
}

function findDoubtful(sheet: Sheet): string[] {
  const asNumbers = (['versions', 'safe'] as const)
    .flatMap((field) => rowsUnder(sheet, (heading) => fieldOf(heading) === field))
    .flatMap(([row, column]) => (row.doubts?.[column] ? [row] : []))
  const rows = new Set([...asNumbers, ...sheet.rows.filter(({ uncalculated }) => uncalculated)])
  return [...rows].map(({ line }) => describePlace(sheet, line))
}

function doubtfulCells(places: string[]): Phrase {
  const listed = places.slice(0, 20).join(', ') + (places.length > 20 ? '…' : '')
  return {
    en: `In row ${listed}, a version is stored as a number or a date, so 2.10 may have become 2.1, or a formula has no result. Ask the sender.`,
    zh: `${listed} 行的版本以数字或日期保存（2.10 可能变成了 2.1），或公式没有结果。请向发文单位核实。`,
  }
}
