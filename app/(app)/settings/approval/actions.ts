'use server'

import { refresh } from 'next/cache'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { setSelfApproval } from '@/lib/report/editions/review'

export async function setSelfApprovalAction(allowed: unknown): Promise<Outcome> {
  return asRole('admin', async (actor) => {
    await setSelfApproval(actor, allowed)
    refresh()
  })
}
