import { strToU8, type Zippable, zipSync } from 'fflate'

/** In millimetres. */
export const OFD_SIZE = 5
const XMLNS = 'xmlns:ofd="http://www.ofdspec.org/2016"'

export const advanceOf = (character: string): number => (character < '\x7f' ? OFD_SIZE / 2 : OFD_SIZE)

/** A run of text whose baseline starts at x, y. */
export function ofdText(text: string, x: number, y: number, attributes = ''): string {
  const steps = [...text].slice(0, -1).map(advanceOf).join(' ')
  const code = `<ofd:TextCode X="0" Y="0" DeltaX="${steps}">${text.replaceAll('<', '&lt;')}</ofd:TextCode>`
  return `<ofd:TextObject Boundary="${x} ${y} 99 9" Size="${OFD_SIZE}" ${attributes}>${code}</ofd:TextObject>`
}

/** A ruled table, as one object for each rule and each line of a cell, from the top down. */
export function ofdTable(rows: string[][], edges: number[], top: number): string[] {
  const rule = (path: string): string =>
    `<ofd:PathObject Boundary="0 0 210 297"><ofd:AbbreviatedData>${path}</ofd:AbbreviatedData></ofd:PathObject>`
  let y = top
  return rows.flatMap((row) => {
    const cells = row.map((cell) => cell.split('\n'))
    const [from, height] = [y, Math.max(...cells.map(({ length }) => length))]
    y += height * 7 + 2
    const frames = cells.map((_, at) => {
      const [left, right] = [edges[at], edges[at + 1]]
      return rule(`M ${left} ${from} L ${right} ${from} L ${right} ${y} L ${left} ${y} C`)
    })
    const texts = Array.from({ length: height }, (_, line) =>
      cells.map((lines, at) => ofdText(lines[line] ?? '', (edges[at] ?? 0) + 2, from + 6 + line * 7)),
    )
    return [...frames, ...texts.flat()]
  })
}

export interface OfdExtras {
  /** What a template draws, behind every page. */
  template?: string
  /** Further elements of Document.xml, and of its resources. */
  document?: string
  resources?: string
  /** In the document's folder. */
  files?: Record<string, string | Uint8Array>
}

/** `pages` are what each page draws. */
export function ofdOf(
  pages: string[],
  { template, document = '', resources = '', files }: OfdExtras = {},
): Buffer {
  const pageOf = (drawn: string, before = ''): string =>
    `<ofd:Page ${XMLNS}>${before}<ofd:Content><ofd:Layer>${drawn}</ofd:Layer></ofd:Content></ofd:Page>`
  const listed = pages.map((_, at) => `<ofd:Page BaseLoc="Pages/${at}.xml"/>`).join('')
  const common = '<ofd:DocumentRes>Res.xml</ofd:DocumentRes><ofd:TemplatePage ID="1" BaseLoc="/Doc_0/T.xml"/>'
  const parts = {
    'Document.xml': `<ofd:Document ${XMLNS}><ofd:CommonData>${common}</ofd:CommonData><ofd:Pages>${listed}</ofd:Pages>${document}</ofd:Document>`,
    'Res.xml': `<ofd:Res ${XMLNS} BaseLoc="Res">${resources}</ofd:Res>`,
    'T.xml': pageOf(template ?? ''),
    ...Object.fromEntries(
      pages.map((drawn, at) => [
        `Pages/${at}.xml`,
        pageOf(drawn, template && '<ofd:Template TemplateID="1"/>'),
      ]),
    ),
    ...files,
  }
  const zipped: Zippable = {
    'OFD.xml': strToU8(
      `<ofd:OFD ${XMLNS}><ofd:DocBody><ofd:DocRoot>Doc_0/Document.xml</ofd:DocRoot></ofd:DocBody></ofd:OFD>`,
    ),
  }
  for (const [name, part] of Object.entries(parts))
    zipped[`Doc_0/${name}`] = typeof part === 'string' ? strToU8(part) : part
  return Buffer.from(zipSync(zipped))
}
