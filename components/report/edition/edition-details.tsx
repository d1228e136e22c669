import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { Bullets, DetailsList } from '@/components/ui/lists'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useClock } from '@/components/ui/use-clock'
import { GateList } from '@/components/workflow/gates/gate-list'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import { capitalise } from '@/lib/base/text'
import type { EditionView } from '@/lib/report/editions/view'

/** What has happened since an edition was frozen. */
export function ChangedSince({ changes }: { changes: Phrase[] }): ReactNode {
  const t = useTranslations('editions')
  const say = usePhrase()
  return (
    changes.length > 0 && (
      <Callout tone="warning">
        <span className="font-medium">{t('outdated')}</span> {t('changedSince')}
        <ScrollBox className="max-h-60">
          <Bullets lines={changes.map((change) => capitalise(say(change)))} />
        </ScrollBox>
      </Callout>
    )
  )
}

export function EditionDetails({ edition }: { edition: Omit<EditionView, 'model'> }): ReactNode {
  const t = useTranslations('editions')
  const clock = useClock()
  const { state, gates, workflow, sources, sha256 } = edition
  if (state === 'draft') return null
  const signed = (name: string | null, at: string | null): string | null =>
    at && `${name} · ${clock.moment(at)}`
  return (
    <>
      <Card title={t('record')}>
        <DetailsList
          rows={[
            [t('submittedBy'), signed(edition.authorName, edition.asOf)],
            [t('approvedBy'), signed(edition.approverName, edition.approvedAt)],
            [t('issuedBy'), signed(edition.issuedByName, edition.issuedAt)],
            ['SHA-256', sha256 && <code className="break-all text-xs">{sha256}</code>],
            [
              t('workflow'),
              <Link
                key="workflow"
                href={`/workflows/${workflow.id}/history`}
                className="text-accent hover:underline"
              >
                {t('revision', workflow)}
              </Link>,
            ],
            [
              t('sources'),
              sources
                .map(
                  ({ source, date }) => `${source.toUpperCase()} · ${date ? clock.day(date) : t('noDate')}`,
                )
                .join('\n'),
            ],
          ]}
        />
      </Card>
      <Card title={t('gates')} flush>
        <GateList gates={gates} />
      </Card>
    </>
  )
}
