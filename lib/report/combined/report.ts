import { AppError } from '@/lib/base/errors'
import type { Language } from '@/lib/base/language'
import { inPool } from '@/lib/platform/pool/pool'
import type { ReportFile } from '@/lib/report/files/reports'
import { getNotice, type StoredNotice } from '@/lib/triage/notices/notices'
import { getLetterhead } from '@/lib/triage/settings'
import { type CombinedReport, composeCombined } from './compose'
import { applyNoticeCorrections } from './notice'

/** As the triages stand, or as they stood when the last of them ended. Nothing is stored. */
export async function composeNoticeReport(
  { confirmed, items }: StoredNotice,
  language: Language,
): Promise<CombinedReport> {
  if (!confirmed) {
    throw new AppError('notice-unconfirmed', {
      en: 'The notice has not been confirmed, so there is nothing to report.',
      zh: '通知尚未确认，没有可报告的内容。',
    })
  }
  const now = new Date().toISOString()
  const asOf =
    items
      .map(({ triage }) => triage?.closedAt ?? now)
      .sort()
      .at(-1) ?? now
  return composeCombined({
    notice: await applyNoticeCorrections(confirmed.notice, items),
    items,
    letterhead: await getLetterhead(),
    language,
    asOf,
  })
}

export async function renderNoticeReport(noticeId: string, language: Language): Promise<ReportFile> {
  const { model, fileName } = await composeNoticeReport(await getNotice(noticeId), language)
  return { fileName, bytes: await inPool('writeDocx', [model]) }
}
