import { getTranslations } from 'next-intl/server'
import { pageParam } from '@/app/_shared/search-params'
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
import { adminPage, settingsTitle } from '../settings-page'
import * as actions from './actions'

export const generateMetadata = settingsTitle('notifications')

export default adminPage('notifications', async (actor, query) => {
  const t = await getTranslations()
  const shown = { troubled: query.show === 'trouble', page: pageParam(query.page), size: PAGE_SIZE }
  const [channels, timing, choices, deliveries] = await Promise.all([
    listChannels(),
    getTiming(),
    assigneeChoices(),
    pageOfDeliveries(actor, shown),
  ])
  return (
    <>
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
    </>
  )
})
