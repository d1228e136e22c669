import type { Blob } from 'node:buffer'
import type { Stream } from 'node:stream'
import type { Feature } from 'write-excel-file/node'
import {
  getCellAddress,
  getOrderOfSiblings,
  insertElementMarkupAccordingToOrderOfSiblings,
  sanitizeTextContent,
} from 'write-excel-file/utility'

// What the library leaves to a plug-in: drop-downs, printing, a hidden sheet and the format of whole columns.

export interface DropDown {
  column: number
  /** Indexes, both included. */
  rows: [first: number, last: number]
  /** A list in quotes, or a range. */
  source: string
}

export interface SheetSetup {
  name: string
  /** The index of the row that is printed on every page. */
  headingRow?: number
  dropDowns?: DropDown[]
  hidden?: boolean
}

const SHEET = 'xl/worksheets/sheet{id}.xml'
const MARGINS = { left: 0.4, right: 0.4, top: 0.6, bottom: 0.6, header: 0.3, footer: 0.3 }

/** Each sheet's last cell must be plain text: rows that are added below take its format. */
export function setUpSheets(sheets: SheetSetup[]): Feature<Stream | Buffer | Blob> {
  const printTitles = sheets.map(({ name, headingRow }, at) =>
    headingRow === undefined
      ? ''
      : `<definedName name="_xlnm.Print_Titles" localSheetId="${at}">'${name}'!$${headingRow + 1}:$${headingRow + 1}</definedName>`,
  )
  return {
    files: {
      transform: {
        'xl/workbook.xml': {
          transformElementAttributes: (tag, attributes, index = 0) =>
            tag === 'sheet' && sheets[index]?.hidden ? { ...attributes, state: 'hidden' } : attributes,
          transform: (xml) =>
            xml.replace('<definedNames/>', () => `<definedNames>${printTitles.join('')}</definedNames>`),
        },
        [SHEET]: {
          transformElementAttributes(tag, attributes) {
            if (tag === 'pageMargins') return MARGINS
            return tag === 'pageSetup' ? { ...attributes, fitToHeight: 0 } : attributes
          },
          transform: (xml, _, { sheetIndex }) => finishSheet(xml, sheets[sheetIndex]?.dropDowns ?? []),
        },
      },
    },
  }
}

function finishSheet(xml: string, dropDowns: DropDown[]): string {
  const textStyle = /s="(\d+)"/.exec(xml.slice(xml.lastIndexOf('<c ')))?.[1] ?? '0'
  const elements = [
    '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>',
    '<headerFooter><oddFooter>&amp;C&amp;A  &amp;P / &amp;N</oddFooter></headerFooter>',
    ...(dropDowns.length > 0 ? [writeDropDowns(dropDowns)] : []),
  ]
  const order = getOrderOfSiblings(SHEET, 'worksheet') ?? []
  return elements.reduce(
    (sheet, element) => insertElementMarkupAccordingToOrderOfSiblings(sheet, element, order, 'worksheet'),
    xml.replaceAll('<col ', `<col style="${textStyle}" `),
  )
}

/** They offer and do not forbid: what is typed instead is judged when the form comes back. */
function writeDropDowns(dropDowns: DropDown[]): string {
  const each = dropDowns.map(({ column, rows, source }) => {
    const range = [...new Set(rows)].map((row) => getCellAddress(row, column)).join(':')
    return `<dataValidation type="list" allowBlank="1" sqref="${range}"><formula1>${sanitizeTextContent(source)}</formula1></dataValidation>`
  })
  return `<dataValidations count="${each.length}">${each.join('')}</dataValidations>`
}
