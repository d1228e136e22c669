import { db } from '@/lib/platform/db/client'
import type { Notice, TriageCase } from '@/lib/triage/rules/case'
import { HEAD } from './confirmation'

/** Release 0.1.0 corrected a notice on one of its triages, and left the notice as it was. The latest edit wins. */
export async function gatherEarlierCorrections(
  confirmed: Notice,
  items: { runId: string | null; triage: (TriageCase & { earlierRunId: string | null }) | null }[],
): Promise<Notice> {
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
    for (const key of HEAD) {
      const isDropped = key === 'deadline' && triage.earlierRunId !== null
      if (!isDropped && triage.notice[key] !== confirmed[key]) notice[key] = triage.notice[key]
    }
  }
  return notice
}
