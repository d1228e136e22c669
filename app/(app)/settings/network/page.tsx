import { NetworkForm } from '@/components/admin/settings/network-form'
import { getNetwork } from '@/lib/platform/outbound/allowed-hosts'
import { setNetworkAction } from '../actions'
import { adminPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('network')

export default adminPage('network', async (actor) => {
  const network = await getNetwork(actor)
  return <NetworkForm network={network} save={setNetworkAction.bind(null, network)} />
})
