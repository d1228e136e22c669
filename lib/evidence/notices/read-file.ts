import { isAppError } from '@/lib/base/errors'
import { readText } from './read/read-text'
import type { ReadNotice } from './read-notice'
import { extractText } from './text/extract'
import type { NoticeText } from './text/notice-text'
import { NOTICE_LIMITS, tooManyFlaws } from './text/refusals'

export async function readNoticeFile(bytes: Uint8Array): Promise<ReadNotice> {
  const notice = readExtracted(await extractText(bytes))
  const listed = notice.reading.flaws.filter(({ background }) => !background)
  if (listed.length > NOTICE_LIMITS.flaws) throw tooManyFlaws()
  return notice
}

/** A file that today's readers refuse is still known by the text that was stored. */
export async function readAgain(bytes: Uint8Array, stored: NoticeText): Promise<ReadNotice> {
  return readNoticeFile(bytes).catch((error: unknown) => {
    if (!isAppError(error)) throw error
    return readExtracted(stored)
  })
}

function readExtracted({ gaps, ...found }: NoticeText): ReadNotice {
  const reading = readText(found.text)
  const passages = [
    ...gaps.map((note) => ({ text: note.en, marks: [], note, flaws: null })),
    ...reading.passages,
  ]
  return { ...found, reading: { ...reading, passages, notes: [...gaps, ...reading.notes] } }
}
