import type { Attachment, Block, ReportModel } from '@/lib/report/document/model'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'

export function paragraph(text: string): Block {
  return { kind: 'paragraph', spans: [{ style: 'plain', text }] }
}

export function attachment(rows: number): Attachment {
  return {
    label: '附件',
    title: '主机表',
    columns: [
      { heading: '序号', weight: 1, align: 'center' },
      { heading: '主机名称', weight: 4, align: 'left' },
    ],
    rows: Array.from({ length: rows }, (_, index) => [String(index + 1), `host${index + 1}`]),
  }
}

/** A small invented document, for tests of the renderer alone. */
export function reportModel(changes: Partial<ReportModel> = {}): ReportModel {
  return {
    language: 'zh',
    fonts: BLANK_LETTERHEAD.fonts,
    mark: '示例市数据局文件',
    number: '示数〔2026〕12号',
    signer: { label: '签发人：', text: '王示例' },
    title: '示例市数据局关于Acme Shop SQL注入漏洞（CVE-2099-0001）排查情况的报告',
    recipient: '示例市网信办：',
    body: [{ kind: 'heading', text: '一、情况' }, paragraph('正文。'), paragraph('特此报告。')],
    attachmentNote: null,
    signature: { name: '示例市数据局', sealed: true },
    date: '2026年4月23日',
    remark: '（联系人：李示例）',
    attachments: [],
    imprint: {
      copies: { label: '抄送：', text: '示例市公安局。' },
      printedBy: '办公室',
      printedOn: '2026年4月23日印发',
    },
    ...changes,
  }
}
