import { z } from 'zod'
import { LANGUAGES } from '@/lib/base/language'
import { fontsSchema } from '@/lib/triage/rules/letterhead'

const line = z.string().nullable()

const labelledSchema = z.object({ label: z.string(), text: z.string() })
export type Labelled = z.infer<typeof labelledSchema>

/** A `lead` is a run-in subheading such as （一）资产情况。 Spans carry their own spaces. */
const spanSchema = z.object({ style: z.enum(['plain', 'lead', 'strong']), text: z.string() })
export type Span = z.infer<typeof spanSchema>

const blockSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('heading'), text: z.string() }),
  z.object({ kind: z.literal('paragraph'), spans: z.array(spanSchema) }),
])
export type Block = z.infer<typeof blockSchema>

const reportColumnSchema = z.object({
  /** May hold `\n`, as cells may. */
  heading: z.string(),
  /** Its share of the table's width, relative to the other columns. */
  weight: z.number(),
  align: z.enum(['left', 'center']),
})
export type Column = z.infer<typeof reportColumnSchema>

const reportAttachmentSchema = z.object({
  /** `附件`, or `附件2` when there are several. */
  label: z.string(),
  title: z.string(),
  columns: z.array(reportColumnSchema),
  /** One string per column; `\n` starts a new line in the cell. */
  rows: z.array(z.array(z.string())),
})
export type Attachment = z.infer<typeof reportAttachmentSchema>

/**
 * An official document in GB/T 9704 form, as plain JSON. Every string is final, with its numbering and
 * punctuation, so a renderer adds no words of its own.
 */
export const reportModelSchema = z.object({
  language: z.enum(LANGUAGES),
  fonts: fontsSchema,
  /** 份号, 密级 and 紧急程度: the lines in the top left corner, each only if a person set it. */
  corner: z.object({ copyNumber: line, secrecy: line, urgency: line }).optional(),
  /** 发文机关标志: the red line at the top. */
  mark: z.string(),
  /** 发文字号. */
  number: z.string(),
  /** Only a document that goes upward names one. */
  signer: labelledSchema.nullable(),
  title: z.string(),
  /** 主送机关, with its colon. */
  recipient: z.string(),
  body: z.array(blockSchema),
  /** 附件说明: `附件：` and one entry per attachment. */
  attachmentNote: z.object({ label: z.string(), entries: z.array(z.string()) }).nullable(),
  /** `sealed` leaves room for a seal over the name and the date. */
  signature: z.object({ name: z.string(), sealed: z.boolean() }),
  /** 成文日期. */
  date: z.string(),
  /** 附注, with its brackets. */
  remark: z.string(),
  attachments: z.array(reportAttachmentSchema),
  /** 版记, at the foot of the last page. */
  imprint: z.object({ copies: labelledSchema.nullable(), printedBy: z.string(), printedOn: z.string() }),
})
export type ReportModel = z.infer<typeof reportModelSchema>

export function blockText(block: Block): string {
  return block.kind === 'heading' ? block.text : block.spans.map((span) => span.text).join('')
}
