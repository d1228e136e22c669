import { strToU8, zipSync } from 'fflate'
import { readXlsx } from '../lib/base/tables/read-xlsx'

/** A number may carry a format: a built-in one by its id, or its code. */
export type TestCell = string | number | { value: number; format: number | string } | null

export interface TestSheet {
  rows: TestCell[][]
  merges?: string[]
  hiddenRows?: number[]
}

const escaped = (text: string): string => text.replace(/[&<"\r]/g, (mark) => `&#${mark.charCodeAt(0)};`)

/** A small xlsx file, with what spreadsheet libraries cannot write. `parts` are added to it as they are. */
export function workbook(
  sheets: Record<string, TestSheet>,
  parts: Record<string, Uint8Array> = {},
): Uint8Array {
  const formats: (number | string)[] = [0]
  function cellXml(cell: TestCell, column: number, line: number): string {
    const place = `r="${String.fromCharCode(65 + column)}${line}"`
    if (cell === null) return ''
    if (typeof cell === 'string') return `<c ${place} t="inlineStr"><is><t>${escaped(cell)}</t></is></c>`
    if (typeof cell === 'number') return `<c ${place}><v>${cell}</v></c>`
    return `<c ${place} s="${formats.push(cell.format) - 1}"><v>${cell.value}</v></c>`
  }
  const files: Record<string, string> = {}
  for (const [at, { rows, merges = [], hiddenRows = [] }] of Object.values(sheets).entries()) {
    const body = rows.map((cells, index) => {
      const xml = cells.map((cell, column) => cellXml(cell, column, index + 1)).join('')
      return `<row r="${index + 1}" hidden="${Number(hiddenRows.includes(index + 1))}">${xml}</row>`
    })
    const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join('')
    files[`xl/worksheets/${at}.xml`] =
      `<worksheet><sheetData>${body.join('')}</sheetData><mergeCells>${merged}</mergeCells></worksheet>`
  }
  const each = (xml: (name: string, at: number) => string): string => Object.keys(sheets).map(xml).join('')
  files['xl/workbook.xml'] =
    `<workbook><sheets>${each((name, at) => `<sheet name="${name}" r:id="s${at}"/>`)}</sheets></workbook>`
  const links = each(
    (_, at) => `<Relationship Id="s${at}" Type="x/worksheet" Target="worksheets/${at}.xml"/>`,
  )
  files['xl/_rels/workbook.xml.rels'] =
    `<Relationships>${links}<Relationship Id="f" Type="x/styles" Target="/xl/styles.xml"/></Relationships>`
  const codes = formats.map(
    (format, at) => `<numFmt numFmtId="${200 + at}" formatCode="${escaped(String(format))}"/>`,
  )
  const styles = formats.map(
    (format, at) => `<xf numFmtId="${typeof format === 'number' ? format : 200 + at}"/>`,
  )
  files['xl/styles.xml'] =
    `<styleSheet><numFmts>${codes.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs></styleSheet>`
  return zipSync({
    ...Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])),
    ...parts,
  })
}

/** A workbook's cells as a grid with no holes. Row 1 is `rows[0]`. */
export async function readSheets(bytes: Uint8Array): Promise<{ name: string; rows: string[][] }[]> {
  return ((await readXlsx(Buffer.from(bytes))) ?? []).map(({ name, rows }) => {
    const all: string[][] = []
    for (const { line, cells } of rows) all[line - 1] = Array.from(cells, (cell) => cell ?? '')
    return { name, rows: Array.from(all, (cells) => cells ?? []) }
  })
}
