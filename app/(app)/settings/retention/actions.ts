'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setRetention } from '@/lib/triage/runs/retention'

export async function setRetentionAction(input: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await setRetention(actor, input)
    refresh()
  })
}
