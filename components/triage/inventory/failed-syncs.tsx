import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { Link } from '@/components/ui/link'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import type { SyncState } from '@/lib/triage/devices/sync'

/** Says which inventories a device has failed to renew. */
export function FailedSyncs({ syncs }: { syncs: SyncState[] }): ReactNode {
  const failed = syncs.filter(({ failure }) => failure)
  return (
    failed.length > 0 && (
      <Callout tone="warning">
        <ul className="space-y-1">
          {failed.map((sync) => (
            <li key={sync.toolId} className="wrap-anywhere">
              <Link href="/settings/detection" className="font-medium underline">
                {sync.name}
              </Link>
              {' · '}
              <SyncFailure {...sync} />
            </li>
          ))}
        </ul>
      </Callout>
    )
  )
}

export function SyncFailure({ failure, syncedAt }: Pick<SyncState, 'failure' | 'syncedAt'>): ReactNode {
  const t = useTranslations('detection')
  const [say, clock] = [usePhrase(), useClock()]
  const reason = failure ? say(failure) : ''
  if (!syncedAt) return t('noInventory', { reason })
  return t('keptOld', { reason, day: clock.day(syncedAt) })
}
