import type { z } from 'zod'
import { noticeReadingSchema } from './read/reading'
import { noticeTextSchema } from './text/notice-text'

// Apart from the reader, which only a pooled process loads.
export const readNoticeSchema = noticeTextSchema
  .pick({ format: true, text: true, scans: true })
  .extend({ reading: noticeReadingSchema })
export type ReadNotice = z.infer<typeof readNoticeSchema>
