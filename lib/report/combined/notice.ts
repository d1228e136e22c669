import { db } from '@/lib/platform/db/client'
import type { NoticeItem } from '@/lib/triage/notices/notices'
import type { Notice } from '@/lib/triage/rules/case'

/** A rating or a word on exploitation is one flaw's, and stays with its triage. */
const SHARED = ['issuer', 'title', 'number', 'deadline'] as const

/** The notice as it was confirmed, with what has been corrected on any of its triages. The latest edit wins. */
export async function applyNoticeCorrections<Confirmed extends Pick<Notice, (typeof SHARED)[number]>>(
  confirmed: Confirmed,
  items: NoticeItem[],
): Promise<Confirmed> {
  // A triage that has not yet read its notice has no such event, and its blanks are no correction.
  const edits = await db().auditEvent.groupBy({
    by: ['subjectId'],
    where: { action: 'triage.notice-set', subjectId: { in: items.flatMap(({ runId }) => runId ?? []) } },
    orderBy: { _max: { at: 'asc' } },
  })
  const notice = { ...confirmed }
  for (const { subjectId } of edits) {
    const triage = items.find(({ runId }) => runId === subjectId)?.triage
    if (!triage) continue
    for (const key of SHARED) {
      const isDropped = key === 'deadline' && triage.earlierRunId !== null
      if (!isDropped && triage.notice[key] !== confirmed[key]) notice[key] = triage.notice[key]
    }
  }
  return notice
}
