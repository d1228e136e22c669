import { crc32, deflateSync } from 'node:zlib'
import { strToU8, zipSync } from 'fflate'
import { draw, pdfOf } from '../../test/notices'

export const MB = 1024 * 1024

export function times(count: number, each: (at: number) => string, separator = '\n'): string {
  return Array.from({ length: count }, (_, at) => each(at)).join(separator)
}

/** Spaces, made as they are sent. */
export function* spaces(bytes: number): Generator<Buffer> {
  const piece = Buffer.alloc(MB, ' ')
  for (let left = bytes; left > 0; left -= MB) yield piece.subarray(0, left)
}

export function zipOf(files: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])), {
    level: 1,
  })
}

export function docxOf(body: string): Uint8Array {
  const namespace = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main'
  return zipOf({
    'word/document.xml': `<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`,
  })
}

/** Says that its first part unpacks to `bytes`, which spares packing that much. */
export function declaring(bytes: number, files: Record<string, string>): Uint8Array {
  const zip = Buffer.from(zipOf(files))
  zip.writeUInt32LE(bytes, zip.indexOf('PK\x01\x02', 0, 'latin1') + 24)
  return zip
}

export function pdfWith(pages: number): Uint8Array {
  return pdfOf(Array(pages).fill(deflateSync(draw('CVE-2026-40887', 70, 700))))
}

/** `cells` cells with a value in every thousandth, since a sheet's blanks count too. */
export function sparseWorkbook(cells: number): Uint8Array {
  return workbookOf(times(Math.ceil(cells / 1000), (at) => `<row><c r="ALL${at + 1}"><v>1</v></c></row>`))
}

export function workbookOf(rows: string): Uint8Array {
  return zipOf({
    'xl/workbook.xml': '<workbook><sheets><sheet name="a" r:id="a"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': '<Relationships><Relationship Id="a" Target="a.xml"/></Relationships>',
    'xl/a.xml': `<worksheet>${rows}</worksheet>`,
  })
}

/** A PNG that declares that many pixels, 8,000 to a row, and holds none. */
export function pngDeclaring(pixels: number): Uint8Array {
  const chunk = (name: string, data: Buffer): Buffer => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(name), data, Buffer.alloc(4)])
    bytes.writeUInt32BE(data.length)
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4)
    return bytes
  }
  const header = Buffer.from('00001f40000000000800000000', 'hex')
  header.writeUInt32BE(Math.ceil(pixels / 8000), 4)
  const chunks = [chunk('IHDR', header), chunk('IDAT', deflateSync('')), chunk('IEND', Buffer.of())]
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...chunks])
}
