import { mapCells, nameCell, numberRows, readRange } from './grid'
import { linksPath, WORKBOOK, type Workbook, type Worksheet } from './package'
import {
  createElement,
  type Element,
  innerText,
  listBelow,
  listChildren,
  localName,
  removeChildren,
} from './xml-tree'

/** New rows after row `after`. A range that ends from `growsFrom` to there takes them in. */
interface Gap {
  after: number
  count: number
  growsFrom: number
}

const LAST_ROW = 1_048_576
const FORMULAS = ['f', 'formula', 'formula1', 'formula2', 'definedName', 'calculatedColumnFormula']
/** A text, which is passed over, or a cell or range with the sheet that it may name. */
const REFERENCE =
  /"[^"]*"|(?<![\p{L}\d_.$])((?:'(?:[^']|'')+'|[\p{L}\d_.]+)!)?(\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?|\$?\d+:\$?\d+)(?![\p{L}\d_(!])/gu

/** As a spreadsheet would: the rows are copies of `model`, and all that lies or points below them follows. */
export function insertRows(workbook: Workbook, sheet: Worksheet, gap: Gap, model: number | null): void {
  const tree = workbook.part(sheet.path)
  const rows = numberRows(tree)
  for (const [line, row] of rows) if (line > gap.after) renumber(row, line + gap.count)
  const inSheet = [
    tree,
    ...['table', 'comments'].flatMap((kind) => workbook.linked(sheet.path, kind).map(workbook.part)),
  ]
  for (const element of inSheet.flatMap((root) => [root, ...listBelow(root)]))
    moveRanges(element, gap, sheet.name)
  const elsewhere = [WORKBOOK, ...workbook.sheets.flatMap(({ path }) => (path === sheet.path ? [] : path))]
  for (const element of elsewhere.flatMap((path) => listBelow(workbook.part(path))))
    moveFormula(element, gap, (name) => name === sheet.name)
  for (const path of workbook.linked(sheet.path, 'drawing'))
    for (const anchor of listChildren(workbook.part(path))) moveAnchor(anchor, gap)

  const original = model === null ? undefined : rows.get(model)
  const merged = listChildren(tree, 'mergeCells')[0]
  const spans = listChildren(merged)
    .map(({ attributes }) => readRange(attributes.ref))
    .filter(({ top, bottom }) => top === model && bottom === model)
  const [data] = listChildren(tree, 'sheetData')
  if (!data) return
  for (let line = gap.after + 1; line <= gap.after + gap.count; line++) {
    data.children.push(original ? copyRow(original, line) : createElement(tree, 'row', { r: String(line) }))
    for (const { left, right } of spans)
      merged?.children.push(
        createElement(tree, 'mergeCell', { ref: `${nameCell(left, line)}:${nameCell(right, line)}` }),
      )
  }
  if (merged) merged.attributes.count = String(listChildren(merged).length)
  data.children = listChildren(data).sort((a, b) => Number(a.attributes.r) - Number(b.attributes.r))
}

/** Stored results are out of date, and so is the list of cells to calculate. A spreadsheet makes both anew. */
export function forgetResults(workbook: Workbook): void {
  const book = workbook.part(WORKBOOK)
  for (const { path } of workbook.sheets) {
    for (const cell of listBelow(workbook.part(path), 'c').filter(
      (each) => listChildren(each, 'f').length > 0,
    )) {
      removeChildren(cell, (child) => localName(child) === 'v')
      cell.attributes.t = undefined
    }
  }
  for (const settings of listChildren(book, 'calcPr')) settings.attributes.fullCalcOnLoad = '1'
  for (const path of workbook.linked(WORKBOOK, 'calcChain')) {
    workbook.remove(path)
    removeChildren(workbook.part(linksPath(WORKBOOK)), ({ attributes }) =>
      /calcChain$/.test(attributes.Type ?? ''),
    )
    removeChildren(
      workbook.part('[Content_Types].xml'),
      ({ attributes }) => attributes.PartName === `/${path}`,
    )
  }
}

function renumber(row: Element, line: number): void {
  for (const [column, cell] of mapCells(row)) cell.attributes.r = nameCell(column, line)
  row.attributes.r = String(line)
}

/** With its styles and formulas, and none of its values. */
function copyRow(original: Element, line: number): Element {
  const row = structuredClone(original)
  const distance = line - Number(row.attributes.r)
  renumber(row, line)
  for (const cell of listChildren(row, 'c')) {
    cell.attributes.t = undefined
    cell.children = listChildren(cell, 'f')
    for (const formula of listChildren(cell, 'f')) {
      const moved = innerText(formula).replace(REFERENCE, (whole, sheet = '', range?: string) =>
        range
          ? sheet + range.replace(/(?<![$\d])\d+/g, (number) => String(Number(number) + distance))
          : whole,
      )
      formula.attributes.ref = undefined
      formula.children = formula.attributes.t === 'shared' ? [] : [moved]
    }
  }
  return row
}

function moveRange(range: string, { after, count, growsFrom }: Gap, mayGrow: boolean): string {
  const [first = '', last] = range.split(':')
  const move = (cell: string, grows: boolean): string =>
    cell.replace(/\d+/, (digits) => {
      const line = Number(digits)
      return String(
        line > after ? Math.min(line + count, LAST_ROW) : grows && line >= growsFrom ? after + count : line,
      )
    })
  return last === undefined ? move(first, false) : `${move(first, false)}:${move(last, mayGrow)}`
}

function moveRanges(element: Element, gap: Gap, sheetName: string): void {
  const [{ attributes }, name] = [element, localName(element)]
  // A drop-down on one row of the table is meant for all.
  const moveAll = (ranges: string): string =>
    ranges
      .split(' ')
      .map((range) =>
        moveRange(range.includes(':') ? range : `${range}:${range}`, gap, true).replace(/^(.+):\1$/, '$1'),
      )
      .join(' ')
  if (attributes.sqref && name !== 'selection') attributes.sqref = moveAll(attributes.sqref)
  if (name === 'sqref') element.children = [moveAll(innerText(element))]
  if (attributes.ref) attributes.ref = moveRange(attributes.ref, gap, name !== 'mergeCell')
  if (name === 'rowBreaks')
    for (const { attributes } of listChildren(element))
      attributes.id = moveRange(attributes.id ?? '', gap, false)
  moveFormula(element, gap, (named) => named === undefined || named === sheetName)
}

function moveFormula(element: Element, gap: Gap, isOnSheet: (name: string | undefined) => boolean): void {
  if (!FORMULAS.includes(localName(element)) || listChildren(element).length > 0) return
  const moved = innerText(element).replace(REFERENCE, (whole, sheet?: string, range?: string) => {
    const name = sheet
      ?.slice(0, -1)
      .replace(/^'(.*)'$/, '$1')
      .replaceAll("''", "'")
    if (!range || !isOnSheet(name)) return whole
    // A total over the table grows with it. A sum along one row does not.
    const { top } = readRange(range)
    return (
      (sheet ?? '') +
      moveRange(
        range,
        { ...gap, growsFrom: Math.max(gap.after, gap.growsFrom) },
        top <= gap.growsFrom && !isAlongRow(range),
      )
    )
  })
  element.children = moved ? [moved] : []
}

function isAlongRow(range: string): boolean {
  const { top, bottom, left, right } = readRange(range)
  return top === bottom && left < right
}

/** A picture, such as a seal, keeps its size. Its rows count from 0. */
function moveAnchor(anchor: Element, { after, count }: Gap): void {
  const ends = listChildren(anchor).flatMap((end) => listChildren(end, 'row'))
  if (Number(innerText(ends[0])) < after) return
  for (const end of ends) end.children = [String(Number(innerText(end)) + count)]
}
