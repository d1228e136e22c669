'use server'

import { changeAs, requireShown } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { getNetwork, setNetwork } from '@/lib/platform/outbound/allowed-hosts'

export async function setNetworkAction(shown: unknown, input: unknown): Promise<Outcome> {
  return changeAs('admin', async (actor) => {
    requireShown(shown, await getNetwork(actor))
    await setNetwork(actor, input)
  })
}
