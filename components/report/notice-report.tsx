import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { DownloadLink } from '@/components/ui/link'
import { Tabs } from '@/components/ui/tabs'
import { isLanguage, LANGUAGE_NAMES } from '@/lib/base/language'
import { composeNoticeReport } from '@/lib/report/combined/report'
import type { StoredNotice } from '@/lib/triage/notices/notices'
import { ReportPreview } from './report-preview'

/** The one report on a confirmed notice. `lang` is the page's parameter. */
export async function NoticeReport({
  notice,
  lang,
}: {
  notice: StoredNotice
  lang: string | undefined
}): Promise<ReactNode> {
  const t = await getTranslations()
  const language = isLanguage(lang) ? lang : (notice.confirmed?.lang ?? 'zh')
  const report = await composeNoticeReport(notice, language)
  return (
    <Card
      title={t('notices.report')}
      actions={
        <DownloadLink
          href={`/api/v1/notices/${notice.id}/report?lang=${language}`}
          variant="primary"
          size="small"
        >
          {t('notices.download')}
        </DownloadLink>
      }
    >
      <Tabs
        label={t('report.language')}
        tabs={LANGUAGE_NAMES.map(([each, label]) => ({
          href: `/notices/${notice.id}?lang=${each}`,
          label,
          current: each === language,
        }))}
      />
      {report.draft && <Callout>{t('notices.draft')}</Callout>}
      <ReportPreview model={report.model} />
    </Card>
  )
}
