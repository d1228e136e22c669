import { useTimeZone, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { wallClock } from '@/lib/base/time'
import type { Schedule } from '@/lib/engine/library/trigger-settings'
import type { TriggerView } from '@/lib/engine/triggers/schemas'
import { Row } from './row'

export function ScheduleDetails({ trigger }: { trigger: TriggerView }): ReactNode {
  const t = useTranslations('triggers')
  const ownZone = useTimeZone() ?? 'UTC'
  const { cron, timeZone, intervalSeconds } = trigger.settings as Schedule
  const zone = (cron && timeZone) || ownZone
  const shown = (time: string): string =>
    wallClock(new Date(time), zone)
      .replace('T', ' ')
      .slice(0, cron ? 16 : 19)
  return (
    <>
      <Row label={t('when')}>
        {cron ? (
          <>
            <code className="font-mono">{cron}</code> <span className="text-muted">· {zone}</span>
          </>
        ) : (
          t('every', { seconds: intervalSeconds ?? 0 })
        )}
      </Row>
      {trigger.nextTimes.length > 0 && (
        <Row label={t('next')}>
          <ul className="tabular-nums">
            {trigger.nextTimes.map((time) => (
              <li key={time}>
                <time dateTime={time}>{shown(time)}</time> <span className="text-muted">{zone}</span>
              </li>
            ))}
          </ul>
        </Row>
      )}
    </>
  )
}
