import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { NetworkForm } from '@/components/admin/settings/network-form'
import { Callout } from '@/components/ui/callout'
import { getNetwork } from '@/lib/platform/outbound/allowed-hosts'
import { setNetworkAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('network')

export default async function NetworkPage(): Promise<ReactNode> {
  const actor = await requireActor('/settings/network')
  if (actor.role !== 'admin') return <Callout>{(await getTranslations('settings'))('forAdmins')}</Callout>
  const network = await getNetwork(actor)
  return <NetworkForm network={network} save={setNetworkAction.bind(null, network)} />
}
