import { AppError } from '@/lib/base/errors'
import type { Language } from '@/lib/base/language'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import type { ComposedReport } from '@/lib/report/compose/assemble'
import { composeReport } from '@/lib/report/compose/report'
import { gatherWording, type Snapshot } from '@/lib/report/compose/snapshot'
import type { ReportFile } from '@/lib/report/files/reports'
import { getNotice, type NoticeItem, type StoredNotice } from '@/lib/triage/notices/notices'
import type { Notice } from '@/lib/triage/rules/case'
import { getLetterhead } from '@/lib/triage/settings'

export async function loadSnapshot({ confirmed, items }: StoredNotice): Promise<Snapshot> {
  if (!confirmed) {
    throw new AppError('notice-unconfirmed', {
      en: 'The notice has not been confirmed, so there is nothing to report.',
      zh: '通知尚未确认，没有可报告的内容。',
    })
  }
  return { notice: await applyNoticeCorrections(confirmed.notice, items), items }
}

/** As the triages stand, or as they stood when the last of them ended. Nothing is stored. */
export async function composeNoticeReport(notice: StoredNotice, language: Language): Promise<ComposedReport> {
  const snapshot = await loadSnapshot(notice)
  const now = new Date().toISOString()
  const asOf =
    notice.items
      .map(({ triage }) => triage?.closedAt ?? now)
      .sort()
      .at(-1) ?? now
  const letterhead = await getLetterhead()
  return composeReport({ ...snapshot, ...gatherWording(snapshot.items), letterhead, language, asOf })
}

export async function renderNoticeReport(noticeId: string, language: Language): Promise<ReportFile> {
  const { model, fileName } = await composeNoticeReport(await getNotice(noticeId), language)
  return { fileName, bytes: await inPool('writeDocx', [model]) }
}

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
