import { AppError } from '@/lib/base/errors'
import { cleanCell } from '@/lib/base/tables/cells'
import { findField, NAMING_FIELDS } from './fields'
import { holds, listMerges, mapCells, numberRows, type Range, readRange } from './grid'
import type { Column, Layout } from './layout'
import { openWorkbook, WORKBOOK, type Workbook, type Worksheet } from './package'
import { innerText, listBelow, listChildren } from './xml-tree'

const HEADINGS_WITHIN = 50
/** As in "填报人：", which asks for a value beside it. */
const LABEL = /^[^(（]{1,16}[:：](?!\/\/|[\da-f]*:)/i
const FOOTER =
  /^(备?注|(填[表写报])?(说明|要求)|合\s*计|总\s*计|小\s*计|notes?\b|total\b)|盖章|签字|签名|^(填[表报]|审核|负责|联系)人$/i
const EXAMPLE = /^[(（]?(示例|样例|范例|例如?|如|example|sample|e\.g\.)([)）:：\s\d]|$)|[x×*]{2}|某某/i
const ELLIPSIS = /^[.…⋯]+$/

/** The table of each sheet that has one. */
export async function findLayouts(bytes: Uint8Array): Promise<Layout[]> {
  const workbook = await openWorkbook(bytes)
  const found = workbook.sheets.flatMap((sheet) =>
    sheet.isHidden ? [] : (findLayout(workbook, sheet) ?? []),
  )
  const countKnown = ({ columns }: Layout): number =>
    columns.filter(({ heading }) => findField(heading)).length
  // A sheet of explanations or of drop-down lists has such headings too, but its rows are filled.
  const toFill = found.filter((layout) => countKnown(layout) >= 2 && layout.kept <= 1)
  if (toFill.length > 0) return toFill
  const [best] = found.toSorted((a, b) => countKnown(b) - countKnown(a))
  if (best) return [best]
  throw new AppError('not-a-table', {
    en: `No visible sheet has a row of two or more headings in its first ${HEADINGS_WITHIN} rows.`,
    zh: `各可见工作表的前 ${HEADINGS_WITHIN} 行中都没有表头（至少两列）。`,
  })
}

function findLayout(workbook: Workbook, sheet: Worksheet): Layout | null {
  if (sheet.texts.size === 0) return null
  const tree = workbook.part(sheet.path)
  const merges = listMerges(tree)
  const textAt = (line: number, column: number): string => cleanCell(sheet.texts.get(line)?.[column] ?? '')
  const header = findHeader(sheet, merges)
  if (!header) return null
  const headed = listColumns(header, merges, textAt)

  const rows = numberRows(tree)
  const bordered = listBorderedStyles(workbook)
  const naming = headed.filter(({ heading }) => NAMING_FIELDS.includes(findField(heading) ?? ''))
  const layout = { kept: 0, start: header.bottom + 1, room: 0 }
  for (let line = layout.start; ; line++) {
    const filled = headed.filter(({ index }) => textAt(line, index) && !ELLIPSIS.test(textAt(line, index)))
    const texts = filled.map(({ index }) => textAt(line, index))
    const cells = mapCells(rows.get(line))
    const isFormula = ({ index }: (typeof headed)[number]): boolean =>
      listChildren(cells.get(index), 'f').length > 0
    const isWide = merges.some(
      (merge) => merge.top === line && headed.filter(({ index }) => holds(merge, line, index)).length > 1,
    )
    const isExample = layout.room === 0 && texts.some((text) => EXAMPLE.test(text)) && !isWide
    const [first] = texts
    if (first && !isExample && (isWide || FOOTER.test(first) || LABEL.test(first))) break
    if (isExample || filled.some((column) => !naming.includes(column) && !isFormula(column))) {
      // Below empty rows, it is no part of the table.
      if (layout.room > 0) break
      layout.kept += 1
      layout.start += 1
      continue
    }
    const isRuled =
      headed.filter(({ index }) => bordered.has(cells.get(index)?.attributes.s ?? '0')).length * 2 >
      headed.length
    if (!first && !isRuled && layout.room > 0) break
    layout.room += 1
  }
  const columns = headed.map((column) => ({
    ...column,
    choices: listChoices(workbook, sheet, layout.start, column.index),
  }))
  return { sheet: sheet.name, columns, ...layout }
}

/** The row with most known headings, with the rows that its merged cells tie to it. */
function findHeader({ texts }: Worksheet, merges: Range[]): Range | null {
  const listHeadings = (line: number): string[] =>
    (texts.get(line) ?? []).map(cleanCell).filter((text) => text && !LABEL.test(text))
  const score = (line: number): number => {
    const headings = listHeadings(line)
    return headings.length < 2
      ? 0
      : new Set(headings.flatMap((each) => findField(each) ?? [])).size * 2 + headings.length
  }
  const lines = [...texts.keys()].filter((line) => line <= HEADINGS_WITHIN && score(line) > 0)
  const [best] = lines.toSorted((a, b) => score(b) - score(a))
  if (!best) return null
  // A heading over several columns has theirs below it.
  const isGroupRow = (line: number): boolean =>
    listHeadings(line).length > 1 &&
    merges.some(({ bottom, left, right }) => {
      const below = (texts.get(line + 1) ?? []).slice(left, right + 1).filter(Boolean)
      return bottom === line && below.length > 1
    })
  // Without merged cells, the lower row starts empty and has a heading where the upper has none.
  const isSplitRow = (line: number): boolean => {
    const [above = [], below = []] = [texts.get(line), texts.get(line + 1)]
    const isBeside = below.some((text, at) => text && !above[at] && above[at - 1] && below[at - 1])
    return listHeadings(line).length > 1 && isBeside && !below[above.findIndex(Boolean)]
  }
  const isTied = (line: number): boolean =>
    isGroupRow(line) ||
    isSplitRow(line) ||
    merges.some(({ top, bottom }) => top <= line && bottom > line && bottom - top < 5)
  let [top, bottom] = [best, best]
  while (isTied(top - 1)) top--
  while (isTied(bottom)) bottom++
  const widths = Array.from({ length: bottom - top + 1 }, (_, at) => texts.get(top + at)?.length ?? 0)
  return { top, bottom, left: 0, right: Math.max(...widths) - 1 }
}

function listColumns(
  { top, bottom, right }: Range,
  merges: Range[],
  textAt: (line: number, column: number) => string,
): Omit<Column, 'choices'>[] {
  return Array.from({ length: right + 1 }, (_, index) => index).flatMap((index) => {
    const findMerge = (line: number): Range | undefined => merges.find((merge) => holds(merge, line, index))
    if ((findMerge(bottom)?.left ?? index) < index) return []
    const levels = Array.from({ length: bottom - top + 1 }, (_, at) => {
      const merge = findMerge(top + at)
      if (merge) return textAt(merge.top, merge.left)
      let left = index
      while (top + at < bottom && !textAt(top + at, left) && textAt(bottom, left) && left > 0) left--
      return textAt(top + at, left)
    })
    const heading = [...new Set(levels.filter(Boolean))].join(' / ')
    return heading ? { index, heading } : []
  })
}

function listBorderedStyles(workbook: Workbook): Set<string> {
  const [path] = workbook.linked(WORKBOOK, 'styles')
  const list = (name: string): ReturnType<typeof listChildren> =>
    path ? listChildren(listChildren(workbook.part(path), name)[0]) : []
  const drawn = list('borders').map((border) =>
    listChildren(border).some(({ attributes }) => (attributes.style ?? 'none') !== 'none'),
  )
  return new Set(
    list('cellXfs').flatMap(({ attributes }, at) => (drawn[Number(attributes.borderId)] ? String(at) : [])),
  )
}

/** A list is written out, or is a range of cells, which may have a name. */
function listChoices(workbook: Workbook, sheet: Worksheet, line: number, column: number): string[] {
  const rule = listChildren(workbook.part(sheet.path))
    .filter(({ name }) => !name.endsWith('sheetData'))
    .flatMap((child) => listBelow(child, 'dataValidation'))
    .find((each) => {
      const ranges = (each.attributes.sqref ?? innerText(listChildren(each, 'sqref')[0])).split(' ')
      return each.attributes.type === 'list' && ranges.some((range) => holds(readRange(range), line, column))
    })
  const source = innerText(listChildren(rule, 'formula1')[0]).trim()
  if (source.startsWith('"'))
    return source
      .slice(1, -1)
      .split(/[,，]/)
      .map((each) => each.trim())
  const named = listBelow(workbook.part(WORKBOOK), 'definedName').find(
    ({ attributes }) => attributes.name === source,
  )
  const [, name, reference] = /^(?:'?(.+?)'?!)?([$A-Z\d]+:[$A-Z\d]+)$/.exec(innerText(named) || source) ?? []
  if (!reference) return []
  const { top, bottom, left, right } = readRange(reference)
  const { texts } = workbook.sheets.find((each) => each.name === name) ?? sheet
  return [...texts].flatMap(([at, cells]) =>
    at >= top && at <= bottom ? cells.slice(left, right + 1).filter(Boolean) : [],
  )
}
