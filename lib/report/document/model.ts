import type { Language } from '@/lib/base/language'

/**
 * An official document in GB/T 9704 form, as plain JSON. Every string is final, with its numbering and
 * punctuation, so a renderer adds no words of its own.
 */
export interface ReportModel {
  language: Language
  fonts: Fonts
  /** 发文机关标志: the red line at the top. */
  mark: string
  /** 发文字号. */
  number: string
  signer: Labelled
  title: string
  /** 主送机关, with its colon. */
  recipient: string
  body: Block[]
  /** 附件说明: `附件：` and one entry per attachment. */
  attachmentNote: { label: string; entries: string[] } | null
  /** `sealed` leaves room for a seal over the name and the date. */
  signature: { name: string; sealed: boolean }
  /** 成文日期. */
  date: string
  /** 附注, with its brackets. */
  remark: string
  attachments: Attachment[]
  /** 版记, at the foot of the last page. */
  imprint: { copies: Labelled | null; printedBy: string; printedOn: string }
}

export interface Fonts {
  title: string
  body: string
  heading: string
  subheading: string
  pageNumber: string
  latin: string
}

export interface Labelled {
  label: string
  text: string
}

export type Block = { kind: 'heading'; text: string } | { kind: 'paragraph'; spans: Span[] }

/** A `lead` is a run-in subheading such as （一）资产情况。 Spans carry their own spaces. */
export interface Span {
  style: 'plain' | 'lead' | 'strong'
  text: string
}

export interface Attachment {
  /** `附件`, or `附件2` when there are several. */
  label: string
  title: string
  columns: Column[]
  /** One string per column; `\n` starts a new line in the cell. */
  rows: string[][]
}

export interface Column {
  /** May hold `\n`, as cells may. */
  heading: string
  /** Its share of the table's width, relative to the other columns. */
  weight: number
  align: 'left' | 'center'
}

export function blockText(block: Block): string {
  return block.kind === 'heading' ? block.text : block.spans.map((span) => span.text).join('')
}
