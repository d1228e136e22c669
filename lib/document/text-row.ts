import { type IXmlableObject, XmlComponent } from 'docx'

/** A row with more text than this may be taller than a page, and one that cannot split would be clipped. */
const LONGEST_UNSPLIT_CELL = 120

const UNSPLIT = { 'w:trPr': [{ 'w:cantSplit': {} }] }
const CENTRED = { 'w:tcPr': [{ 'w:vAlign': { _attr: { 'w:val': 'center' } } }] }
const KEEP_SPACES = { _attr: { 'xml:space': 'preserve' } }

/**
 * A table row of plain text, given straight to the XML writer, which still does the escaping. The library's
 * own rows cost some twenty objects a cell: too much time and memory for thousands of hosts.
 */
export class TextRow extends XmlComponent {
  private readonly cells: string[]
  private readonly styles: string[]

  /** `styles` names each column's paragraph style. */
  constructor(cells: string[], styles: string[]) {
    super('w:tr')
    this.cells = cells
    this.styles = styles
  }

  override prepForXml(): IXmlableObject {
    const short = this.cells.every((text) => text.length <= LONGEST_UNSPLIT_CELL)
    const cells = this.styles.map((style, index) => cell(this.cells[index] ?? '', style))
    return { 'w:tr': short ? [UNSPLIT, ...cells] : cells }
  }
}

function cell(text: string, style: string): IXmlableObject {
  const run = text
    .split('\n')
    .flatMap((line, index) => [...(index > 0 ? [{ 'w:br': {} }] : []), { 'w:t': [KEEP_SPACES, line] }])
  const properties = { 'w:pPr': [{ 'w:pStyle': { _attr: { 'w:val': style } } }] }
  return { 'w:tc': [CENTRED, { 'w:p': [properties, { 'w:r': run }] }] }
}
