import { AppError } from '@/lib/base/errors'
import type { Language } from '@/lib/base/language'
import { inPool } from '@/lib/platform/pool/pool'
import type { ComposedReport } from '@/lib/report/compose/assemble'
import { composeReport } from '@/lib/report/compose/report'
import { gatherWording, type Snapshot } from '@/lib/report/compose/snapshot'
import type { ReportFile } from '@/lib/report/files/reports'
import { getNotice, type StoredNotice } from '@/lib/triage/notices/notices'
import { getLetterhead } from '@/lib/triage/settings'

export async function loadSnapshot({ confirmed, items }: StoredNotice): Promise<Snapshot> {
  if (!confirmed) {
    throw new AppError('notice-unconfirmed', {
      en: 'The notice has not been confirmed, so there is nothing to report.',
      zh: '通知尚未确认，没有可报告的内容。',
    })
  }
  const dropped = confirmed.dropped
    ?.filter(({ into }) => !into)
    .map(({ label, reason }) => ({ label, reason }))
  return { notice: confirmed.notice, items, dropped }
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
