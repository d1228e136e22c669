import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'

const scanSchema = z.object({
  /** Of its picture, among those of the file. */
  number: z.int(),
  /** By how many degrees the picture was turned to be read. */
  turn: z.int(),
  text: z.string(),
})
export type Scan = z.infer<typeof scanSchema>

export const noticeTextSchema = z.object({
  format: z.enum(['pdf', 'docx', 'html', 'text', 'mail', 'ofd', 'doc', 'zip', 'workbook', 'picture']),
  /** One paragraph or table row a line, with tabs between cells. */
  text: z.string(),
  /** The pages whose text was recognised in a picture. */
  scans: z.array(scanSchema).optional(),
  /** Parts that could not be read, and may hold versions. */
  gaps: z.array(phraseSchema),
})
export type NoticeText = z.infer<typeof noticeTextSchema>
export type Content = Pick<NoticeText, 'text' | 'gaps'>

export const PICTURES: Phrase = {
  en: 'The document has pictures, embedded objects or side notes. Versions that are given only there were not read.',
  zh: '文档含有图片、嵌入对象或批注，仅在其中列出的版本未能读取。',
}

/** A gap like any other, so that no host is cleared until an analyst has settled it. */
export const RECOGNISED: Phrase = {
  en: 'Text was recognised in a picture (OCR), and may be misread. Compare its ids, products and versions with the picture.',
  zh: '文字由图片识别（OCR）得到，可能有误。请对照图片核对漏洞编号、产品和版本。',
}
