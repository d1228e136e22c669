'use server'

import { refresh } from 'next/cache'
import { redirect } from 'next/navigation'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { dismissFlag, startFromFlag } from '@/lib/triage/watch/flags'

export async function startFromFlagAction(id: string): Promise<Outcome> {
  return asRole('analyst', async (actor) => {
    const runId = await startFromFlag(actor, parseWith(plainLine, id))
    await waitForRun(runId, 1)
    redirect(`/runs/${runId}`)
  })
}

export async function dismissFlagAction(id: string): Promise<Outcome> {
  return asRole('analyst', async (actor) => {
    await dismissFlag(actor, parseWith(plainLine, id))
    refresh()
  })
}
