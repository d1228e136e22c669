'use server'

import { refresh } from 'next/cache'
import { asRole, requireShown } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { getNetwork, setNetwork } from '@/lib/platform/outbound/allowed-hosts'

export async function setNetworkAction(shown: unknown, input: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    requireShown(shown, await getNetwork(actor))
    await setNetwork(actor, input)
    refresh()
  })
}
