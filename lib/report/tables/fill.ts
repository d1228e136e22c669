import { cleanCell } from '@/lib/base/tables/cells'
import { damaged } from '@/lib/base/xml'
import { textCell } from '@/lib/triage/cases/workbook'
import { findColumn, mapCells, nameCell, numberRows, readRange } from './grid'
import { forgetResults, insertRows } from './insert-rows'
import type { Layout, Mapping } from './layout'
import { openWorkbook, WORKBOOK, type Workbook, type Worksheet } from './package'
import type { Findings } from './rows'
import { fillRows, type Value } from './values'
import { createElement, type Element, listBelow, listChildren, localName, removeChildren } from './xml-tree'

const TEXT_FORMAT = '49'
const FIRST_OWN_FORMAT = 164
const LINE_POINTS = 15
const TALLEST = 409

export async function fillTable(
  bytes: Uint8Array,
  layouts: Layout[],
  mapping: Mapping,
  findings: Findings,
): Promise<Uint8Array> {
  const workbook = await openWorkbook(bytes)
  const restyle = createStyles(workbook)
  for (const [at, layout] of layouts.entries()) {
    const [sheet, fields] = [workbook.sheets.find(({ name }) => name === layout.sheet), mapping[at] ?? []]
    if (!sheet) throw damaged(`sheet ${layout.sheet} is missing`)
    if (!fields.some(Boolean)) continue
    const given = Array.from({ length: layout.room }, (_, row) =>
      layout.columns.map(({ index }) =>
        cleanCell(sheet.texts.get(layout.start + row)?.[index] ?? '').replace(/^[.…⋯\p{Pd}]+$/u, ''),
      ),
    )
    fillSheet(workbook, sheet, layout, fillRows(findings, layout.columns, fields, given), restyle)
  }
  forgetResults(workbook)
  return workbook.save()
}

function fillSheet(
  workbook: Workbook,
  sheet: Worksheet,
  layout: Layout,
  values: Value[][],
  restyle: Restyle,
): void {
  const { columns, start, room, kept } = layout
  const tree = workbook.part(sheet.path)
  const [data] = listChildren(tree, 'sheetData')
  const last = start + room - 1
  unmergeDownwards(tree, start, Math.min(last, start + values.length - 1))
  if (values.length > room) {
    const model = room > 0 || kept > 0 ? last : null
    insertRows(
      workbook,
      sheet,
      { after: last, count: values.length - room, growsFrom: room > 0 ? start : last + 1 },
      model,
    )
  }
  const rows = numberRows(tree)
  const headings = mapCells(rows.get(start - kept - 1))
  const widths = columns.map(({ index }, at) => {
    const spanned = Array.from(
      { length: (columns[at + 1]?.index ?? index + 1) - index },
      (_, more) => index + more,
    )
    return spanned.reduce((sum, column) => sum + Number(findColumn(tree, column)?.attributes.width ?? 9), 0)
  })
  for (const [at, cells] of values.entries()) {
    const line = start + at
    const row = rows.get(line) ?? createElement(tree, 'row', { r: String(line) })
    if (!rows.has(line)) data?.children.push(row)
    const present = mapCells(row)
    for (const [place, { index }] of columns.entries()) {
      const [value, before] = [cells[place], present.get(index)]
      // The sender's own formula knows better.
      if (value == null || listChildren(before, 'f').length > 0) continue
      const style = before?.attributes.s ?? findColumn(tree, index)?.attributes.style ?? '0'
      const ruledLike = before ? undefined : headings.get(index)?.attributes.s
      const s = restyle(style, value, ruledLike)
      present.set(
        index,
        createCell(tree, { r: nameCell(index, line), s }, typeof value === 'object' ? value.atLeast : value),
      )
    }
    row.children = [...present].sort(([a], [b]) => a - b).map(([, cell]) => cell)
    const lines = Math.max(
      ...cells.map((value, place) => (typeof value === 'string' ? countLines(value, widths[place] ?? 9) : 1)),
    )
    const needed = Math.min(lines * LINE_POINTS + 2, TALLEST)
    Object.assign(row.attributes, { spans: undefined, hidden: undefined })
    if (lines > 1 && needed > Number(row.attributes.ht ?? 0))
      Object.assign(row.attributes, { ht: String(needed), customHeight: '1' })
  }
  if (data) data.children = listChildren(data).sort((a, b) => Number(a.attributes.r) - Number(b.attributes.r))
  // It is optional, and some readers stop where it says.
  removeChildren(tree, (child) => localName(child) === 'dimension')
}

function createCell(beside: Element, attributes: Element['attributes'], value: string | number): Element {
  if (typeof value === 'number')
    return createElement(beside, 'c', attributes, [createElement(beside, 'v', {}, [String(value)])])
  const text = createElement(beside, 't', { 'xml:space': 'preserve' }, [textCell(value).value])
  return createElement(beside, 'c', { ...attributes, t: 'inlineStr' }, [
    createElement(beside, 'is', {}, [text]),
  ])
}

/** A cell that is merged over several rows would show the first one's value for all. */
function unmergeDownwards(tree: Element, first: number, last: number): void {
  const [merged] = listChildren(tree, 'mergeCells')
  if (!merged) return
  removeChildren(merged, ({ attributes }) => {
    const { top, bottom } = readRange(attributes.ref)
    return top >= first && top <= last && bottom > top
  })
  merged.attributes.count = String(listChildren(merged).length)
  removeChildren(tree, (child) => child === merged && listChildren(merged).length === 0)
}

/** A Chinese character is two of a column's units wide. */
function countLines(text: string, width: number): number {
  const measure = (line: string): number => line.length + (line.match(/[^ -~]/g)?.length ?? 0)
  return text
    .split('\n')
    .reduce((sum, line) => sum + Math.max(1, Math.ceil(measure(line) / Math.max(2, width - 1))), 0)
}

/** The style for a value in a cell of `style`. A cell that the sheet lacks takes the borders of `ruledLike`. */
type Restyle = (style: string, value: NonNullable<Value>, ruledLike?: string) => string | undefined

/** Text is formatted as text, so that 2.10 stays 2.10 when someone edits the cell, and wraps so that all shows. */
function createStyles(workbook: Workbook): Restyle {
  const [path] = workbook.linked(WORKBOOK, 'styles')
  const sheet = path ? workbook.part(path) : undefined
  const [list] = listChildren(sheet, 'cellXfs')
  const styles = listChildren(list)
  const made = new Map<string, string>()
  return (style, value, ruledLike) => {
    const original = styles[Number(style)]
    if (!sheet || !list || !original) return undefined
    const remark = typeof value === 'object' ? value.remark : null
    const numFmtId = remark ? addFormat(sheet, `0"${remark}"`) : typeof value === 'string' ? TEXT_FORMAT : '0'
    const key = `${style} ${numFmtId} ${ruledLike}`
    if (!made.has(key)) {
      const copy = structuredClone(original)
      const borderId = styles[Number(ruledLike)]?.attributes.borderId
      Object.assign(copy.attributes, {
        numFmtId,
        applyNumberFormat: '1',
        applyAlignment: '1',
      })
      if (borderId) Object.assign(copy.attributes, { borderId, applyBorder: '1' })
      if (listChildren(copy, 'alignment').length === 0)
        copy.children.unshift(createElement(copy, 'alignment'))
      // A number does not wrap, and shows as ### where it does not fit.
      const fit = remark ? { shrinkToFit: '1', wrapText: undefined } : { wrapText: '1' }
      for (const alignment of listChildren(copy, 'alignment')) Object.assign(alignment.attributes, fit)
      made.set(key, String(styles.push(copy) - 1))
      list.children.push(copy)
      list.attributes.count = String(styles.length)
    }
    return made.get(key)
  }
}

/** Returns the id of a number format, which the style sheet is given if it lacks it. */
function addFormat(sheet: Element, formatCode: string): string {
  const [list = createElement(sheet, 'numFmts')] = listChildren(sheet, 'numFmts')
  if (!sheet.children.includes(list)) sheet.children.unshift(list)
  const known = listChildren(list).find(({ attributes }) => attributes.formatCode === formatCode)
  if (known?.attributes.numFmtId) return known.attributes.numFmtId
  const taken = listBelow(sheet, 'numFmt').map(({ attributes }) => Number(attributes.numFmtId) + 1)
  const numFmtId = String(Math.max(FIRST_OWN_FORMAT, ...taken))
  list.children.push(createElement(sheet, 'numFmt', { numFmtId, formatCode }))
  list.attributes.count = String(listChildren(list).length)
  return numFmtId
}
