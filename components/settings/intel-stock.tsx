import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { IntelOverview } from '@/lib/intel/overview'
import { CARD } from '../ui/card'
import { useClock } from '../ui/use-clock'

export function IntelStock({ records, newestRecordAt, kev, offline }: IntelOverview): ReactNode {
  const t = useTranslations('sources')
  const format = useFormatter()
  const clock = useClock()
  const figures = [
    [t('records'), records, newestRecordAt && t('newest', { day: clock.day(newestRecordAt) })],
    [t('kev'), kev?.entries ?? 0, kev ? t('released', { day: clock.day(kev.releasedAt) }) : t('noKev')],
  ] as const
  return (
    <>
      <p className="text-muted">{t(offline ? 'offline' : 'online')}</p>
      <dl className="grid gap-4 sm:grid-cols-2">
        {figures.map(([label, count, note]) => (
          <div key={label} className={`${CARD} p-4`}>
            <dt className="text-muted">{label}</dt>
            <dd className="font-semibold text-2xl">
              {format.number(count)}
              <span className="block font-normal text-muted text-xs">{note}</span>
            </dd>
          </div>
        ))}
      </dl>
    </>
  )
}
