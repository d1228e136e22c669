import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Card } from '@/components/ui/card'
import { ScrollBox } from '@/components/ui/scroll-box'
import { usePhrase } from '@/i18n/use-phrase'
import type { UnreadRows } from '@/lib/evidence/inventory/model'

const PLACES_SHOWN = 1_000

export function UnreadRowsCard({ count, groups }: { count: number; groups: UnreadRows[] }): ReactNode {
  const t = useTranslations('inventory')
  const say = usePhrase()
  return (
    <Card title={t('unread', { count })}>
      {groups.map(({ reason, places }) => (
        <div key={reason.en}>
          <p>{say(reason)}</p>
          <ScrollBox className="max-h-32 text-muted">
            {places.slice(0, PLACES_SHOWN).join(', ')}{' '}
            {places.length > PLACES_SHOWN && t('more', { count: places.length - PLACES_SHOWN })}
          </ScrollBox>
        </div>
      ))}
    </Card>
  )
}
