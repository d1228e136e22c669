import { strToU8, zipSync } from 'fflate'

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml'
const [TITLE, HEADING, RULED] = [1, 2, 3]

export const TABLE_NOTE = '注：请于时限前报送，不得漏报。'

/**
 * A blank table as regulators send it: a title, a line for the sender, two rows of headings (`group / heading`
 * shares a merged cell), `rows` numbered and ruled ones, a total, a note, a signature line and a second sheet.
 */
export function regulatorTable({
  headings,
  rows = [[], [], []],
}: {
  headings: string[]
  rows?: string[][]
}): Uint8Array<ArrayBuffer> {
  const letter = (column: number): string => String.fromCharCode(65 + column)
  const cell = (text: string, column: number, line: number, style: number): string => {
    const start = `<c r="${letter(column)}${line}" s="${style}"`
    if (text.startsWith('=')) return `${start}><f>${text.slice(1)}</f><v>0</v></c>`
    return text ? `${start} t="inlineStr"><is><t>${text}</t></is></c>` : `${start}/>`
  }
  const row = (line: number, texts: string[], style = 0): string =>
    `<row r="${line}" ht="26" customHeight="1">${texts.map((text, at) => cell(text, at, line, style)).join('')}</row>`
  const levels = headings.map((heading) => heading.split(' / '))
  const tops = levels.map(([top = ''], at) => (levels[at - 1]?.[0] === top ? '' : top))
  const [end, last] = [letter(headings.length - 1), 4 + rows.length]
  const counted = headings.findIndex((heading) => heading.includes('数'))
  const asked = headings.findIndex((heading) => heading.endsWith('是否受影响'))
  const total = (at: number): string =>
    at === 0 ? '合计' : at === counted ? `=SUM(${letter(at)}5:${letter(at)}${last})` : ''
  const data = [
    row(1, ['网络安全漏洞排查情况统计表'], TITLE),
    row(2, ['填报单位（盖章）：', '', '填报日期：']),
    row(3, tops, HEADING),
    row(
      4,
      levels.map(([, own = '']) => own),
      HEADING,
    ),
    ...rows.map((texts, at) =>
      row(
        5 + at,
        headings.map((heading, column) => texts[column] || (heading === '序号' ? String(at + 1) : '')),
        RULED,
      ),
    ),
    row(
      last + 1,
      headings.map((_, at) => total(at)),
      RULED,
    ),
    row(last + 2, [TABLE_NOTE]),
    row(last + 4, ['填表人：', '', '审核人：']),
  ]
  const merges = [
    `A1:${end}1`,
    `A${last + 2}:${end}${last + 2}`,
    ...levels.flatMap(([top, own], at) => {
      if (!own) return `${letter(at)}3:${letter(at)}4`
      return tops[at] ? `${letter(at)}3:${letter(levels.findLastIndex(([each]) => each === top))}3` : []
    }),
  ]
  const list = `<dataValidations count="1"><dataValidation type="list" allowBlank="1" sqref="${letter(asked)}5:${letter(asked)}${last}"><formula1>填表说明!$A$2:$A$3</formula1></dataValidation></dataValidations>`
  const sides = ['left', 'right', 'top', 'bottom'].map((side) => `<${side} style="thin"/>`).join('')
  const style = (font: number, fill: number, border: number): string =>
    `<xf numFmtId="0" fontId="${font}" fillId="${fill}" borderId="${border}" applyAlignment="1"><alignment horizontal="center" vertical="center"/></xf>`
  const links = (all: string[][]): string =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${all.map(([kind, target], at) => `<Relationship Id="r${at}" Type="${OFFICE}/${kind}" Target="${target}"/>`).join('')}</Relationships>`
  const types = {
    workbook: 'sheet.main',
    styles: 'styles',
    'worksheets/sheet1': 'worksheet',
    'worksheets/sheet2': 'worksheet',
  }
  const files = {
    '[Content_Types].xml': `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${Object.entries(
      types,
    )
      .map(([name, type]) => `<Override PartName="/xl/${name}.xml" ContentType="${TYPE}.${type}+xml"/>`)
      .join('')}</Types>`,
    '_rels/.rels': links([['officeDocument', 'xl/workbook.xml']]),
    'xl/_rels/workbook.xml.rels': links([
      ['worksheet', 'worksheets/sheet1.xml'],
      ['worksheet', 'worksheets/sheet2.xml'],
      ['styles', 'styles.xml'],
    ]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${OFFICE}"><sheets><sheet name="统计表" sheetId="1" r:id="r0"/><sheet name="填表说明" sheetId="2" r:id="r1"/></sheets><definedNames><definedName name="_xlnm.Print_Area" localSheetId="0">统计表!$A$1:$${end}$${last + 4}</definedName></definedNames></workbook>`,
    'xl/styles.xml': `<styleSheet ${MAIN}><fonts><font><sz val="11"/></font><font><b/><sz val="16"/></font><font><b/><sz val="11"/></font></fonts><fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill><fill><patternFill patternType="solid"><fgColor rgb="FFDDEBF7"/></patternFill></fill></fills><borders><border/><border>${sides}</border></borders><cellXfs count="4"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>${style(1, 0, 0)}${style(2, 2, 1)}${style(0, 0, 1)}</cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${MAIN}><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><cols><col min="1" max="${headings.length}" width="17" customWidth="1"/></cols><sheetData>${data.join('')}</sheetData><mergeCells>${merges.map((ref) => `<mergeCell ref="${ref}"/>`).join('')}</mergeCells>${asked < 0 ? '' : list}<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>`,
    'xl/worksheets/sheet2.xml': `<worksheet ${MAIN}><sheetData>${row(1, ['选项'])}${row(2, ['涉及'])}${row(3, ['不涉及'])}${row(5, [`=统计表!A${last + 2}`])}</sheetData></worksheet>`,
  }
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])),
  ) as Uint8Array<ArrayBuffer>
}
