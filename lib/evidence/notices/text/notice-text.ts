import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'

export const noticeTextSchema = z.object({
  format: z.enum(['pdf', 'docx', 'html', 'text', 'mail', 'ofd', 'doc', 'zip', 'workbook', 'picture']),
  /** One paragraph or table row a line, with tabs between cells. */
  text: z.string(),
  /** Parts that could not be read, and may hold versions. */
  gaps: z.array(phraseSchema),
})
export type NoticeText = z.infer<typeof noticeTextSchema>
export type Content = Pick<NoticeText, 'text' | 'gaps'>

export const PICTURES: Phrase = {
  en: 'The document has pictures, embedded objects or side notes. Versions that are given only there were not read.',
  zh: '文档含有图片、嵌入对象或批注，仅在其中列出的版本未能读取。',
}
