'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setDueDays } from '@/lib/triage/settings'

export async function setDueDaysAction(input: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await setDueDays(actor, input)
    refresh()
  })
}
