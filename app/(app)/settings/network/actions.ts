'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setNetwork } from '@/lib/outbound/allowed-hosts'

export async function setNetworkAction(input: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await setNetwork(actor, input)
    refresh()
  })
}
