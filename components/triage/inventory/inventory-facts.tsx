import { TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import { FORMATS, type InventorySummary, type UnreadRows } from '@/lib/evidence/inventory/model'

const DAY = 86_400_000
const OLD_AFTER_DAYS = 30
const VERY_OLD_AFTER_DAYS = 90

export function InventoryFacts({ inventory }: { inventory: InventorySummary }): ReactNode {
  const t = useTranslations('inventory')
  const clock = useClock()
  const { format, components, hosts, unit, units, takenAt, uploadedAt, uploadedBy } = inventory
  return (
    <p className="flex flex-wrap gap-x-3 text-muted text-xs">
      <span>
        {FORMATS[format].name} · {t('counts', { components, hosts })}
      </span>
      {units.length > 0 && <span>{unit ?? t('unitCount', { count: units.length })}</span>}
      {takenAt && <span>{t('taken', { day: clock.day(takenAt) })}</span>}
      <span>{t('uploaded', { name: uploadedBy, time: clock.moment(uploadedAt) })}</span>
    </p>
  )
}

/** Counted from when the file says that it was made, so that uploading an old scan does not renew it. */
export function countDaysOld({ takenAt, uploadedAt }: InventorySummary): number {
  return Math.max(0, Math.floor((Date.now() - Date.parse(takenAt ?? uploadedAt)) / DAY))
}

export function InventoryBadges({ inventory }: { inventory: InventorySummary }): ReactNode {
  const t = useTranslations('inventory')
  const days = countDaysOld(inventory)
  const isOld = days > OLD_AFTER_DAYS
  return (
    <div className="flex flex-wrap gap-1.5">
      {inventory.unread > 0 && <Badge tone="unknown">{t('unread', { count: inventory.unread })}</Badge>}
      <span className="flex" title={isOld ? t('old') : undefined}>
        <Badge tone={days > VERY_OLD_AFTER_DAYS ? 'danger' : isOld ? 'warning' : 'neutral'}>
          {isOld && <TriangleAlert />}
          {t('age', { days })}
        </Badge>
      </span>
    </div>
  )
}

export function Warnings({ warnings }: { warnings: Phrase[] }): ReactNode {
  const say = usePhrase()
  if (warnings.length === 0) return null
  return (
    <Callout tone="warning">
      <ul className="space-y-1 break-words">
        {warnings.map((warning) => (
          <li key={warning.en}>{say(warning)}</li>
        ))}
      </ul>
    </Callout>
  )
}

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
