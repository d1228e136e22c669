import { z } from 'zod'
import type { AppError } from '@/lib/base/errors'
import { notFound } from '@/lib/base/not-found'
import { type ReadNotice, readNoticeSchema } from '@/lib/evidence/notices/read-notice'
import { type NoticeText, noticeTextSchema } from '@/lib/evidence/notices/text/notice-text'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { flawSchema, termsSchema } from './confirmation'

/** Release 0.1.0 gave no account of a notice's versions. Of its reading only the text is kept, to be read again. */
function keepOnlyText(stored: ReadNotice): ReadNotice | NoticeText {
  const { format, text, reading } = stored
  return reading.passages ? stored : { format, text, gaps: reading.notes }
}

export const storedNotice = {
  reading: jsonColumn('Notice.readingJson', z.union([readNoticeSchema, noticeTextSchema]), [keepOnlyText]),
  terms: jsonColumn('Notice.confirmedJson', termsSchema),
  flaw: jsonColumn('NoticeFlaw.flawJson', flawSchema),
}

export function noticeNotFound(id: string): AppError {
  return notFound('notice-not-found', { en: 'notice', zh: '通知' }, id)
}
