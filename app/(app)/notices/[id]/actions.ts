'use server'

import { redirect } from 'next/navigation'
import { z } from 'zod'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { parseWith } from '@/lib/base/parse-with'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { startFlaw } from '@/lib/triage/notices/start-notice'

export async function startFlawAction(noticeId: unknown, position: unknown): Promise<Outcome> {
  return asRole('analyst', async (actor) => {
    const runId = await startFlaw(actor, parseWith(z.string(), noticeId), parseWith(z.int(), position))
    await waitForRun(runId, 1)
    redirect(`/runs/${runId}`)
  })
}
