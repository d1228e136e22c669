import { Document, Packer } from 'docx'
import { strFromU8, unzipSync, zipSync } from 'fflate'
import { attachmentPages, insertRows } from './attachment'
import { documentBody, documentClosing } from './body'
import { cleanForXml } from './clean'
import { documentHead } from './head'
import { imprint, pageNumber } from './imprint'
import { chooseClosingLeading, choosePageLeading } from './leading'
import { MARGIN, PAGE } from './metrics'
import type { ReportModel } from './model'
import { documentStyles } from './styles'

const DOCUMENT = 'word/document.xml'

/** Lays a report out as a GB/T 9704-2012 Word file. */
export async function renderDocx(report: ReportModel): Promise<Uint8Array> {
  // `docx` is slow on thousands of rows, so it gets the tables empty.
  const attachments = report.attachments.map((attachment) => ({ ...attachment, rows: [] }))
  const parts = unzipSync(await pack(cleanForXml({ ...report, attachments })))
  const xml = insertRows(strFromU8(parts[DOCUMENT] ?? new Uint8Array()), report.attachments)
  return zipSync({ ...parts, [DOCUMENT]: Buffer.from(xml) })
}

async function pack(model: ReportModel): Promise<Uint8Array> {
  const leading = choosePageLeading(model)
  const document = new Document({
    title: model.title,
    creator: model.signature.name,
    lastModifiedBy: model.signature.name,
    styles: documentStyles(model, leading),
    evenAndOddHeaderAndFooters: true,
    sections: [
      {
        properties: { page: { size: PAGE, margin: MARGIN } },
        footers: { default: pageNumber(model, 'right'), even: pageNumber(model, 'left') },
        children: [
          ...documentHead(model, leading),
          ...documentBody(model, leading),
          ...documentClosing(model, chooseClosingLeading(model, leading)),
          ...model.attachments.flatMap((attachment) => attachmentPages(model, attachment)),
          ...imprint(model),
        ],
      },
    ],
  })
  return new Uint8Array(await Packer.toArrayBuffer(document))
}
