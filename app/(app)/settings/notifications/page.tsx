import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { pageParam, type SearchParams } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { Channels } from '@/components/admin/notifications/channels'
import { DeliveryLog } from '@/components/admin/notifications/delivery-log'
import { TimingForm } from '@/components/admin/notifications/timing-form'
import { Callout } from '@/components/ui/callout'
import { assigneeChoices } from '@/lib/platform/accounts/assignees'
import { environment, formatServerAddress } from '@/lib/platform/config/environment'
import { listChannels } from '@/lib/platform/notify/channels'
import { pageOfDeliveries } from '@/lib/platform/notify/deliveries'
import { getTiming } from '@/lib/triage/inbox/timing'
import { PAGE_SIZE } from '@/lib/triage/runs/list-runs'
import { titleOf } from '../title'
import * as actions from './actions'

export const generateMetadata = titleOf('notifications')

export default async function NotificationsPage({
  searchParams,
}: {
  searchParams: SearchParams
}): Promise<ReactNode> {
  const actor = await requireActor('/settings/notifications')
  const [query, t] = await Promise.all([searchParams, getTranslations()])
  if (actor.role !== 'admin') return <Callout>{t('settings.forAdmins')}</Callout>
  const shown = { troubled: query.show === 'trouble', page: pageParam(query.page), size: PAGE_SIZE }
  const [channels, timing, choices, deliveries] = await Promise.all([
    listChannels(),
    getTiming(),
    assigneeChoices(),
    pageOfDeliveries(actor, shown),
  ])
  return (
    <div className="space-y-4">
      {channels.length > 0 && !environment().url && (
        <Callout tone="warning">
          {t('notifications.noUrl', { address: formatServerAddress(environment()) })}
        </Callout>
      )}
      <Channels
        channels={channels}
        actions={{
          save: actions.saveChannelAction,
          test: actions.testChannelAction,
          remove: actions.deleteChannelAction,
        }}
      />
      <TimingForm timing={timing} choices={choices} save={actions.setTimingAction} />
      <DeliveryLog {...deliveries} {...shown} retryAll={actions.retryAllAction} />
    </div>
  )
}
