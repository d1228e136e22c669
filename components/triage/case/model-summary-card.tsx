import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Card } from '@/components/ui/card'
import type { TriageCase } from '@/lib/triage/rules/case'
import { currentModelSummary } from '@/lib/triage/rules/wording/model-summary'

export function ModelSummaryCard({ triage }: { triage: TriageCase }): ReactNode {
  const t = useTranslations('models')
  const summary = currentModelSummary(triage)
  return (
    summary && (
      <Card title={t('summaryCard')}>
        <p lang={summary.language} className="wrap-anywhere">
          {summary.text}
        </p>
        <p className="text-muted text-xs">{t('summaryBy', { model: summary.model })}</p>
      </Card>
    )
  )
}
