'use server'

import { refresh } from 'next/cache'
import { redirect } from 'next/navigation'
import { perform } from '@/app/_shared/action'
import { EVIDENCE } from '@/app/api/_operations/evidence'
import type { Outcome } from '@/components/ui/outcome'
import { waitForRun } from '@/lib/engine/runs/read/progress'

export async function startFromFlagAction(id: string): Promise<Outcome> {
  return perform(EVIDENCE.startFromFlag, { id }, async (runId) => {
    await waitForRun(runId, 1)
    redirect(`/runs/${runId}`)
  })
}

export async function dismissFlagAction(id: string): Promise<Outcome> {
  return perform(EVIDENCE.dismissFlag, { id }, refresh)
}
