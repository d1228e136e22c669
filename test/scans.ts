import { deflateSync } from 'node:zlib'
import sharp from 'sharp'
import { drawPdfPage, openPixels } from '../lib/evidence/notices/text/scan/picture'
import { pdfOf } from './notices'

export const SCANNED = [
  'Acme Gate command injection (CVE-2099-0001)',
  'Affected versions: Acme Gate 1.0 - 1.4',
]

/** A JPEG of lines in Latin script. It is drawn with the PDF renderer's own font, so it needs none installed. */
export async function scanOf(lines = SCANNED): Promise<Buffer> {
  const drawn = lines.map((line, row) => `BT /Latin 16 Tf 70 ${780 - row * 30} Td (${line}) Tj ET`)
  const page = await openPixels(await drawPdfPage(pdfOf([deflateSync(drawn.join('\n'))]), 0))
  return page.extract({ left: 0, top: 0, width: 1200, height: 400 }).jpeg().toBuffer()
}

/** A PDF page that is only that JPEG, as a scanner writes it. */
export async function scannedPage(jpeg: Buffer): Promise<Buffer> {
  const { width, height } = await sharp(jpeg).metadata()
  const tall = (595 * height) / width
  const start = `q 595 0 0 ${tall} 0 ${842 - tall} cm BI /W ${width} /H ${height} /BPC 8 /CS /RGB /F [/AHx /DCT] ID `
  return deflateSync(`${start}${jpeg.toString('hex')}> EI Q`)
}
